"""A guide as plain data. Its text, its strategy file and its play all come from this.

Each legal move gets a number, and the highest is played; among equals, any. In a *list*, that
number comes from the first rule that fits the move. In a *table*, all that fit add their points.
"""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any, Literal

DATA = "guide.json"  # the file that has a guide as this data
LARGE = 10**9  # between two rules of a list, so that no quantity reaches from one to the next
AVOIDED = -1  # in a list: below the moves that no rule fits
MOST_CONDITIONS = 2  # of a rule, beside those that name its move
_MOVING_BOUND = 5  # is as much to remember as so many plain rules, and is often a mere accident
Relation = Literal[">=", "<=", "==", "!="]
Form = Literal["list", "table"]


@dataclass(frozen=True, order=True)
class Condition:
    """`quantity RELATION number + other * eighths / 8`. Quantities are given by their code."""

    quantity: str
    relation: Relation
    number: int
    other: str = ""
    eighths: int = 0


@dataclass(frozen=True)
class Rule:
    """For the moves of one kind that meet the conditions.

    In a table they get `points + times * per`. In a list, `points` is 1 to play such a move and -1
    to avoid it, and `times` is 1 or -1 to prefer the one with the highest or the lowest `per`.
    A *map* has no other numbers than the points for each value of `per`.
    """

    kind: str
    conditions: tuple[Condition, ...] = ()
    points: int = 1
    per: str = ""
    times: int = 0
    map: tuple[int, ...] = ()

    @property
    def quantities(self) -> list[str]:
        codes = [code for test in self.conditions for code in (test.quantity, test.other)]
        return list(dict.fromkeys(filter(None, [*codes, self.per])))

    def without(self, place: int) -> "Rule":
        return replace(self, conditions=self.conditions[:place] + self.conditions[place + 1 :])

    def where(self, condition: Condition) -> "Rule":
        return replace(self, conditions=tuple(sorted({*self.conditions, condition})))

    @classmethod
    def from_json(cls, saved: Sequence[Any]) -> "Rule":
        kind, conditions, points, per, times, by_value = saved
        tests = tuple(Condition(*test) for test in conditions)
        return cls(kind, tests, points, per, times, tuple(by_value))


@dataclass(frozen=True)
class Edit:
    """Takes out the rule at one place, puts a rule before another place, or both."""

    drop: int | None = None
    rule: Rule | None = None
    before: int = 0

    @classmethod
    def from_json(cls, saved: Sequence[Any]) -> "Edit":
        drop, rule, before = saved
        return cls(drop, rule and Rule.from_json(rule), before)


@dataclass(frozen=True)
class RuleSet:
    form: Form
    rules: tuple[Rule, ...] = ()

    @property
    def lines(self) -> int:
        """Its rules, of which a map is not one."""
        return sum(not rule.map for rule in self.rules)

    @property
    def bulk(self) -> float:
        """How much there is to remember, in rules."""
        quantities = sum(len(rule.quantities) for rule in self.rules)
        moving = sum(bool(test.other) for rule in self.rules for test in rule.conditions)
        avoiding = sum(rule.points < 0 for rule in self.rules) * (self.form == "list")
        two_numbers = sum(bool(rule.points and rule.times) for rule in self.rules)
        details = quantities / 2 + avoiding / 2 + two_numbers / 10 * (self.form == "table")
        return len(self.rules) + details + _MOVING_BOUND * moving

    def base(self, place: int) -> int:
        """What a rule gives its moves, before its quantity counts."""
        rule = self.rules[place]
        if self.form == "table":
            return rule.points
        return (len(self.rules) - place) * LARGE if rule.points > 0 else AVOIDED

    def edited(self, *edits: Edit) -> "RuleSet":
        """The places of all the edits are those of this set."""
        rules: list[Rule] = []
        for place in range(len(self.rules) + 1):
            rules += [edit.rule for edit in edits if edit.rule and edit.before == place]
            if all(edit.drop != place for edit in edits):
                rules += self.rules[place : place + 1]
        return replace(self, rules=tuple(dict.fromkeys(rules)))

    def in_order(self, kinds: Sequence[str]) -> "RuleSet":
        """A table's order means nothing, so it goes by the kinds of move, with any map last."""

        def place(rule: Rule) -> tuple[bool, int, int]:
            return bool(rule.map), kinds.index(rule.kind), len(rule.conditions)

        is_table = self.form == "table"
        return replace(self, rules=tuple(sorted(self.rules, key=place))) if is_table else self

    def replaced(self, place: int, rule: Rule) -> "RuleSet":
        """Unlike an edit, this keeps every place, even for a rule that is then there twice."""
        return replace(self, rules=(*self.rules[:place], rule, *self.rules[place + 1 :]))

    @classmethod
    def from_json(cls, saved: Sequence[Any]) -> "RuleSet":
        form, rules = saved
        return cls(form, tuple(map(Rule.from_json, rules)))


def as_json(items: Iterable[RuleSet | Edit]) -> list[Any]:
    return [astuple(item) for item in items]
