"""`sweep`: what each setting changes, against the first."""

from reports.charts import FILLED_DOTS
from reports.commands.sweep.exhibits import changes, levels, table
from reports.commands.sweep.findings import RANKING, findings
from reports.commands.sweep.measures import (
    FIRST_SEAT,
    OF_THE_GAME,
    OVER_FAIR,
    SCORE,
    SEAT_GAP,
    WIN_SHARE,
    Track,
    with_verdicts,
)
from reports.palette import strategy_colours
from reports.story import Section, Story, Summary
from reports.tables import NAME, SEAT, Table
from reports.wording import listed


def _part(summary: Summary, tracks: list[Track], *tables: Table) -> Story:
    measure, differences = tracks[0].measure, changes(summary, tracks)
    caption = [measure.meaning]
    if differences:
        first = summary["settings"][0]["setting"]
        caption.append(f"The change from {first} is measured on the same deals.")
    if len(summary["axes"]) == 1:
        caption.append(FILLED_DOTS)
    else:
        caption.append("A grey tile is too close to call; the table has the intervals.")
    charts = levels(summary, tracks) + differences
    if measure is SEAT_GAP:
        charts += levels(summary, [Track(FIRST_SEAT, summary["settings"])])
    section = Section(measure.title, " ".join(caption), charts, tables)
    return Story(sections=[section], brief=[tables[0]])


def tell(summary: Summary) -> Story:
    summary = with_verdicts(summary)
    story = Story(notes=[RANKING], topic=f"the effect of {listed(summary['axes'])}")
    names, settings = list(strategy_colours(summary)), summary["settings"]
    entrants = sorted(summary["strategies"], key=lambda row: names.index(row["name"]))

    tracks = []
    if len(names) > 1:
        share = OVER_FAIR if "players" in summary["axes"] else WIN_SHARE
        tracks = [Track(share, [r for r in entrants if r["name"] == n], n) for n in names]
        story += _part(summary, tracks, table(summary, "win_share", WIN_SHARE, entrants, NAME))
    for measure in OF_THE_GAME:
        tracks.append(Track(measure, settings))
        tables = [table(summary, measure.key, measure, settings)]
        if measure is SEAT_GAP:
            tables.append(table(summary, FIRST_SEAT.key, FIRST_SEAT, settings))
            tables.append(table(summary, "seats", WIN_SHARE, summary["seats"], SEAT))
        if measure is SCORE and len(names) > 1:
            tables.append(table(summary, "strategy_scores", SCORE, entrants, NAME))
        story += _part(summary, tracks[-1:], *tables)
    story.findings = findings(summary, tracks)
    return story
