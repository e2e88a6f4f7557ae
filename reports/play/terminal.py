"""The game in a terminal: the person types a move, or its label in the menu."""

import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

import reports
from reports.play.choices import moves_in_words, prompt_of, teller_of
from reports.play.menu import Menu
from reports.play.rules import how_it_is_won, metrics_by_seat, rules_of
from reports.play.state import advice_in_words, seats_in_words, with_hands_sorted
from reports.telling.faces import descriptions
from reports.telling.teller import Told
from reports.terminal.output import print_summary
from reports.wording import spaced, visible
from simulate.core.errors import InputError
from simulate.core.game import HIDDEN, Moment
from simulate.engine.outlook import scene_seen
from simulate.kit.glossary import glossary_of

if TYPE_CHECKING:
    from simulate import LiveGame

_HELP = "Type a move or its label, or: hint, undo, look, cards, rules, new, again, review, quit."
_INDENT = "    "
_COUNTER = re.compile(r"\S[^:]*: \S+")
_MOST_LINES = 30  # of a menu
_AT_THE_END = "Type review to see where it was won and lost, or: new, again, undo, quit."


def _show(text: str) -> None:
    print(visible(text, multiline=True), flush=True)


def _wrapped(text: str, indent: str = "", hanging: str = "") -> str:
    width = min(shutil.get_terminal_size().columns, 100)
    return textwrap.fill(text, width, initial_indent=indent, subsequent_indent=indent + hanging)


def _side_by_side(parts: Iterable[str]) -> str:
    """Wrapped, with each part on one line, which a space that does not break sees to."""
    unbroken = (part.replace(" ", "\u00a0") for part in parts)
    return _wrapped("   ".join(unbroken)).replace("\u00a0", " ")


def _fitted(lines: list[str]) -> list[str]:
    """Counters share a line, and long lists are wrapped. The rows of a board stay as they are."""
    fitted = []
    for are_counters, group in groupby(lines, lambda line: bool(_COUNTER.fullmatch(line))):
        if are_counters:
            fitted.append(_side_by_side(group))
        else:
            fitted += [
                line if line[0] == " " else _wrapped(line, hanging=_INDENT) for line in group
            ]
    return fitted


