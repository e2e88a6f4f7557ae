"""Results in words that need no manual: players by their order, and shares as games in 100."""

from collections.abc import Sequence
from statistics import fmean

from reports.aims import aim_of
from reports.story import Summary
from reports.tables import Row
from reports.units import FINE_AMOUNT
from reports.wording import listed
from simulate.core.wording import ORDINALS
from simulate.stats.bars import MANY_TIES
from simulate.stats.intervals import Estimate

_HALF_A_GAME = 0.005  # of 100


def side_name(summary: Summary, seat: int, is_short: bool = False) -> str:
    """A player or a team. The short name, such as "the second", follows a full one."""
    ordinal, has_teams = ORDINALS[seat], summary["outcome"]["teams"]
    if is_short:
        return f"the {ordinal}"
    # Of the games of an older summary, only Pom Pom and Pompeji are known to begin with seat 0.
    if summary.get("seats_in_order", bool(summary["family"])):
        return f"the {ordinal} player's team" if has_teams else f"the {ordinal} player"
    return f"the {'team with' if has_teams else 'player in'} the {ordinal} seat"


def of_100(share: float) -> str:
    """Rounding never turns a rare event into none, or a likely one into all."""
    if 0 < share < _HALF_A_GAME:
        return "under 1"
    return "over 99" if 1 - _HALF_A_GAME <= share < 1 else f"{100 * share:.0f}"


def games_in_100(share: float) -> str:
    if share in (0, 1):
        return "every game" if share else "no game"
    count = of_100(share)
    return f"{count} {'game' if count in ('1', 'under 1') else 'games'} in 100"


def points(score: float) -> str:
    """With the decimals that its size calls for."""
    return FINE_AMOUNT.number(score, 2 if abs(score) < 10 else 1)


def result(summary: Summary, estimate: Estimate) -> str:
    """What follows a player's name."""
    if aim_of(summary).by_score:
        return f"scores {points(estimate['mean'])} on average"
    return f"wins {games_in_100(estimate['mean'])}"


def figure(summary: Summary, value: float) -> str:
    """A further `result`, in a sentence that has said what it counts."""
    return points(value) if aim_of(summary).by_score else of_100(value)


def ties(summary: Summary, table: Row) -> list[str]:
    """A sentence, if the table has enough ties to show in its games in 100."""
    if not aim_of(summary).has_winner or table["tie_rate"]["mean"] < 2 * _HALF_A_GAME:
        return []
    count = games_in_100(table["tie_rate"]["mean"])
    is_scored = summary["outcome"]["scored"]
    what = "The win is shared" if is_scored else "There is a draw or a shared win"
    return [f"{what} in {count}. That counts here as part of a win."]


def _how_to_read(summary: Summary, table: Row) -> str:
    """To end a sentence on results that would mislead without it."""
    aim = aim_of(summary)
    if aim.has_winner and table["tie_rate"]["mean"] > MANY_TIES:
        return ", counting a tie as part of a win"
    return ", where less is better" if aim.sign < 0 else ""


def _furthest_from_fair(summary: Summary, seats: Sequence[Row]) -> Row:
    """The side that does best, unless one of three or more stands out further at the other end."""
    aim = aim_of(summary)
    results = [aim.sign * row[aim.key]["mean"] for row in seats]
    best, worst, usual = max(results), min(results), fmean(results)
    is_worst = len(seats) > 2 and usual - worst > best - usual
    return seats[results.index(worst if is_worst else best)]


def who_stands_out(summary: Summary, table: Row, seats: Sequence[Row]) -> str:
    """As in "the first player wins 56 games in 100"."""
    aim, side = aim_of(summary), _furthest_from_fair(summary, seats)
    words = f"{side_name(summary, side['seat'])} {result(summary, side[aim.key])}"
    if aim.has_winner and len(seats) > 2:
        words += f" instead of a fair {of_100(1 / len(seats))}"
    return words + _how_to_read(summary, table)


def how_each_does(summary: Summary, table: Row, seats: Sequence[Row]) -> str:
    """As in "the first player wins 40 games in 100, the second 33 and the third 27"."""
    aim, (first, *others) = aim_of(summary), seats
    if aim.has_winner and table["tie_rate"]["mean"] == 1 and len(seats) == 2:
        return "every game ends in a tie"
    if aim.has_winner and first[aim.key]["mean"] in (0, 1):  # which is not told as games in 100
        return who_stands_out(summary, table, seats)
    parts = [f"{side_name(summary, 0)} {result(summary, first[aim.key])}"] + [
        f"{side_name(summary, row['seat'], is_short=True)} {figure(summary, row[aim.key]['mean'])}"
        for row in others
    ]
    return listed(parts) + _how_to_read(summary, table)
