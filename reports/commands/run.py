"""`run`: who won, from which seat, and how the games went."""

from reports.charts import Curves, Histograms, Intervals, Mark, Series, parity
from reports.claims import contenders, side, superlative
from reports.games import own_story
from reports.palette import strategy_colours
from reports.series import by_strategy, series_of
from reports.story import Section, Story, Summary
from reports.tables import NAME, SCORE, STRATEGY, WIN_SHARE, Column, Table
from reports.units import AMOUNT, COUNT, SHARE
from reports.wording import counted, listed

_LONGEST_TOPIC = 40
_SEAT = Column("seat", "Seat")
_PROGRESS = Column("progress", "Turns played, %")
_SOURCES = {
    "seat": "Seat",
    "strategy": "Strategy",
    "seat and strategy": "Seat and strategy",
    "luck": "Luck",
    "rest": "The rest",
}


def tell(summary: Summary) -> Story:
    parts = (_strategies, _seats, _precision, _scores, _lead, _variance)
    opening = Story(topic=_topic(summary))
    story = sum((part(summary) for part in parts), opening) + (own_story(summary) or Story())
    shares = (row["win_share"] for row in summary["strategies"] + summary["seats"])
    if all((share["low"], share["high"]) == (0, 1) for share in shares):
        story.findings, story.asides = [_too_few(summary["deals"])], []
    return story


def _too_few(deals: int) -> str:
    return (
        f"Nothing can be concluded from {counted(deals, 'deal')}. The figures below say what "
        "happened, not what to expect."
    )


def _topic(summary: Summary) -> str:
    names = [row["name"] for row in summary["strategies"]]
    if sum(map(len, names)) > _LONGEST_TOPIC:
        return f"{len(names)} strategies at one table" if len(names) > 1 else "self-play"
    return listed(names) if len(names) > 1 else f"{names[0]} against itself"


def _precision(summary: Summary) -> Story:
    if not (precision := summary["precision"]):
        return Story()
    asked, reached = (f"{100 * precision[key]:.3g}" for key in ("asked", "reached"))
    met = precision["reached"] <= precision["asked"]
    ending = "as asked" if met else f"short of the {asked} asked for"
    return Story([f"Every win share is known to within {reached} percentage points, {ending}."])


def _winner(summary: Summary) -> str:
    shares = {row["name"]: row["win_share"] for row in summary["strategies"]}
    title = "strongest strategy" + " in these fixed seats" * summary["fixed_seats"]
    answer = superlative(title, "a win share", shares, SHARE)
    return f"{answer} A fair share is {SHARE.number(1 / summary['players'])}."


def _strategies(summary: Summary) -> Story:
    rows, colours = summary["strategies"], strategy_colours(summary)
    repeats = len(rows) < summary["players"]
    columns = [NAME, *[Column("seats_held", "Seats", COUNT)] * repeats, WIN_SHARE, SCORE]
    table = Table("strategies", "Strategies", columns, rows)
    if len(rows) == 1:
        return Story(brief=[table])
    marks = [Mark(row["name"], row["win_share"], colours[row["name"]]) for row in rows]
    section = Section(
        "Who wins",
        "The dot is a strategy's share of the wins for each seat that it holds, with ties split, "
        "and the line through it is its interval, which may be too short to see. Right of the "
        "dashed line is better than a fair share.",
        [Intervals("win_shares", "Win share", SHARE, marks, parity(summary["players"]))],
        [table],
    )
    return Story([_winner(summary)], [section], [table])


def _seat_finding(summary: Summary) -> str:
    shares = {row["seat"]: row["win_share"] for row in summary["seats"]}
    fair, entrants = 1 / len(shares), summary["strategies"]
    if summary["fixed_seats"] and len(entrants) > 1:
        return "The seats were fixed, so a seat's advantage cannot be told from its strategy's."
    opening = f"With {entrants[0]['name']} in every seat, " if len(entrants) == 1 else ""
    best = contenders(shares)
    unfair = [seat for seat, share in shares.items() if side(share, fair, len(shares))]
    if len(best) == 1:
        claim = f"seat {best[0]} is the best: it wins {SHARE.phrase(shares[best[0]])}, against"
    elif unfair:
        wins = listed(f"seat {seat} wins {SHARE.phrase(shares[seat])}" for seat in unfair)
        claim = f"the seats are not equal: {wins}, against"
    else:
        claim = "no seat is shown to win more or less than"
    sentence = f"{opening}{claim} a fair share of {SHARE.number(fair)}."
    return sentence[0].upper() + sentence[1:]


