"""What a sweep measures, each measure as a track through all the settings."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.claims import judged
from reports.story import Summary
from reports.tables import Row
from reports.units import AMOUNT, CHANGE, SHARE, SHARE_CHANGE, SHARE_GAP, Unit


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
    """One measure over all the settings, for one strategy or for the game as a whole."""

    measure: Measure
    rows: Sequence[Row]
    strategy: str = ""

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
    "First player's advantage",
    "the first player's advantage",
    "The win share of seat 0 minus a fair share.",
    SHARE_CHANGE,
    SHARE_CHANGE,
)
SCORE = Measure("score", "Score", "the mean score", "One player's final score, on average.")
OF_THE_GAME = (
    SEAT_GAP,
    SCORE,
    Measure(
        "score_spread",
        "Spread of scores",
        "the spread of scores",
        "The standard deviation of one player's score.",
    ),
    Measure("turns", "Game length", "the game's length", "Turns in a game, on average."),
    Measure(
        "tie_rate", "Tie rate", "the tie rate", "Games whose win is shared.", SHARE, SHARE_CHANGE
    ),
    Measure("margin", "Winning margin", "the winning margin", "The best score minus the next."),
)


def with_verdicts(summary: Summary) -> Summary:
    """All changes are judged together, and apart from them each claim of fairness."""
    shown = {
        "settings": [measure.change_key for measure in (*OF_THE_GAME, FIRST_SEAT)],
        "strategies": [WIN_SHARE.change_key, SCORE.change_key],
        "seats": [WIN_SHARE.change_key],
    }
    among = sum(
        bool(row[key]) for name, keys in shown.items() for row in summary[name] for key in keys
    )
    tables = {name: judged(summary[name], *keys, among=among) for name, keys in shown.items()}
    tables["settings"] = judged(judged(tables["settings"], SEAT_GAP.key), FIRST_SEAT.key)
    if "players" in summary["axes"]:
        tables["strategies"] = judged(map(_with_over_fair, tables["strategies"]), OVER_FAIR.key)
    return {**summary, **tables}


def _with_over_fair(row: Row) -> Row:
    fair = 1 / row["values"]["players"]
    return {**row, OVER_FAIR.key: {end: at - fair for end, at in row["win_share"].items()}}
