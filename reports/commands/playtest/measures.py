"""A playtest's fairness, skill, drama and length."""

from reports.aims import aim_of
from reports.charts import Curves, Histograms, Intervals, Mark, Series
from reports.palette import NEUTRAL, SLATES, STRATEGY_COLOURS
from reports.series import series_of
from reports.story import Section, Story, Summary
from reports.tables import Column, Row, Table, seat_column
from reports.units import AMOUNT, COUNT, FINE_AMOUNT, SHARE, SHARE_GAP, Unit
from reports.wording import counted

_PLAYERS = Column("players", "Players")
_WHOLE_SHARE = Unit(0, 100, "%")
_SKILL_WORDS = (
    (0.03, "Luck alone decides"),
    (0.2, "Luck counts for much more than skill"),
    (0.45, "Luck and skill both count"),
    (0.7, "Skill counts for more than luck"),
    (2.0, "Skill decides"),
)
_ROUGH = 0.08  # a mean gap between the favourite's chance and its wins


def _table_of_counts(summary: Summary) -> Table:
    aim = aim_of(summary)
    columns = [_PLAYERS]
    if aim.has_winner:
        columns.append(Column("seat_gap", "Seat gap, % points", SHARE_GAP))
    if aim.outcome.aim == "together":
        columns.append(Column("win_rate", "Games won", SHARE))
    if aim.outcome.scored and not aim.has_rivals:
        columns.append(Column("score", "Score", FINE_AMOUNT))
    columns.append(Column("turns", "Turns", AMOUNT))
    if aim.has_winner:
        columns.append(Column("tie_rate", "Ties", SHARE))
    columns.append(Column("games", "Games", COUNT))
    return Table("fairness", "By number of players", columns, summary["fairness"], essential=True)


def _difficulty(summary: Summary) -> Story:
    aim, rows = aim_of(summary), summary["fairness"]
    key = "score" if aim.by_score else "win_rate"
    marks = [Mark(counted(row["players"], "player"), row[key]) for row in rows]
    figure = aim.unit.phrase(summary[key])
    finding = (
        f"Good play scores {figure} on average"
        if aim.by_score
        else f"Good play wins {figure} of games"
    )
    if len(rows) > 1:
        finding += f" with {counted(summary['players'], 'player')}"
    chart = Intervals("difficulty", aim.title, aim.unit, marks, span=() if aim.by_score else (0, 1))
    table = _table_of_counts(summary)
    return Story(
        [f"{finding}."],
        [Section("Difficulty", "How well good play does.", [chart], [table])],
        [table],
    )


def _gap_in_words(summary: Summary, usual: list[Row]) -> str:
    aim, side = aim_of(summary), "team" if summary["outcome"]["teams"] else "seat"
    where = f"With {counted(summary['players'], 'player')}"
    if aim.by_score:
        worst, *_, best = sorted(usual, key=lambda row: aim.sign * row["score"]["mean"])
        high, low = (aim.unit.phrase(row["score"]) for row in (best, worst))
        return f"{where}, {side} {best['seat']} scores {high} and {side} {worst['seat']} {low}."
    gap = summary["seat_gap"]
    if gap["low"] <= 0:
        most = SHARE_GAP.number(gap["high"])
        return (
            f"{where}, no {side} is shown to win more than another; any gap is under {most} "
            "percentage points."
        )
    return f"{where}, the best {side} wins {SHARE_GAP.phrase(gap)} more than the worst."


def fairness(summary: Summary) -> Story:
    aim = aim_of(summary)
    if not aim.has_rivals:
        return _difficulty(summary)
    side = "Team" if aim.outcome.teams else "Seat"
    usual = summary["players"]
    rows = [row for row in summary["seats"] if row["players"] == usual]
    marks = [Mark(f"{side} {row['seat']}", row[aim.key]) for row in rows]
    measure = f"{aim.title}, with {counted(usual, 'player')}"
    charts: list[Intervals | Curves] = [Intervals("seats", measure, aim.unit, marks, aim.fair)]
    if len(summary["fairness"]) > 1:
        lines = series_of(summary["seats"], "players", "seat", aim.key).items()
        series = [
            Series(f"{n} players", points, colour)
            for (n, points), colour in zip(lines, STRATEGY_COLOURS, strict=False)
        ]
        charts.append(Curves("seats_by_players", aim.title, aim.unit, side, series))
    label = Column("seat", "Team") if aim.outcome.teams else seat_column(summary)
    tables = [
        _table_of_counts(summary),
        Table("seats", f"Every {side.lower()}", [_PLAYERS, label, *aim.columns], summary["seats"]),
    ]
    caption = (
        f"The same player sits in every seat, so any difference comes from the rules. {side}s "
        "count from 0. In a fair game they all do alike."
    )
    return Story(
        [_gap_in_words(summary, rows)], [Section("Fairness", caption, charts, tables)], tables[:1]
    )