def _seats(summary: Summary) -> Story:
    rows = summary["seats"]
    table = Table("seats", "Seats (seat 0 starts)", [_SEAT, WIN_SHARE, SCORE], rows)
    marks = [Mark(f"Seat {row['seat']}", row["win_share"]) for row in rows]
    section = Section(
        "Seat advantage",
        "The win share of each place in the turn order, whoever sits there. A seat whose interval "
        "is clear of the dashed line has an advantage, or a handicap.",
        [Intervals("seats", "Win share", SHARE, marks, parity(len(rows)))],
        [table],
    )
    return Story([_seat_finding(summary)], [section], [table])


def _scores(summary: Summary) -> Story:
    (overview,) = summary["overview"]
    measures = [
        SCORE,
        Column("score_spread", "Spread of scores", AMOUNT),
        Column("margin", "Winning margin", AMOUNT),
        Column("turns", "Turns", AMOUNT),
        Column("tie_rate", "Shared wins", SHARE),
    ]
    counts = [Column("score", "Score"), Column("count", "Games", COUNT)]
    counts.append(Column("share", "Share", SHARE))
    strategies, seats = summary["strategy_scores"], summary["seat_scores"]
    by_seat = [
        Series(f"Seat {seat}", points)
        for seat, points in series_of(seats, "seat", "score", "share").items()
    ]
    section = Section(
        "Scores",
        "A taller bar is a more common final score, and the triangle marks the mean. The spread "
        "is the standard deviation of one player's score.",
        [
            Histograms(
                "scores", "Final score", AMOUNT, by_strategy(summary, strategies, "score", "share")
            ),
            Histograms("seat_scores", "Final score", AMOUNT, by_seat),
        ],
        [
            Table("overview", "The average game", measures, [overview]),
            Table("strategy_scores", "Scores by strategy", [STRATEGY, *counts], strategies),
            Table("seat_scores", "Scores by seat", [_SEAT, *counts], seats),
        ],
    )
    finding = (
        f"A game lasts {AMOUNT.phrase(overview['turns'])} turns on average and is won by a margin "
        f"of {AMOUNT.phrase(overview['margin'])}; the win is shared in "
        f"{SHARE.phrase(overview['tie_rate'])} of games."
    )
    return Story(sections=[section], asides=[finding])


def _lead(summary: Summary) -> Story:
    leader, lead = (
        [row | {"progress": round(100 * row["progress"])} for row in summary[key]]
        for key in ("leader", "lead")
    )
    along, fair = "Turns played, % of the game", parity(summary["players"])
    wins = {row["progress"]: row["leader_wins"] for row in leader}
    charts = [Curves("leader", "How often the leader wins", SHARE, along, [Series("", wins)], fair)]
    columns = [
        _PROGRESS,
        Column("sole_leader", "One player leads", SHARE),
        Column("leader_wins", "That player wins", SHARE),
    ]
    tables = [Table("leader", "The leader's chances", columns, leader)]
    if len(summary["strategies"]) > 1:
        curves = by_strategy(summary, lead, "progress", "leading")
        charts.append(Curves("lead", "How often a strategy leads", SHARE, along, curves, fair))
        columns = [STRATEGY, _PROGRESS, Column("leading", "Leads", SHARE)]
        tables.append(Table("lead", "The lead by strategy", columns, lead))
    followed = summary["followed_deals"]
    sample = f" Measured on the first {followed:,} deals." * (followed < summary["deals"])
    section = Section(
        "The lead over time",
        "The leader is judged from what all players can see. The sooner the leader's chance of "
        f"winning climbs, the earlier games are decided.{sample}",
        charts,
        tables,
    )
    if not (half_way := wins[50]):
        return Story(sections=[section])
    finding = f"A player who leads alone at half-way wins {SHARE.phrase(half_way)} of the time."
    return Story(sections=[section], asides=[finding])


def _variance(summary: Summary) -> Story:
    shares = {row["source"]: row["share"] for row in summary["variance"]}
    marks = [Mark(_SOURCES[source], share) for source, share in shares.items()]
    rows = [{"source": mark.label, "share": mark.estimate} for mark in marks]
    columns = [Column("source", "Source"), Column("share", "Share", SHARE)]
    luck = (
        "Luck is which seat the deal favoured, measured by playing each deal again with the "
        "strategies in other seats. The rest is how deal and play combine."
        if "luck" in shares
        else "Each deal was played once, so the luck of the deal cannot be measured apart."
    )
    section = Section(
        "What decides a game",
        f"How much of the variance in one player's result each source accounts for. {luck}",
        [Intervals("variance", "Share of the variance in winning", SHARE, marks)],
        [Table("variance", "Sources of variance", columns, rows)],
    )
    first, *others = (
        (
            "the luck of the deal" if source == "luck" else f"the {source}",
            SHARE.phrase(share),
        )
        for source, share in shares.items()
        if source != "rest"
    )
    parts = listed([" accounts for ".join(first), *map(" for ".join, others)])
    return Story(sections=[section], asides=[f"Of the variance in winning, {parts}."])
