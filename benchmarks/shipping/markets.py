"""Pom Pom's rules that depend on the number of players, with their numbers found by games."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.shipping.trials import tried_among
from simulate.experiments.guide.rules import Condition, Edit, Rule, RuleSet
from simulate.experiments.guide.shipped import Chart, ShippedGuide
from simulate.loading.catalog import find_game

_MARKET, _COUNTS = "market(view)", range(2, 7)
_OPEN_MARKETS = 2  # at the last, all is sold and nothing is offered


def _chart(name: str, by: str, start: list[int], *ends: int) -> Chart:
    return Chart(name, by, _COUNTS.start, [start] * len(_COUNTS), *ends)


_SELLING = _chart("selling limit", _MARKET, [10, 9, 2], 2, 13)
_ENDING = _chart("ending limit", "", [20])
_INSURING = _chart("insuring limit", _MARKET, [3, 3, 5], 0, 5)
_TIDYING = _chart("tidying bonus", "", [0])
_CHARTS = _TIDYING, _SELLING, _ENDING, _INSURING
_NUMBERS = range(0, 121, 20), range(2, 14), range(0, 41, 5), range(6)  # that each chart may have
_ALL_READY = Condition("seasons_ready(view)", ">=", 4)
_RULES = (
    Rule("compost", (Condition("is_burden(view, action)", "==", 1),), 0, _TIDYING.code, 1),
    Rule("sell", (_SELLING.reached_by("basket(view, action)"),), 2),
    Rule("sell", (_ALL_READY, _ENDING.reached_by("closing_score(view)")), 2),
    Rule("insure", (_INSURING.reached_by("calamities_unseen(view)"),), 2),
    Rule("pass", (), 1),
)
_REPLACED = "sell", "insure", "pass"
_ROUNDS = (11, 4000), (3, 20_000), (2, 30_000)  # how many steps a number may move, and the games


class _Change(NamedTuple):
    chart: int
    column: int
    number: int


def _without_chart(rule: Rule, chart: Chart, players: int) -> Iterator[Rule]:
    """A rule for each of its columns."""
    for column, number in enumerate(chart.rows[players - chart.fewest_players]):
        tests = (
            Condition(test.quantity, test.relation, number) if test.other == chart.code else test
            for test in rule.conditions
        )
        fixed = replace(rule, conditions=tuple(tests))
        if rule.per == chart.code:
            fixed = replace(fixed, points=rule.points + rule.times * number, per="", times=0)
        yield fixed.where(Condition(chart.by, "==", column)) if chart.by else fixed


def at_one_table(guide: ShippedGuide, players: int) -> RuleSet:
    """The same guide without charts, as the interpreter can play it."""
    rules: list[Rule] = []
    for rule in guide.rules.rules:
        chart = next((chart for chart in guide.charts if chart.code in rule.quantities), None)
        rules += _without_chart(rule, chart, players) if chart else [rule]
    return replace(guide.rules, rules=tuple(rules))


def _changed(guide: ShippedGuide, players: int, change: _Change) -> ShippedGuide:
    charts = list(guide.charts)
    rows = [list(row) for row in charts[change.chart].rows]
    rows[players - _COUNTS.start][change.column] = change.number
    charts[change.chart] = replace(charts[change.chart], rows=rows)
    return replace(guide, charts=tuple(charts))


def _changes(guide: ShippedGuide, players: int, steps: int) -> Iterator[_Change]:
    for place, (chart, numbers) in enumerate(zip(guide.charts, _NUMBERS, strict=True)):
        for column, now in enumerate(chart.rows[players - _COUNTS.start][:_OPEN_MARKETS]):
            near = (n for n in numbers if 0 < abs(n - now) <= steps * numbers.step)
            yield from (_Change(place, column, number) for number in near)


def _tuned(guide: ShippedGuide, players: int) -> ShippedGuide:
    """A number moves only if that gains two standard errors, so that luck seldom moves it."""
    for seed, (steps, games) in enumerate(_ROUNDS):
        changes = list(_changes(guide, players, steps))
        guides = [guide, *(_changed(guide, players, change) for change in changes)]
        drafts = [at_one_table(one, players) for one in guides]
        tried = tried_among("master", "pompom", drafts, players, games, seed)
        gains = (tried.means - 2 * tried.errors)[1:]
        for place in np.argsort(gains, kind="stable"):  # so each cell ends with its best number
            if gains[place] > 0:
                guide = _changed(guide, players, changes[place])
    return guide


def with_markets(found: RuleSet, worths: Sequence[float], lines: int) -> ShippedGuide:
    """Its own rules for the markets give way to ours, and those of least worth make room."""
    assert found.form == "table"
    places = [place for place, rule in enumerate(found.rules) if rule.kind not in _REPLACED]
    kept = sorted(places, key=lambda place: -worths[place])[: lines - len(_RULES)]
    own = found.edited(*(Edit(place) for place in range(found.lines) if place not in kept))
    guide = ShippedGuide(find_game("pompom"), replace(own, rules=own.rules + _RULES), _CHARTS)
    guide = replace(guide, rules=guide.rules.in_order([*guide.vocabulary.kinds]))
    for players in _COUNTS:
        guide = _tuned(guide, players)
    return guide
