"""`compare`: the verdict, and the difference behind it."""

from reports.charts import NO_DIFFERENCE, Intervals, Mark, Reference, parity
from reports.claims import side
from reports.palette import strategy_colours
from reports.story import Section, Story, Summary
from reports.tables import NAME, SCORE, WIN_SHARE, Column, Table
from reports.units import CHANGE, SHARE, SHARE_CHANGE
from reports.wording import counted


def _verdict(summary: Summary) -> str:
    first, second = (row["name"] for row in summary["strategies"])
    verdict, difference = summary["verdict"], summary["difference"]
    gap = SHARE_CHANGE.phrase(difference)
    among = f" at a table of {summary['field']}" if summary["field"] else ""
    if verdict == "equal":
        points = 100 * summary["margin"]
        margin = f"{points:g} percentage {'point' if points == 1 else 'points'}"
        return (
            f"{first} and {second} are equal{among}, to within {margin} of win share: the "
            f"difference is {gap}."
        )
    if verdict == "undecided":
        return (
            f"It is undecided after {counted(summary['games'], 'game')} whether {first} or "
            f"{second} is better{among}: the difference in win share is {gap}."
        )
    winner, loser = (first, second) if verdict == "first" else (second, first)
    return (
        f"{winner} is better than {loser}{among}, by {SHARE_CHANGE.size(difference)} of win share."
    )


def _score(summary: Summary) -> str:
    first, second = (row["name"] for row in summary["strategies"])
    difference = summary["score_difference"]
    if not (ahead := side(difference)):
        return f"Neither is shown to score more: the difference is {CHANGE.phrase(difference)}."
    return f"{first if ahead > 0 else second} scores more, by {CHANGE.size(difference)} a game."


def _pairing(saved: int | None) -> str:
    if saved is None:
        return "How many games the pairing of deals saved cannot be told from these games."
    if saved > 0:
        return f"Pairing the deals saved about {counted(saved, 'game')}, at the same precision."
    cost = f": fresh deals would have needed about {-saved:,} fewer" if saved else ""
    return f"Pairing the deals saved no games here{cost}."


def tell(summary: Summary) -> Story:
    rows, colours = summary["strategies"], strategy_colours(summary)
    contrast = "{} minus {}".format(*(row["name"] for row in rows))
    columns = [
        Column("difference", "Win share, % points", SHARE_CHANGE),
        Column("score_difference", "Score", CHANGE),
    ]
    difference = Table("difference", f"Difference: {contrast}", columns, [summary])
    among = Column("among", "Among", names_strategy=True)
    arms = Table("strategies", "Each alone at the table", [NAME, among, WIN_SHARE, SCORE], rows)
    gap = Intervals(
        "difference",
        "Difference in win share, percentage points",
        SHARE_CHANGE,
        [Mark(contrast, summary["difference"])],
        Reference(0, NO_DIFFERENCE.label, summary["margin"]),
    )
    marks = [
        Mark(f"{row['name']} among {row['among']}", row["win_share"], colours[row["name"]])
        for row in rows
    ]
    sections = [
        Section(
            "The difference",
            "The dot is the difference measured on the same deals, and the line is its range. A "
            "line wholly inside the shaded margin makes the two equal; otherwise a line clear of "
            "zero names a winner.",
            [gap],
            [difference],
        ),
        Section(
            "Each strategy's share",
            "Each strategy played alone among copies of its opponent, from every seat in turn. "
            "Right of the dashed line it won more than its fair share.",
            [Intervals("win_shares", "Win share", SHARE, marks, parity(summary["players"]))],
            [arms],
        ),
    ]
    findings = [_verdict(summary), _score(summary), _pairing(summary["games_saved"])]
    return Story(findings, sections, [arms, difference], topic="which strategy is better?")
