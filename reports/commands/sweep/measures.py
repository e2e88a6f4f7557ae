"""What a sweep measures, each measure as a track through all the settings."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.aims import Aim, aim_of
from reports.claims import judged
from reports.story import Summary
from reports.tables import Row
from reports.units import (
    AMOUNT,
    CHANGE,
    FINE_AMOUNT,
    SHARE,
    SHARE_CHANGE,
    SHARE_GAP,
    Unit,
    change_unit,
    metric_unit,
)
from reports.wording import heading


class Measure(NamedTuple):
    key: str
    title: str
    phrase: str
    meaning: str
    unit: Unit = AMOUNT
    change: Unit = CHANGE

    @property
    def change_key(self) -> str:
        return f"{self.key}_difference"


class Track(NamedTuple):
    """One measure over all the settings, for one strategy or seat, or for the whole game."""

    measure: Measure
    rows: Sequence[Row]
    strategy: str = ""  # or a seat, in words

    @property
    def phrase(self) -> str:
        return f"{self.measure.phrase} of {self.strategy}" if self.strategy else self.measure.phrase


WIN_SHARE = Measure(
    "win_share",
    "Win share",
    "the win share",
    "Each strategy's share of the wins, for each seat that it holds.",
    SHARE,
    SHARE_CHANGE,
)
# Win shares at tables of different sizes compare only through what is fair at each.
OVER_FAIR = WIN_SHARE._replace(key="over_fair", title="Win share minus fair", unit=SHARE_CHANGE)
SEAT_GAP = Measure(
    "seat_gap",
    "Gap between seats",
    "the gap between the best and the worst seat",
    "The best seat's win share minus the worst's. Even equal seats show some gap by chance, which "
    "its interval allows for.",
    SHARE_GAP,
    SHARE_CHANGE,
)
FIRST_SEAT = Measure(
    "seat_advantage",
    "Advantage of seat 0",
    "the advantage of seat 0",
    "The win share of seat 0 minus a fair share.",
    SHARE_CHANGE,
    SHARE_CHANGE,
)
SCORE = Measure("score", "Score", "the mean score", "One player's final score, on average.")
TEAM_GAP = SEAT_GAP._replace(
    title="Gap between teams",
    phrase="the gap between the best and the worst team",
    meaning=SEAT_GAP.meaning.replace("seat", "team"),
)
FIRST_TEAM = FIRST_SEAT._replace(title="Advantage of team 0")
STRATEGY_SCORE = SCORE._replace(
    title="Mean score",
    meaning="Each strategy's score, for each seat that it holds.",
    unit=FINE_AMOUNT,
)
SEAT_SCORE = STRATEGY_SCORE._replace(
    key="seat_score", title="Score by seat", meaning="Each seat's mean score, whoever sits there."
)
_WIN_RATE = Measure(
    "win_rate",
    "Chance of winning",
    "the chance of winning",
    "The share of games that are won.",
    SHARE,
    SHARE_CHANGE,
)
_SPREAD = Measure(
    "score_spread",
    "Spread of scores",
    "the spread of scores",
    "The standard deviation of one player's score.",
)
_TURNS = Measure("turns", "Game length", "the game's length", "Turns in a game, on average.")
_TIES = Measure(
    "tie_rate",
    "Tie rate",
    "the tie rate",
    "Games that are drawn, or whose win is shared.",
    SHARE,
    SHARE_CHANGE,
)
_MARGIN = Measure(
    "margin", "Winning margin", "the winning margin", "How far the best score is from the next."
)


def _metric(row: Row) -> Measure:
    name, unit = row["metric"], metric_unit(row)
    meaning = row["description"] or "One of the game's own metrics."
    title = heading(name)
    return Measure(
        f"metric_{name}", title, f"the metric “{name}”", meaning, unit, change_unit(unit)
    )


def game_measures(summary: Summary) -> list[Measure]:
    """The measures that have one value for each setting, and mean something in this game."""
    aim, first = aim_of(summary), summary["settings"][0]["setting"]
    gap = TEAM_GAP if aim.outcome.teams else SEAT_GAP
    usual = [m for m in (_WIN_RATE, gap, SCORE, _SPREAD, _TURNS, _TIES, _MARGIN) if aim.has(m.key)]
    is_zero_sum = aim.has_rivals and not any(row["score"]["mean"] for row in summary["settings"])
    headline, *others = (m for m in usual if not (is_zero_sum and m is SCORE))
    own = [_metric(row) for row in summary["metrics"] if row["setting"] == first]
    return [headline, *own, *others]


def _with_metrics(summary: Summary) -> list[Row]:
    """The settings, with each metric among their measures."""
    settings = {row["setting"]: dict(row) for row in summary["settings"]}
    firsts: dict[str, Row] = {}
    for row in summary["metrics"]:
        measure, first = _metric(row), firsts.setdefault(row["metric"], row)
        # A change from or to too few cases is as doubtful as they are.
        change = row["value_difference"] if row["value"] and first["value"] else None
        settings[row["setting"]] |= {
            measure.key: row["value"],
            f"{measure.key}_cases": row["value_cases"],
            measure.change_key: change,
        }
    return list(settings.values())


def _shown(summary: Summary, aim: Aim) -> dict[str, list[str]]:
    """The changes that a report shows, by table."""
    settings = [measure.change_key for measure in game_measures(summary)]
    if aim.has_winner:
        scores = [SCORE.change_key] if aim.outcome.scored else []
        return {
            "settings": [*settings, FIRST_SEAT.change_key],
            "strategies": [WIN_SHARE.change_key, *scores],
            "teams" if aim.outcome.teams else "seats": [WIN_SHARE.change_key],
        }
    if aim.has_rivals:
        by_score = {"strategies": [SCORE.change_key], "seats": [SEAT_SCORE.change_key]}
        return {"settings": settings} | by_score
    return {"settings": settings}


def with_verdicts(summary: Summary) -> Summary:
    """The summary with its estimates `judged`.

    All changes count as one family of comparisons, and each measure of fairness as another.
    """
    aim = aim_of(summary)
    seats = [
        {**row, SEAT_SCORE.key: row["score"], SEAT_SCORE.change_key: row[SCORE.change_key]}
        for row in summary["seats"]
    ]
    summary = {**summary, "settings": _with_metrics(summary), "seats": seats}
    shown = _shown(summary, aim)
    among = sum(
        1 for name, keys in shown.items() for row in summary[name] for key in keys if row[key]
    )
    tables = {name: judged(summary[name], *keys, among=among) for name, keys in shown.items()}
    if aim.has_winner:
        tables["settings"] = judged(tables["settings"], SEAT_GAP.key)
        tables["settings"] = judged(tables["settings"], FIRST_SEAT.key)
    if aim.has_winner and "players" in summary["axes"]:
        over_fair = (_with_over_fair(row, aim) for row in tables["strategies"])
        tables["strategies"] = judged(over_fair, OVER_FAIR.key)
    return {**summary, **tables}


def _with_over_fair(row: Row, aim: Aim) -> Row:
    fair = 1 / (aim.outcome.teams or row["values"]["players"])
    return {**row, OVER_FAIR.key: {end: at - fair for end, at in row["win_share"].items()}}
