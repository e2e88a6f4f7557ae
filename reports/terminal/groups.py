"""`pomsim --help`, with the commands in groups."""

from typing import Any

from typer.core import TyperGroup

from reports.terminal.shortcuts import pass_text_through

GROUPS = {
    "Study strategies": ("run", "compare", "tournament", "tune", "whatif", "learn"),
    "Design a game": ("new", "check", "playtest", "balance", "sweep", "export"),
    "Play": ("play", "advise", "review"),
    "Look things up": ("list", "report", "replay", "trace", "resume"),
}


class GroupedCommands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        pass_text_through(self, ctx)
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            pass_text_through(command, ctx)
        return name, command, rest

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (n.ljust(width), self.commands[n].get_short_help_str(limit=200))
                        for n in names
                    ]
                )