def skill(summary: Summary) -> Story:
    aim, rows, estimate = aim_of(summary), summary["skill_curve"], summary["skill"]
    careful, *_, careless = (aim.unit.number(row[aim.key]["mean"]) for row in rows)
    words = next(words for below, words in _SKILL_WORDS if estimate["mean"] < below)
    finding = (
        f"{words}: skill is {FINE_AMOUNT.phrase(estimate)} on a scale from 0 to 1. Moving at "
        f"random {'scores' if aim.by_score else 'wins'} {careless}, where good play gets "
        f"{careful}."
    )
    if estimate["high"] - estimate["low"] > 0.5:
        finding = "These games do not show how much skill counts."
    who = (
        f"One {'team' if aim.outcome.teams else 'seat'} among good players"
        if aim.has_rivals
        else "Each player"
    )
    curve = Series("", {round(100 * row["random_share"]): row[aim.key] for row in rows})
    columns = [Column("random_share", "Moves at random", _WHOLE_SHARE), aim.columns[0]]
    section = Section(
        "Skill against luck",
        f"{who} makes a growing share of its moves at random. The sooner that costs it, the more "
        "the game rewards skill. A flat line gives a skill of 0, and one that drops at once "
        "gives 1.",
        [
            Curves(
                "skill",
                aim.title,
                aim.unit,
                "moves made at random, %",
                [curve],
                span=() if aim.by_score else (0,),
            )
        ],
        [Table("skill", "The cost of careless play", columns, rows)],
    )
    return Story([finding], [section])


def _drama_in_words(summary: Summary) -> list[str]:
    found, course = summary["drama"], summary["course"]
    when = _WHOLE_SHARE.number(found["decided_at"]["mean"])
    comebacks = SHARE.phrase(found["comebacks"])
    changes = AMOUNT.number(found["lead_changes"]["mean"])
    twists = (
        f"The lead changes {changes} times a game, and {comebacks} of games are won from far "
        "behind."
        if aim_of(summary).has_rivals
        else (
            f"The outlook turns {changes} times a game, and {comebacks} of games end against the "
            "odds."
        )
    )
    findings = [f"On average a game is as good as decided after {when} of its moves. {twists}"]
    gaps = [abs(row["favourite_chance"]["mean"] - row["favourite_won"]["mean"]) for row in course]
    if sum(gaps) / len(gaps) > _ROUGH:
        findings[0] += " The player judges its chances poorly, so take these as rough."
    return findings


def drama(summary: Summary) -> Story:
    if not summary["drama"]:
        return Story(
            notes=["A game for its score has no chance of winning, and so no drama to measure."]
        )
    aim, course = aim_of(summary), summary["course"]

    def line(label: str, key: str, colour: str) -> Series:
        return Series(label, {round(100 * row["progress"]): row[key] for row in course}, colour)

    along = "moves made, %"
    winner = "the winner" if aim.has_rivals else "the actual result"
    chances = [
        line(f"chance of {winner}", "winner_chance", STRATEGY_COLOURS[0]),
        line("the favourite wins", "favourite_won", SLATES[2]),
    ]
    columns = [
        Column("progress", "Moves made", _WHOLE_SHARE),
        Column("decided", "Decided", SHARE),
        Column("winner_chance", "Winner's chance", SHARE),
        Column("favourite_chance", "Favourite's chance", SHARE),
        Column("favourite_won", "Favourite won", SHARE),
    ]
    whole = [
        Column("decided_at", "Decided after", SHARE),
        Column("lead_changes", "Lead changes", FINE_AMOUNT),
        Column("comebacks", "Comebacks", SHARE),
    ]
    section = Section(
        "Drama",
        "The chances are a learned player's estimates, as one seat sees the game. A game is as "
        "good as decided when one side has a chance of 90%, and far behind is under half a fair "
        "share. Lines that stay low until late mean that games stay open.",
        [
            Curves(
                "decided",
                "Games as good as decided",
                SHARE,
                along,
                [line("", "decided", NEUTRAL)],
                span=(0, 1),
            ),
            Curves("chances", "Chance of winning", SHARE, along, chances, span=(0, 1)),
        ],
        [
            Table("drama", "In a game", whole, [summary["drama"]]),
            Table("course", "As games go on", columns, course),
        ],
    )
    return Story(_drama_in_words(summary), [section])


def length(summary: Summary) -> Story:
    marks, aim = summary["length"], aim_of(summary)
    shortest, longest = marks["shortest_twentieth"], marks["longest_twentieth"]
    finding = f"A game lasts {AMOUNT.number(summary['turns']['mean'])} turns on average"
    finding += f", and nine in ten from {shortest:,} to {longest:,}." if shortest < longest else "."
    if summary["lengths"][-1]["turns"] == 1:
        finding = "The game counts no turns, so its length is not known."
    if aim.has_winner:
        finding += f" The win is shared in {SHARE.phrase(summary['tie_rate'])} of games."
    shares = Series("", {row["turns"]: row["share"] for row in summary["lengths"]})
    columns = [Column("turns", "Turns"), Column("share", "Share of games", SHARE)]
    section = Section(
        "Length",
        "A taller bar is a more common length, and the triangle marks the mean.",
        [Histograms("lengths", "Turns in a game", AMOUNT, [shares])],
        [Table("lengths", "Games by length", columns, summary["lengths"])],
    )
    return Story([finding], [section])
