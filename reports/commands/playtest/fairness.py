"""Whether a playtested game favours a seat or, if it has no rivals, how hard it is."""

from reports.aims import aim_of
from reports.charts import Curves, Intervals, Mark, Series
from reports.commands.playtest.certainty import is_left_open, is_proved
from reports.palette import STRATEGY_COLOURS
from reports.series import series_of
from reports.story import Section, Story, Summary
from reports.tables import GAMES, Column, Row, Table, seat_column
from reports.units import AMOUNT, FINE_AMOUNT, SHARE, SHARE_GAP
from reports.wording import counted, listed

_PLAYERS = Column("players", "Players")


def _by_player_count(summary: Summary) -> Table:
    aim, rows = aim_of(summary), summary["fairness"]
    columns = [
        _PLAYERS,
        Column("seat_gap", "Seat gap, % points", SHARE_GAP),
        Column("win_rate", "Games won", SHARE, in_csv="win_rate"),
        *([] if aim.has_rivals else [Column("score", "Score", FINE_AMOUNT)]),
        Column("turns", "Turns", AMOUNT),
        Column("tie_rate", "Ties", SHARE, in_csv="tie_rate"),
        GAMES,
    ]
    shown = [column for column in columns if aim.has(column.key)]
    return Table("fairness", "By number of players", shown, rows, show_all_rows=True)


def _difficulty(summary: Summary) -> Story:
    aim, rows = aim_of(summary), summary["fairness"]
    key = "score" if aim.by_score else "win_rate"
    marks = [Mark(counted(row["players"], "player"), row[key]) for row in rows]
    finding = f"The player {aim.result_in_words(summary[key])}"
    if is_proved(summary):
        finding = f"With best play, the {aim.noun} is {aim.unit.number(summary[key]['mean'])}"
    if len(rows) > 1:
        finding += f" with {counted(summary['players'], 'player')}"
    chart = Intervals("difficulty", aim.title, aim.unit, marks, span=() if aim.by_score else (0, 1))
    table = _by_player_count(summary)
    return Story(
        [f"{finding}."],
        [Section("Difficulty", "How well this player does.", [chart], [table])],
        [table],
    )


def _gap_in_words(summary: Summary, seats: list[Row]) -> str:
    aim, where = aim_of(summary), f"With {counted(summary['players'], 'player')}"
    side = aim.side
    if is_proved(summary):
        results = (f"{aim.unit.number(r[aim.key]['mean'])} for {side} {r['seat']}" for r in seats)
        return f"{where} and best play, the {aim.noun} is {listed(results)}."
    if aim.by_score:
        worst, *_, best = sorted(seats, key=lambda row: aim.sign * row["score"]["mean"])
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
    side = aim.side.capitalize()
    players = summary["players"]
    rows = [row for row in summary["seats"] if row["players"] == players]
    marks = [Mark(f"{side} {row['seat']}", row[aim.key]) for row in rows]
    measure = f"{aim.title}, with {counted(players, 'player')}"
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
        _by_player_count(summary),
        Table("seats", f"Every {side.lower()}", [_PLAYERS, label, *aim.columns], summary["seats"]),
    ]
    caption = (
        f"The same player sits in every seat, so a difference comes from the rules, or from how "
        f"well this player handles each seat. {side}s count from 0. In a fair game they do alike."
    )
    if is_proved(summary):
        caption = f"These are the results of best play. {side}s count from 0."
    # An unsettled verdict has given the open range, and a figure within it would be a guess.
    findings = [] if is_left_open(summary) else [_gap_in_words(summary, rows)]
    return Story(findings, [Section("Fairness", caption, charts, tables)], tables[:1])
