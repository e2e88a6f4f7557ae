"""A run's average game, and how its scores are distributed."""

from reports.aims import Aim, aim_of
from reports.charts import Histograms, Series
from reports.series import by_strategy, series_of
from reports.story import Section, Story, Summary
from reports.tables import SCORE, STRATEGY, Column, Row, Table, seat_column
from reports.units import AMOUNT, COUNT, SHARE
from reports.wording import seat_name


def _average_game(summary: Summary, aim: Aim) -> Table:
    columns = []
    if aim.outcome.scored:
        columns += [SCORE, Column("score_spread", "Spread of scores", AMOUNT)]
    if aim.has_winner and aim.outcome.scored:
        columns.append(Column("margin", "Winning margin", AMOUNT))
    columns.append(Column("turns", "Turns", AMOUNT))
    if aim.has_winner:
        columns.append(Column("tie_rate", "Shared wins" if aim.outcome.scored else "Draws", SHARE))
    return Table("overview", "The average game", columns, summary["overview"])


def _length(summary: Summary, aim: Aim, overview: Row) -> str:
    sentence = f"A game lasts {AMOUNT.phrase(overview['turns'])} turns on average"
    if not aim.has_winner:
        return f"{sentence}."
    ties, margin = SHARE.phrase(overview["tie_rate"]), AMOUNT.phrase(overview["margin"])
    if not aim.outcome.scored:
        return f"{sentence}, and {ties} of games are drawn or their win is shared."
    # In an author's game, something other than the score may decide who wins.
    best = "team's mean score" if aim.outcome.teams else "score"
    lead = f"the best {best} is {margin} ahead of the next"
    sentence += f" and is won by a margin of {margin}" if summary["family"] else f", and {lead}"
    return f"{sentence}; the win is shared in {ties} of games."


def scores(summary: Summary) -> Story:
    aim = aim_of(summary)
    average, finding = _average_game(summary, aim), _length(summary, aim, summary["overview"][0])
    if not aim.outcome.scored:
        caption = "This game has no score: it is only won or lost."
        return Story(
            sections=[Section("The games", caption, [], [average])], page_findings=[finding]
        )
    counts = [Column("score", "Score"), Column("count", "Games", COUNT)]
    counts.append(Column("share", "Share", SHARE))
    strategies, seats = summary["strategy_scores"], summary["seat_scores"]
    shares = by_strategy(summary, strategies, "score", "share")
    charts = [Histograms("scores", "Final score", AMOUNT, shares)]
    tables = [Table("strategy_scores", "Scores by strategy", [STRATEGY, *counts], strategies)]
    by_seat = series_of(seats, "seat", "score", "share")
    if aim.has_rivals or any(own != by_seat[0] for own in by_seat.values()):
        rows = [
            Series(f"Seat {seat_name(s, summary['family'])}", own) for s, own in by_seat.items()
        ]
        charts.append(Histograms("seat_scores", "Final score", AMOUNT, rows))
        tables.append(
            Table("seat_scores", "Scores by seat", [seat_column(summary), *counts], seats)
        )
    caption = (
        "A taller bar is a more common final score, and the triangle marks the mean. The spread "
        "is the standard deviation of one player's score."
    )
    if aim.outcome.lowest_wins:
        caption += " Lower scores are better."
    if aim.has_winner and aim.outcome.teams:
        caption += " The margin is between the teams' mean scores."
    return Story(
        sections=[Section("Scores", caption, charts, [average, *tables])], page_findings=[finding]
    )
