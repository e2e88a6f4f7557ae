"""`sweep`: what each setting changes, against the first."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.charts import Chart, Curves, HeatMap, Reference, Series, Tile, parity
from reports.claims import side
from reports.palette import NEUTRAL, strategy_colours
from reports.story import Section, Story, Summary
from reports.tables import NAME, Column, Row, Table
from reports.units import AMOUNT, CHANGE, SHARE, SHARE_CHANGE, Unit
from reports.wording import listed, spans
from simulate.core.settings import as_text


class _Measure(NamedTuple):
    key: str
    title: str
    phrase: str
    meaning: str
    unit: Unit = AMOUNT
    change: Unit = CHANGE


class _Track(NamedTuple):
    """One measure over all the settings, for one strategy or for the game as a whole."""

    measure: _Measure
    rows: Sequence[Row]
    strategy: str = ""

    @property
    def phrase(self) -> str:
        return f"{self.measure.phrase} of {self.strategy}" if self.strategy else self.measure.phrase


_WIN_SHARE = _Measure(
    "win_share",
    "Win share",
    "the win share",
    "Each strategy's share of the wins, for each seat that it holds.",
    SHARE,
    SHARE_CHANGE,
)
_SCORE = _Measure("score", "Score", "the mean score", "One player's final score, on average.")
_OF_THE_GAME = (
    _Measure(
        "seat_advantage",
        "Seat advantage",
        "the first seat's advantage",
        "The first seat's win share minus a fair share, in percentage points.",
        SHARE_CHANGE,
        SHARE_CHANGE,
    ),
    _SCORE,
    _Measure(
        "score_spread",
        "Spread of scores",
        "the spread of scores",
        "The standard deviation of one player's score.",
    ),
    _Measure("turns", "Game length", "the game's length", "Turns in a game, on average."),
    _Measure(
        "tie_rate", "Tie rate", "the tie rate", "Games whose win is shared.", SHARE, SHARE_CHANGE
    ),
    _Measure("margin", "Winning margin", "the winning margin", "The best score minus the next."),
)


def _setting(row: Row) -> str:
    return listed(f"{axis}={as_text(value)}" for axis, value in row["values"].items())


def _over_fair(track: _Track) -> _Track:
    """Win shares at tables of different sizes compare only through what is fair at each."""
    rows = []
    for row in track.rows:
        fair = 1 / row["values"]["players"]
        rows.append({**row, "win_share": {end: at - fair for end, at in row["win_share"].items()}})
    measure = track.measure._replace(title="Win share minus a fair share", unit=SHARE_CHANGE)
    return track._replace(measure=measure, rows=rows)


def _fairness(track: _Track, among: int) -> str:
    claims = []
    for sign, word in ((1, "more"), (-1, "less")):
        if rows := [row for row in track.rows if side(row["win_share"], among=among) == sign]:
            counts = [row["values"]["players"] for row in rows]
            where = (
                f"with {spans(sorted(counts))} players"
                if len(rows[0]["values"]) == 1
                else f"in {len(rows)} of the {len(track.rows)} settings"
            )
            claims.append(f"{word} than a fair share {where}")
    if not claims:
        return f"{track.strategy} is not shown to win more or less than a fair share."
    return f"{track.strategy} wins {', and '.join(claims)}."


def _findings(summary: Summary, tracks: list[_Track]) -> list[str]:
    first, *others = map(_setting, summary["settings"])
    if not others:
        return [f"Only {first} was played, so there is nothing to compare it with."]
    moved, still, details, among = [], [], [], len(others) * len(tracks)
    for track in tracks:
        measure, key = track.measure, f"{track.measure.key}_difference"
        if track.strategy and "players" in summary["axes"]:
            details.append(_fairness(track, among))
        elif clear := [row for row in track.rows if side(row[key], among=among)]:
            row = max(clear, key=lambda row: abs(row[key]["mean"]))
            ends = [track.rows[0][measure.key], row[measure.key]]
            digits = measure.unit.digits_for(ends)
            start, end = (measure.unit.number(estimate["mean"], digits) for estimate in ends)
            moved.append(measure.phrase + "s" * bool(track.strategy))
            verb = "rises" if row[key]["mean"] > 0 else "falls"
            details.append(
                f"At {_setting(row)}, {track.phrase} {verb} by {measure.change.size(row[key])}, "
                f"from {start} to {end}."
            )
        else:
            still.append(track.phrase)
    if (of_each := [track.phrase for track in tracks if track.strategy]) and {*of_each} <= {*still}:
        still[: len(of_each)] = ["the win shares"]
    axes, baseline = listed(summary["axes"]), f"Each change is measured from {first}."
    if not moved:
        return [f"Varying {axes} is not shown to change {listed(still, 'or')}.", *details, baseline]
    if still:
        details.append(f"No change is shown in {listed(still, 'or')}.")
    return [f"Varying {axes} changes {listed(dict.fromkeys(moved))}.", baseline, *details]


def _table(
    summary: Summary, name: str, measure: _Measure, rows: Sequence[Row], *labels: Column
) -> Table:
    points = ", % points"
    columns = [
        # A colon keeps an option's name from hiding a measure's.
        *(Column(f"vary:{axis}", axis) for axis in summary["axes"]),
        *labels,
        Column(measure.key, measure.title + points * (measure.unit is SHARE_CHANGE), measure.unit),
        Column(
            f"{measure.key}_difference",
            "Change" + points * (measure.change is SHARE_CHANGE),
            measure.change,
        ),
    ]
    flat = [{**row, **{f"vary:{k}": v for k, v in row["values"].items()}} for row in rows]
    title = measure.title + "".join(f" by {label.heading.lower()}" for label in labels)
    return Table(name, title, columns, flat)


def _charts(summary: Summary, tracks: list[_Track]) -> list[Chart]:
    measure, colours = tracks[0].measure, strategy_colours(summary)
    (across, columns), *second = summary["axes"].items()
    reference = Reference(0, "fair share") if measure.unit is SHARE_CHANGE else None
    if measure is _WIN_SHARE:
        reference = parity(summary["players"])
    in_points = ", % points" * (measure.unit is SHARE_CHANGE)
    if not second:
        series = [
            Series(
                track.strategy,
                {row["values"][across]: row[measure.key] for row in track.rows},
                colours.get(track.strategy, NEUTRAL),
            )
            for track in tracks
        ]
        return [
            Curves(measure.key, measure.title + in_points, measure.unit, across, series, reference)
        ]
    ((down, rows),) = second
    return [
        HeatMap(
            f"{measure.key}_{number}" if track.strategy else measure.key,
            measure.title + in_points + f": {track.strategy}" * bool(track.strategy),
            measure.unit,
            columns=[as_text(value) for value in columns],
            rows=[as_text(value) for value in rows],
            tiles={
                (columns.index(row["values"][across]), rows.index(row["values"][down])): Tile(
                    row[measure.key]["mean"]
                )
                for row in track.rows
            },
            across=across,
            down=down,
            centre=reference.value if reference else None,
            # A scale as wide as the intervals keeps mere noise from looking like a pattern.
            span=[row[measure.key][end] for row in track.rows for end in ("low", "high")],
        )
        for number, track in enumerate(tracks, 1)
    ]


def _section(summary: Summary, measure: _Measure, charts: list[Chart], *tables: Table) -> Section:
    reading = (
        "Each dot is a setting, drawn with its interval."
        if len(summary["axes"]) == 1
        else "Each tile is a setting; the table has its interval."
    )
    return Section(measure.title, f"{measure.meaning} {reading}", charts, tables)


def tell(summary: Summary) -> Story:
    story = Story(topic=f"the effect of {listed(summary['axes'])}")
    names = list(strategy_colours(summary))
    entrants = sorted(summary["strategies"], key=lambda row: names.index(row["name"]))

    tracks = []
    if len(names) > 1:
        tracks = [_Track(_WIN_SHARE, [r for r in entrants if r["name"] == n], n) for n in names]
        if "players" in summary["axes"]:
            tracks = list(map(_over_fair, tracks))
        table = _table(summary, "win_share", _WIN_SHARE, entrants, NAME)
        story.brief.append(table)
        charts = _charts(summary, tracks)
        story.sections.append(_section(summary, _WIN_SHARE, charts, table))
    for measure in _OF_THE_GAME:
        tracks.append(_Track(measure, summary["settings"]))
        charts = _charts(summary, tracks[-1:])
        tables = [_table(summary, measure.key, measure, summary["settings"])]
        if measure.key == "seat_advantage":
            seat = Column("seat", "Seat")
            tables.append(_table(summary, "seats", _WIN_SHARE, summary["seats"], seat))
        if measure is _SCORE and len(names) > 1:
            tables.append(_table(summary, "strategy_scores", _SCORE, entrants, NAME))
        story.brief.append(tables[0])
        story.sections.append(_section(summary, measure, charts, *tables))
    story.findings = _findings(summary, tracks)
    return story
