"""The guides that come with a game. Each is a data file beside the strategy that is made from it.

Unlike a guide that a study finds, one of these is for every number of players. So a rule's number
may be looked up in a chart.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from simulate.core.game import GameSpec
from simulate.experiments.guide.fitting.regret import holds
from simulate.experiments.guide.rules import DATA, Condition, RuleSet
from simulate.experiments.guide.source import NAME, source_of
from simulate.experiments.guide.vocabulary import own_vocabulary
from simulate.experiments.guide.wording import explanations, how_to_use, named_points, sentence
from simulate.kit.terms import Quantity, Vocabulary
from simulate.loading.catalog import made_for


@dataclass(frozen=True)
class Chart:
    """A number that depends on how many play, and perhaps on the value of a choice."""

    name: str  # "selling limit"
    by: str  # the code of the choice, if any
    fewest_players: int
    rows: list[list[int]]  # from the fewest players up
    always: int | None = None  # of a bound: the one that every move meets
    never: int | None = None  # and the one that none does

    @property
    def constant(self) -> str:
        return self.name.upper().replace(" ", "_")

    @property
    def code(self) -> str:
        row = f"{self.constant}[view.players - {self.fewest_players}]"
        return f"{row}[{self.by}]" if self.by else row

    @property
    def value(self) -> tuple[Any, ...]:
        """Of its constant."""
        return tuple(tuple(row) if self.by else row[0] for row in self.rows)

    def reached_by(self, quantity: str) -> Condition:
        return Condition(quantity, ">=", 0, self.code, eighths=8)

    def lines(self, vocabulary: Vocabulary) -> Iterator[list[str]]:
        """As a page has it: a label, and then a cell for each number of players."""
        meanings = {self.always: " (always met)", self.never: " (never met)"}
        for column, numbers in enumerate(zip(*self.rows, strict=True)):
            label = self.name.capitalize()
            if choice := vocabulary.quantities.get(self.by):
                label += f" at {choice.values[column].words} {choice.words.removeprefix('the ')}"
            yield [label, *(f"{number}{meanings.get(number, '')}" for number in numbers)]


class Text(NamedTuple):
    """All that a page says of a guide."""

    in_short: str
    how_to_use: str
    rules: list[str]
    chart: list[list[str]]  # all of the charts as one table, with its headings first; or empty
    map_rule: str  # empty if there is no map
    map: dict[str, int]  # the squares that have any points
    glossary: list[str]


class Reason(NamedTuple):
    """Why a guide puts one move before another."""

    points: list[int]  # of the two moves; empty if the guide is a list
    rule: str  # the one that does most for the difference
    terms: list[str]  # what its words mean


@dataclass(frozen=True)
class ShippedGuide:
    game: GameSpec
    rules: RuleSet
    charts: tuple[Chart, ...] = ()
    in_short: str = ""  # the gist of the rules, which is written and not computed

    @classmethod
    def read(cls, game: GameSpec, path: Path) -> "ShippedGuide":
        saved = json.loads(path.read_text("utf-8"))
        rules = RuleSet.from_json([saved["form"], saved["rules"]])
        charts = tuple(Chart(**chart) for chart in saved["charts"])
        return cls(game, rules, charts, saved.get("in_short", ""))

    def as_json(self) -> str:
        """With a line for each rule and chart, so that a change is easy to read."""
        rules = ",\n".join(json.dumps(astuple(rule)) for rule in self.rules.rules)
        charts = ",\n".join(json.dumps(asdict(chart)) for chart in self.charts)
        return (
            f'{{"in_short": {json.dumps(self.in_short)},\n'
            f'"form": "{self.rules.form}", "rules": [\n{rules}\n], "charts": [\n{charts}\n]}}\n'
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        vocabulary = own_vocabulary(self.game)
        for chart in self.charts:
            vocabulary.add(Quantity(chart.code, f"the {chart.name}"))
            vocabulary.names[chart.constant] = chart.value
        return vocabulary

    def source(self) -> str:
        constants = [f"{chart.constant} = {chart.value}" for chart in self.charts]
        return source_of(self.rules, self.game, self.vocabulary, Path(), constants)

    def _chart_lines(self) -> list[list[str]]:
        lines = [line for chart in self.charts for line in chart.lines(self.vocabulary)]
        return [["Players", *map(str, self.game.players)], *lines] if lines else []

    def text(self) -> Text:
        guide, vocabulary = self.rules, self.vocabulary
        map_rule, points = "", {}
        for rule in (rule for rule in guide.rules if rule.map):
            map_rule, points = sentence(guide, rule, vocabulary), named_points(rule, vocabulary)
        looked_up = [vocabulary.quantities[chart.by].words for chart in self.charts if chart.by]
        return Text(
            self.in_short,
            how_to_use(guide, vocabulary),
            [sentence(guide, rule, vocabulary) for rule in guide.rules if not rule.map],
            self._chart_lines(),
            map_rule,
            points,
            explanations(guide, vocabulary, looked_up),
        )

    def _points_by_rule(self, view: Any, action: int) -> list[int]:
        names = self.vocabulary.names | {"view": view, "action": action}

        def value(code: str) -> Any:
            return int(eval(code, names)) if code else 0

        points = [0] * len(self.rules.rules)
        for place, rule in enumerate(self.rules.rules):
            if action in self.vocabulary.kinds[rule.kind].actions and all(
                holds(test, value(test.quantity), value(test.other)) for test in rule.conditions
            ):
                amount = value(rule.per)
                from_map = rule.map[amount] if amount in range(len(rule.map)) else 0
                points[place] = self.rules.base(place) + rule.times * amount + from_map
                if self.rules.form == "list":
                    break
        return points

    def best_moves(self, view: Any) -> list[int]:
        """The guide picks among these at random. Nothing is compiled for this."""
        actions = self.game.actions
        legal = (actions.nth_legal(view, index) for index in range(actions.count_legal(view)))
        points = {int(action): sum(self._points_by_rule(view, action)) for action in legal}
        most = max(points.values(), default=0)
        return [action for action in points if points[action] == most]

    def reason(self, view: Any, action: int, instead_of: int) -> Reason | None:
        """None unless the guide may make the one move, and would not make the other."""
        own, other = (self._points_by_rule(view, move) for move in (action, instead_of))
        if action not in self.best_moves(view) or sum(own) <= sum(other):
            return None
        rule = self.rules.rules[max(range(len(own)), key=lambda place: own[place] - other[place])]
        return Reason(
            [sum(own), sum(other)] if self.rules.form == "table" else [],
            sentence(self.rules, rule, self.vocabulary),
            explanations(RuleSet(self.rules.form, (rule,)), self.vocabulary),
        )


@cache
def shipped_guide(game: GameSpec) -> ShippedGuide | None:
    """A variant gets that of its base, as it gets its strategies."""
    if not (strategy := made_for(game).get(NAME)):
        return None
    path = Path(sys.modules[strategy.__module__].__file__ or "").with_name(DATA)
    return ShippedGuide.read(strategy.game, path) if path.is_file() else None