class _Dialogue:
    def __init__(self, game: "LiveGame", workers: dict[str, Any]) -> None:
        self._game, self._workers = game, workers
        self._steps_shown = self._steps_at_last_look = 0
        self._teller, self._glossary = teller_of(game), glossary_of(game.setup)
        self._described = descriptions(game.setup.layout, self._glossary)
        self._commands: dict[str, Callable[[], None]] = {
            "help": lambda: _show(_HELP),
            "?": lambda: _show(_HELP),
            "look": self._look,
            "cards": self._cards,
            "rules": self._rules,
            "hint": self._hint,
            "undo": self._undo,
            "new": self._new_game,
            "again": self._same_deal,
            "review": self._review,
        }

    def _in_words(self, line: str) -> str:
        """It starts with the name of a field."""
        labels = self._glossary["labels"]
        line = re.sub(r"^\w+", lambda name: labels.get(name[0], name[0]), line)
        return self._teller.titled(spaced(line))

    def _narrate(self, before: Any, after: Any, indent: str = "") -> None:
        setup = self._game.setup
        was = with_hands_sorted(setup.layout, before) if before else before
        now = with_hands_sorted(setup.layout, after) if after else after
        lines = setup.game.look.notation.narrate(setup.layout, was, now)
        # A zone that has become empty is worth a line, but not one that merely is empty.
        lines = [self._in_words(line) for line in lines if before or not line.endswith(": none")]
        if not setup.game.look.pages:
            own = re.compile(rf"^([^:]+) of seat {self._game.seat}\b")
            lines = _fitted([own.sub(r"your \1", line) for line in lines])
        for line in lines:
            _show(indent + line)

    def _new_steps(self) -> Iterator[tuple[Moment, Moment, Told]]:
        moments = self._game.trace.moments(self._game.seat)[self._steps_shown :]
        for before, after in pairwise(moments):
            assert after.mover is not None
            self._steps_shown += 1
            told = self._teller.tell(before.scene, after.scene, after.mover, after.action)
            yield before, after, told

    def _show_new_steps(self) -> None:
        game = self._game
        for before, after, told in self._new_steps():
            assert after.mover is not None
            name = seats_in_words(game)[after.mover]
            who = "You" if after.mover == game.seat else f"Seat {after.mover} ({name})"
            _show(f"{who}: {'chooses in secret' if after.action == HIDDEN else told.move}")
            if game.setup.game.look.pages:
                self._narrate(before.scene, after.scene, _INDENT)
            elif told.changes:
                _show(_wrapped(" ".join(told.changes), _INDENT))

    def _look(self) -> None:
        game = self._game
        for _ in self._new_steps():  # the teller goes by the earlier steps, shown or not
            pass
        self._steps_shown = self._steps_at_last_look = len(game.trace.actions)
        scene = scene_seen(game.setup, game.trace.states[-1], game.seat)
        self._narrate(None, scene)
        if not game.setup.game.look.notation.narrates_counters:
            counters = (f"{k} {v}" for k, v in scene.items() if type(v) is int and k != "seat")
            _show(", ".join(counters))

    def _is_look_due(self) -> bool:
        """After the others have moved, and after any move on a board, which words tell badly."""
        game = self._game
        if self._steps_at_last_look == self._steps_shown:
            return False
        has_board = any(field["type"] == "grid" for field in self._teller.table.fields)
        return has_board or game.trace.states[-2].seat != game.seat

    def _may_leave(self) -> bool:
        if self._game.over or not self._game.can_undo:
            return True
        _show(
            "This game is not finished, and you cannot come back to it. Leave it? Type yes or no."
        )
        return _next_line().lower() in ("y", "yes")

    def _new_game(self) -> None:
        if self._may_leave():
            self._game.new_game()
            self._begin()

    def _same_deal(self) -> None:
        if self._may_leave():
            self._game.same_deal()
            self._begin()

    def _begin(self) -> None:
        game = self._game
        self._steps_shown = self._steps_at_last_look = 0
        _show(f"\n{game.setup.game.title}, game {game.number}. You are seat {game.seat}.")
        if game.can_undo:
            _show("It goes on from where you left it.")
            self._look()
        else:
            self._narrate(None, game.trace.moments(game.seat)[0].scene)
            self._show_new_steps()

    def _rules(self) -> None:
        rules = rules_of(self._game.setup)
        _show("\n\n".join(map(_wrapped, filter(None, rules.paragraphs))) + "\n")
        for words, setting in rules.options:
            _show(_wrapped(f"{words} ({setting})"))
        if rules.unused:
            _show(_wrapped(f"Turned off: {', '.join(setting for _, setting in rules.unused)}"))
        for field in self._teller.table.fields:
            if field["meaning"]:
                _show(_wrapped(f"{field['label']}: {field['meaning']}"))

    def _cards(self) -> None:
        lines = [
            f"{self._teller.titled(spaced(name))}: {text}" for name, text in self._described.items()
        ]
        _show("\n".join(map(_wrapped, lines)) or "There is no more to say of this game's cards.")

    def _hint(self) -> None:
        print_summary(advice_in_words(self._game, self._game.hint(**self._workers)), as_json=False)

    def _undo(self) -> None:
        game = self._game
        moments = game.trace.moments(game.seat)
        game.undo()
        step = len(game.trace.actions)
        move = self._teller.move(moments[step + 1].action, moments[step].scene, game.seat)
        _show(f"You take back “{move}”.")
        self._look()

    def _review(self) -> None:
        result = self._game.review(out=True, **self._workers)
        print_summary(result.summary, as_json=False)
        _show(f"Report: {reports.write(result)}")

    def _prompt(self) -> None:
        """List the legal moves or, once the game is over, its result."""
        game = self._game
        if not game.over:
            if self._is_look_due():
                _show("\nYour move.")
                self._look()
            self._show_menu()
            return
        details = metrics_by_seat(game.setup, game.trace.states[-1])
        for seat, ending in game.trace.endings():
            detail = f" ({details[seat]})" if details[seat] else ""
            _show(f"Seat {seat} ({seats_in_words(game)[seat]}) {ending}{detail}")
        _show("\n".join(filter(None, [_wrapped(how_it_is_won(game.setup)), _AT_THE_END])))

    def _show_menu(self) -> None:
        """A move with a card that has a text, or a price, gets a line that says so."""
        game, entries = self._game, self._menu().entries
        if text := prompt_of(game).text:
            _show(_wrapped(text))
        notes = [self._described.get(self._teller.read(name).card or "", "") for name in game.legal]
        if any(notes) and len(notes) <= _MOST_LINES and not any("suit " in note for note in notes):
            width = max(map(len, entries))
            for entry, note in zip(entries, notes, strict=True):
                _show(_wrapped(f"{entry:<{width}}  {note}", hanging=" " * (width + 2)))
        else:
            _show(_side_by_side(entries))

    def _menu(self) -> Menu:
        return Menu(moves_in_words(self._game))

    def _carry_out(self, typed: str) -> None:
        legal = self._game.legal
        if typed.lower() in self._commands and typed.lower() not in map(str.lower, legal):
            self._commands[typed.lower()]()
        else:
            self._game.move(self._menu().meant(typed))

    def run(self) -> None:
        if self._game.over and self._game.can_undo:
            self._game.new_game()
        self._begin()
        self._game.on_step = self._show_new_steps
        _show(_HELP)
        self._prompt()
        while (typed := _next_line()).lower() not in ("quit", "exit"):
            try:
                if typed:
                    self._carry_out(typed)
            except InputError as error:
                _show(_wrapped(f"{error} Try again, or type help."))
            else:
                self._prompt()


def _next_line() -> str:
    print("> ", end="", flush=True)
    line = sys.stdin.readline()
    if not (line and sys.stdin.isatty()):  # no terminal has echoed the line
        _show(line.strip())
    return line.strip() if line else "quit"


def play_in_terminal(game: "LiveGame", **workers: Any) -> None:
    _Dialogue(game, workers).run()
