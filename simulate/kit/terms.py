"""What the rules of a guide may speak of: kinds of move, and quantities that a person can count.

Each has its words and its code, so that a guide's text and its strategy file cannot differ.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from simulate.core.marks import F


class Value(NamedTuple):
    """One that a choice may have."""

    words: str
    code: str


@dataclass(frozen=True)
class Quantity:
    code: str  # an expression of `view` and perhaps `action`, as the strategy file has it
    words: str  # a noun, or for a flag a clause
    sort: Literal["amount", "flag", "choice"] = "amount"
    each: str = ""  # of "the number of steps out": one of the things counted, as in "step out"
    negated: str = ""  # of a flag: the clause for when it is false
    values: Mapping[int, Value] = field(default_factory=dict)  # of a choice
    argument: str = ""  # if a value names the move, its words there: "{}", or "cell {}"
    is_square: bool = False  # of a choice for which a guide may have a map
    is_sum: bool = False  # which nobody adds up at the table, if it is usually large
    # The code that the interpreter compiles, if it is another. Quantities share it by leaving
    # `numbers` open as n0, n1 and so on, and the move's arguments as a0, a1 and so on.
    shared: str = ""
    numbers: tuple[int, ...] = ()
    # Whether `shared` reads `twin`. If that ever changes the value, a person cannot know it.
    has_twin: bool = False
    work: int = 5  # to find it, in units of one rule's test


@dataclass(frozen=True)
class MoveKind:
    name: str  # "buy"
    words: str  # for any move of the kind: "buy any card"
    code: str  # a test of `action`
    actions: Sequence[int]
    quantities: tuple[str, ...] = ()  # the codes of those that describe such a move
    arguments: Callable[[int], Sequence[int]] = lambda action: ()


@dataclass
class Vocabulary:
    kinds: dict[str, MoveKind] = field(default_factory=dict)  # by name; no action is of two
    quantities: dict[str, Quantity] = field(default_factory=dict)  # by code
    of_position: list[str] = field(default_factory=list)  # codes, the plainest first
    names: dict[str, Any] = field(default_factory=dict)  # that the codes use
    homes: dict[str, Mapping[str, Any]] = field(default_factory=dict)  # each name's module
    # For words that need explaining. A key is a regular expression that finds them.
    glossary: dict[str, str] = field(default_factory=dict)

    def add(self, quantity: Quantity, kinds: Sequence[str] = ()) -> None:
        """Without `kinds`, it describes the position."""
        self.quantities[quantity.code] = quantity
        if not kinds and quantity.code not in self.of_position:
            self.of_position.append(quantity.code)
        for kind in (self.kinds[name] for name in kinds):
            if quantity.code not in kind.quantities:
                self.kinds[kind.name] = replace(kind, quantities=(*kind.quantities, quantity.code))


class Terms:
    """For a game that packs its fields by hand, to mark the functions of one module as terms.

    A function's docstring has its words. It takes `view`, and `action` too if it describes moves.
    """

    def __init__(self, glossary: Mapping[str, str]) -> None:
        self.vocabulary = Vocabulary(glossary=dict(glossary))

    def _call(self, function: Any, arguments: str) -> str:
        self.vocabulary.names[function.__name__] = function
        self.vocabulary.homes[function.__name__] = function.__globals__
        return f"{function.__name__}({arguments})"

    def kind(self, name: str, every_action: Sequence[int]) -> Callable[[F], F]:
        """Marks a function that says whether an action is of this kind."""

        def mark(function: Any) -> Any:
            actions = tuple(filter(function, every_action))
            code = self._call(function, "action")
            self.vocabulary.kinds[name] = MoveKind(name, _words_of(function), code, actions)
            return function

        return mark

    def single(self, name: str, words: str, constant: str, module: Mapping[str, Any]) -> None:
        """A kind that is one action, which is a constant of this module."""
        action = module[constant]
        self.vocabulary.names[constant], self.vocabulary.homes[constant] = action, module
        self.vocabulary.kinds[name] = MoveKind(name, words, f"action == {constant}", (action,))

    def amount(self, *kinds: str, **details: Any) -> Callable[[F], F]:
        def mark(function: Any) -> Any:
            code = self._call(function, "view, action" if kinds else "view")
            self.vocabulary.add(Quantity(code, _words_of(function), **details), kinds)
            return function

        return mark

    def flag(self, *kinds: str, negated: str, **details: Any) -> Callable[[F], F]:
        return self.amount(*kinds, sort="flag", negated=negated, **details)

    def choice(self, *kinds: str, values: Mapping[int, str], **details: Any) -> Callable[[F], F]:
        named = {number: Value(words, str(number)) for number, words in values.items()}
        return self.amount(*kinds, sort="choice", values=named, **details)


def _words_of(function: Any) -> str:
    words = " ".join(function.__doc__.split()).removesuffix(".")
    return words[0].lower() + words[1:]
