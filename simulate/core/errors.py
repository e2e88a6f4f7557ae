"""The errors that users see, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Self


class PomsimError(Exception):
    """A run failed. The message is written for the user."""


class InputError(PomsimError, ValueError):
    """The request cannot be carried out as given. No game was played."""


class Fault(PomsimError):
    """Something went wrong in the middle of a game."""

    kind = "error"  # or "illegal action", "write to the view" or "no legal action"
    account = ""  # what happened and where
    position: str | None = None  # the table at that moment, as text
    command = ""  # that shows it again

    def repeated_by(self, command: str) -> Self:
        """The same fault, with the command that shows it again as its last line."""
        self.command = command
        self.args = (f"{self.account}\nReproduce: {command}",)
        return self

    def unrepeatable(self) -> Self:
        """The same fault, where it followed from a caller's moves, so that no command shows it."""
        self.command, self.args = "", (self.account,)
        return self


class StrategyError(Fault):
    """A strategy raised an exception or chose an illegal action."""


class GameError(Fault):
    """A game's own rules raised an exception, or left a seat with no legal action."""

    file, line = "", 0  # in the author's code
    headline = ""  # the account without the position


class NoLegalAction(RuntimeError):
    """Raised within a game's rules, and reported as a GameError."""


class DoesNotCompile(InputError):
    """A user's function is outside what numba can compile."""

    def __init__(self, problem: str, advice: str = "", writes_to_view: bool = False) -> None:
        super().__init__(f"{problem}\n{advice}" if advice else problem)
        self.problem, self.writes_to_view = problem, writes_to_view


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this may be a slip for."""
    return next(iter(get_close_matches(word.lower(), list(known), n=1)), None)


def as_sentence(text: str) -> str:
    """With a full stop, unless it has an ending. The text may be a user's or a library's."""
    return text if text.endswith((".", "?")) else f"{text}."


def suggestion(word: str, known: Iterable[str]) -> str:
    """The nearest of the known words as a question or, if none is near, all of them."""
    choices = list(known)
    if meant := nearest(word, choices):
        return f"Did you mean {meant!r}?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none."


def unknown(what: str, word: str, known: Iterable[str]) -> InputError:
    return InputError(f"Unknown {what} {word!r}. {suggestion(word, known)}")
