"""The `pomsim` command: parse, call the library, print. Heavy imports wait until needed."""

from typing import Annotated

import typer

from reports.play import commands as single_games
from reports.terminal import file_commands
from reports.terminal.arguments import (
    STRATEGY_EXAMPLES,
    Folder,
    Game,
    Games,
    Lineup,
    Position,
    Precision,
    Seats,
    Strategy,
    Tables,
    argument,
    by_count,
    option,
)
from reports.terminal.groups import GroupedCommands
from reports.terminal.presenting import library_command
from reports.terminal.process import run_and_exit

app = typer.Typer(
    help="Monte Carlo strategy analysis for the tabletop games Pom Pom and Pompeji, and for games "
    "and house rules of your own.\n\n"
    "Try: pomsim run pompom greedy patient rusher random --games 1e6\n\n"
    "Or start a game of your own: pomsim new game mine.py",
    cls=GroupedCommands,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pomsim {version('pomsim')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


@app.command()
@library_command()
def run(
    game: Game,
    strategies: Lineup,
    *,
    games: Games = None,
    precision: Precision = None,
    seats: Seats = "rotate",
    position: Position = None,
    keep_games: Annotated[
        bool, option("--keep-games", None, "Save a row for each game and seat.")
    ] = False,
    keep_decisions: Annotated[
        bool, option("--keep-decisions", None, "Save what each decision saw, chose and led to.")
    ] = False,
) -> None:
    """Play a batch, and write a summary and a report."""


@app.command()
@library_command()
def compare(
    game: Game,
    first: Annotated[str, argument("A", f"A strategy, such as {STRATEGY_EXAMPLES}.")],
    second: Annotated[str, argument("B", "The other strategy.")],
    *,
    field: Annotated[
        str | None, option("--field", "C", "Seat each alone among this strategy.")
    ] = None,
    margin: Annotated[
        str, option("--margin", "SHARE", "A smaller difference counts as equal.")
    ] = "1%",
    alpha: Annotated[str, option("--alpha", "P", "The chance of a wrong verdict.")] = "0.05",
    games: Annotated[
        str | None, option("--games", "N", "Give up after so many.  [default: 10M]")
    ] = None,
    position: Position = None,
) -> None:
    """Is A better than B? Plays until it can say."""


@app.command()
@library_command()
def tournament(
    game: Game,
    strategies: Annotated[
        list[str], argument("STRATEGY...", f"The entrants: {STRATEGY_EXAMPLES}.")
    ],
    *,
    games: Games = None,
    precision: Precision = None,
    gauntlet: Annotated[
        bool, option("--gauntlet", None, "Play the first against each other one, and no more.")
    ] = False,
) -> None:
    """Rank many strategies on the Elo scale."""


@app.command()
@library_command()
def sweep(
    game: Game,
    strategies: Lineup,
    *,
    vary: Annotated[
        list[str],
        option(
            "--vary",
            "K=V,V",
            "An option, players or NAME.parameter, as a list or LOW..HIGH[:STEP].",
        ),
    ],
    games: Annotated[
        str | None, option("--games", "N", "For each setting.  [default: 100,000]")
    ] = None,
    precision: Precision = None,
    adapt: Annotated[
        bool, option("--adapt", None, "Let the strategy learn each setting first.")
    ] = False,
    train: Annotated[str | None, by_count("--train", "Games to adapt in.")] = None,
    learners: Annotated[
        str | None, option("--learners", "N", "Players that learn each setting.  [default: 3]")
    ] = None,
    tables: Tables = None,
) -> None:
    """Show the effect of rules, player counts or parameters."""


@app.command()
@library_command()
def tune(
    game: Game,
    strategy: Strategy,
    *,
    against: Annotated[
        str | None, option("--against", "S", "The strategy in the other seats.")
    ] = None,
    ranges: Annotated[
        list[str] | None,
        option("--range", "K=LOW..HIGH[:STEP]", "A parameter's range; may be repeated."),
    ] = None,
    trials: Annotated[str, option("--trials", "N", "How many settings to try.")] = "50",
    games: Annotated[
        str | None, option("--games", "N", "For each trial.  [default: 100,000]")
    ] = None,
) -> None:
    """Find a strategy's best parameters."""


@app.command()
@library_command()
def whatif(
    game: Game,
    question: Annotated[
        str,
        argument(
            "QUESTION",
            "actions in any game; sell or insure in Pom Pom; place, building, omen or flee "
            "in Pompeji.",
        ),
    ],
    strategies: Lineup,
    *,
    games: Annotated[
        str | None, option("--games", "N", "Such as 1e6 or 1M.  [default: by the question]")
    ] = None,
    tables: Tables = None,
    position: Position = None,
) -> None:
    """Measure what one kind of decision is worth."""


@app.command()
@library_command()
def learn(
    game: Game,
    *,
    start: Annotated[
        str | None, option("--from", "STRATEGY", "Begin from this player, learned or not.")
    ] = None,
    against: Annotated[
        list[str] | None,
        option("--against", "STRATEGY", "Learn to beat this player, or itself; may be repeated."),
    ] = None,
    teacher: Annotated[
        str | None,
        option("--teacher", "STRATEGY", "Imitate it at some moves; itself is its own search."),
    ] = None,
    minutes: Annotated[
        str | None,
        option("--minutes", "M", "How long, by the clock.  [default: by a count of decisions]"),
    ] = None,
    games: Annotated[str | None, option("--games", "N", "Or how many games.")] = None,
    vary: Annotated[
        list[str] | None,
        option("--vary", "K=V,V", "Learn each of these player counts, or values of an option."),
    ] = None,
    learners: Annotated[
        str | None,
        option("--learners", "N", "Players that each learn as long; the strongest is kept."),
    ] = None,
    horizon: Annotated[
        str | None,
        option("--horizon", "N", "Judge a move by the game N decisions on.  [default: 5]"),
    ] = None,
) -> None:
    """Have a player teach itself the game. Its folder is then a STRATEGY."""


Learners = Annotated[
    str | None, option("--learners", "N", "Players that learn, each on its own.  [default: 4]")
]
_PLAYER = argument("[STRATEGY]", "Who plays.  [default: master, or a player that learns the game]")


@app.command()
@library_command()
def playtest(
    game: Game,
    strategy: Annotated[str | None, _PLAYER] = None,
    *,
    games: Annotated[str | None, by_count("--games", "At the usual table.")] = None,
    train: Annotated[
        str | None, by_count("--train", "Games for each learner; 0 trains nothing.")
    ] = None,
    learners: Learners = None,
) -> None:
    """Is my game fair, deep, and free of dead or dominant choices?"""


_TEACHER = argument(
    "[STRATEGY]", "The teacher.  [default: master, or a player that learns the game]"
)


@app.command()
@library_command()
def guide(
    game: Game,
    strategy: Annotated[str | None, _TEACHER] = None,
    *,
    lines: Annotated[str | None, option("--lines", "N", "The most rules.  [default: 10]")] = None,
    games: Annotated[
        str | None,
        by_count("--games", "That judge the guide; improving it takes about 25 times as many."),
    ] = None,
    train: Annotated[str | None, by_count("--train", "For the teacher to learn from.")] = None,
) -> None:
    """How do I play well, in a few rules that I can remember?"""


@app.command()
@library_command()
def cards(
    game: Game,
    names: Annotated[
        list[str] | None, argument("[CARD...]", "The cards to judge.  [default: all]")
    ] = None,
    *,
    strategy: Annotated[
        str | None,
        option("--with", "STRATEGY", "Who plays, as it is.  [default: players that learn]"),
    ] = None,
    action: Annotated[
        list[str] | None,
        option("--action", "KIND", "Ban only this kind, such as buy.  [default: all on the card]"),
    ] = None,
    by: Annotated[
        str | None, option("--by", "ATTRIBUTE", "Judge the cards in groups, such as by type.")
    ] = None,
    price: Annotated[
        str | None,
        option("--price", "ATTRIBUTE", "Try flagged or named cards at other prices, such as cost."),
    ] = None,
    games: Annotated[str | None, by_count("--games", "For each card.")] = None,
    train: Annotated[str | None, by_count("--train", "Games for each learner.")] = None,
    learners: Learners = None,
) -> None:
    """Which cards are too strong, too weak or wrongly priced?"""


@app.command()
@library_command()
def balance(
    game: Game,
    strategy: Annotated[str | None, _PLAYER] = None,
    *,
    vary: Annotated[
        list[str],
        option(
            "--vary",
            "K[=V,V]",
            "An option to change, such as start_points or penalty=0..6.",
            parser=lambda key: key if "=" in key else f"{key}=",
        ),
    ],
    goals: Annotated[
        list[str] | None,
        option(
            "--goal",
            "GOAL",
            "fair, 'turns<=55', win_rate=40%, no-must-have, no-dead-card or 'CARD.worth<=10%'; "
            "may be repeated.  [default: fair]",
        ),
    ] = None,
    games: Annotated[str | None, by_count("--games", "To confirm the choice.")] = None,
    train: Annotated[str | None, by_count("--train", "Games to adapt in, or 0.")] = None,
    learners: Annotated[
        str | None,
        option("--learners", "N", "Players that learn the chosen rules.  [default: 4]"),
    ] = None,
) -> None:
    """Find the smallest change of rules that meets your goals."""


@app.command()
@library_command("players", "out", "title", "note", "no_report")
def check(
    game: Game,
    strategy: Annotated[
        str | None,
        argument("[STRATEGY]", f"Such as {STRATEGY_EXAMPLES}.  [default: check the game]"),
    ] = None,
    *,
    games: Annotated[str | None, by_count("--games", "For each table.")] = None,
    players: Annotated[str | None, option("--players", "N", "[default: every count]")] = None,
) -> None:
    """Is my game sound? Or my strategy, and how strong is it?"""


@app.command()
@library_command("players", "seed", "rules", "out", "title", "note")
def resume(
    folder: Folder,
    *,
    games: Annotated[str | None, option("--games", "N", "Extend it to this many in all.")] = None,
    trials: Annotated[
        str | None, option("--trials", "N", "Extend a tune to this many trials in all.")
    ] = None,
    minutes: Annotated[
        str | None, option("--minutes", "M", "Extend a learn to this long in all.")
    ] = None,
) -> None:
    """Finish an interrupted command, or extend a finished one."""


app.registered_commands += single_games.app.registered_commands
app.registered_commands += file_commands.app.registered_commands


def main() -> None:
    run_and_exit(app)


if __name__ == "__main__":
    main()
