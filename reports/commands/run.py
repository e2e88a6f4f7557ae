"""`run`: who won, from which seat, and how the games went."""

from reports.charts import Curves, Histograms, Intervals, Mark, Series, parity
from reports.claims import contenders, judged, side, superlative
from reports.games import own_part, own_story
from reports.palette import strategy_colours
from reports.series import by_strategy, series_of
from reports.story import Section, Story, Summary
from reports.tables import NAME, SCORE, SEAT, STRATEGY, WIN_SHARE, Column, Table
from reports.units import AMOUNT, COUNT, SHARE, SHARE_GAP
from reports.wording import counted, listed, seat_name
from simulate.stats.intervals import Estimate

_LONGEST_TOPIC = 40
_PROGRESS = Column("progress", "Turns played, %")
_SOURCES = {
    "seat": "Seat",
    "strategy": "Strategy",
    "seat and strategy": "Seat and strategy",
    "luck": "Same seat, same deal",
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
    title = f"strongest strategy{' in these fixed seats' if summary['fixed_seats'] else ''}"
    answer = superlative(title, "a win share", shares, SHARE)
    return f"{answer} A fair share is {SHARE.number(1 / summary['players'])}."


def _strategies(summary: Summary) -> Story:
    rows, colours = summary["strategies"], strategy_colours(summary)
    columns = [NAME, WIN_SHARE, SCORE]
    if len(rows) < summary["players"]:
        columns.insert(1, Column("seats_held", "Seats", COUNT))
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


def _seat_finding(summary: Summary, gap: Estimate) -> str:
    if summary["fixed_seats"] and len(summary["strategies"]) > 1:
        return "The seats were fixed, so a seat's advantage cannot be told from its strategy's."
    size = SHARE_GAP.phrase(gap)
    if not side(gap):
        return f"The seats are not shown to be unequal: the gap from best to worst is {size}."
    shares = {row["seat"]: row["win_share"] for row in summary["seats"]}
    sentences = [f"The seats are not equal: the best wins {size} more than the worst."]
    for word, lowest in (("best", False), ("worst", True)):
        seat, *rivals = contenders(shares, lowest=lowest)
        if not rivals:
            share = SHARE.phrase(shares[seat])
            sentences.append(f"Seat {seat_name(seat)} is the {word}, with {share}.")
    return " ".join(sentences)


def _seats(summary: Summary) -> Story:
    rows, (gap,) = summary["seats"], judged([{"seat_gap": summary["seat_gap"]}], "seat_gap")
    table = Table("seats", "Seats", [SEAT, WIN_SHARE, SCORE], rows)
    column = Column("seat_gap", "Best seat minus worst, % points", SHARE_GAP)
    marks = [Mark(f"Seat {seat_name(row['seat'])}", row["win_share"]) for row in rows]
    section = Section(
        "Seat advantage",
        "The win share of each place in the turn order, whoever sits there. Even equal seats show "
        "some gap from the best to the worst by chance, so they count as unequal only if the "
        "gap's interval stays above zero.",
        [Intervals("seats", "Win share", SHARE, marks, parity(len(rows)))],
        [table, Table("seat_gap", "The gap between seats", [column], [gap])],
    )
    return Story([_seat_finding(summary, gap["seat_gap"])], [section], [table])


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
        Series(f"Seat {seat_name(seat)}", points)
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
            Table("seat_scores", "Scores by seat", [SEAT, *counts], seats),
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
    charts = [
        Curves(
            "leader", "How often the visible leader wins", SHARE, along, [Series("", wins)], fair
        )
    ]
    columns = [
        _PROGRESS,
        Column("sole_leader", "One player leads", SHARE),
        Column("leader_wins", "That player wins", SHARE),
    ]
    tables = [Table("leader", "The visible leader's chances", columns, leader)]
    if len(summary["strategies"]) > 1:
        curves = by_strategy(summary, lead, "progress", "leading")
        charts.append(Curves("lead", "How often a strategy leads", SHARE, along, curves, fair))
        columns = [STRATEGY, _PROGRESS, Column("leading", "Leads", SHARE)]
        tables.append(Table("lead", "The lead by strategy", columns, lead))
    caption = [
        own_part(summary, "LEADER") or "The leader is judged only from what all players can see.",
        "A low curve may thus mean that the lead is hidden, and not that the game is still open.",
    ]
    if (followed := summary["followed_deals"]) < summary["deals"]:
        caption.append(f"Measured on the first {followed:,} deals.")
    return Story(sections=[Section("The visible lead", " ".join(caption), charts, tables)])


def _variance(summary: Summary) -> Story:
    shares = {row["source"]: row["share"] for row in summary["variance"]}
    marks = [Mark(_SOURCES[source], share) for source, share in shares.items()]
    rows = [{"source": mark.label, "share": mark.estimate} for mark in marks]
    columns = [Column("source", "Source"), Column("share", "Share", SHARE)]
    caption = "How much of the variance in one player's result each source accounts for."
    if "luck" in shares:
        caption += (
            f" “{_SOURCES['luck']}” is the same seat winning again when a deal is replayed with "
            "the strategies moved round. That grows the more alike the strategies play, so it "
            "does not measure how much of the game is chance."
        )
    section = Section(
        "Sources of variance",
        caption,
        [Intervals("variance", "Share of the variance in winning", SHARE, marks)],
        [Table("variance", "Sources of variance", columns, rows)],
    )
    return Story(sections=[section])
