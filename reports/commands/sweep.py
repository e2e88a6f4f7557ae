"""`sweep`: what each setting changes, against the first."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.charts import Chart, Curves, HeatMap, Reference, Series, Tile, parity
from reports.claims import side
from reports.palette import NEUTRAL, strategy_colours
from reports.story import Section, Story, Summary
from reports.tables import NAME, Column, Row, Table
from reports.units import AMOUNT, CHANGE, SHARE, SHARE_CHANGE, Unit
from reports.wording import listed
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


def _findings(summary: Summary, tracks: list[_Track]) -> list[str]:
    first, *others = (row["setting"] for row in summary["settings"])
    if not others:
        return [f"Only {first} was played, so there is nothing to compare it with."]
    moved, still, details = [], [], []
    for track in tracks:
        key, change = f"{track.measure.key}_difference", track.measure.change
        clear = [row for row in track.rows if side(row[key], among=len(others) * len(tracks))]
        if not clear:
            still.append(track.phrase)
            continue
        row = max(clear, key=lambda row: abs(row[key]["mean"]))
        start = track.measure.unit.number(track.rows[0][track.measure.key]["mean"])
        moved.append(track.measure.phrase + "s" * bool(track.strategy))
        details.append(
            f"At {row['setting']}, {track.phrase} changes by {change.phrase(row[key])}, "
            f"from {start}."
        )
    axes = listed(summary["axes"])
    if not moved:
        return [f"Against {first}, no setting of {axes} is shown to change any measure."]
    findings = [
        f"Against {first}, varying {axes} changes {listed(dict.fromkeys(moved))}.",
        *details,
    ]
    if still:
        findings.append(f"No change is shown in {listed(still, 'or')}.")
    if "players" in summary["axes"] and tracks[0].strategy:
        findings.append("A fair win share itself falls as players are added.")
    return findings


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
    reference = Reference(0, "fair") if measure.key == "seat_advantage" else None
    if measure is _WIN_SHARE and "players" not in summary["axes"]:
        reference = parity(summary["players"])
    if not second:
        series = [
            Series(
                track.strategy,
                {row["values"][across]: row[measure.key] for row in track.rows},
                colours.get(track.strategy, NEUTRAL),
            )
            for track in tracks
        ]
        return [Curves(measure.key, measure.title, measure.unit, across, series, reference)]
    ((down, rows),) = second
    return [
        HeatMap(
            f"{measure.key}_{number}" if track.strategy else measure.key,
            f"{measure.title} of {track.strategy}" if track.strategy else measure.title,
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
        )
        for number, track in enumerate(tracks, 1)
    ]


def _section(summary: Summary, tracks: list[_Track], tables: list[Table]) -> Section:
    reading = (
        "Each dot is a setting, drawn with its interval."
        if len(summary["axes"]) == 1
        else "Each tile is a setting; the table has its interval."
    )
    measure = tracks[0].measure
    caption = (
        f"{measure.meaning} {reading} A change is against the first setting, on the same deals."
    )
    return Section(measure.title, caption, _charts(summary, tracks), tables)


def tell(summary: Summary) -> Story:
    story = Story(topic=f"the effect of {listed(summary['axes'])}")
    settings, entrants = summary["settings"], summary["strategies"]
    names, tracks = strategy_colours(summary), []
    more: dict[str, list[Table]] = {
        "seat_advantage": [
            _table(summary, "seats", _WIN_SHARE, summary["seats"], Column("seat", "Seat"))
        ]
    }
    if len(names) > 1:
        tracks = [_Track(_WIN_SHARE, [r for r in entrants if r["name"] == n], n) for n in names]
        story.brief.append(_table(summary, "win_share", _WIN_SHARE, entrants, NAME))
        story.sections.append(_section(summary, tracks, story.brief[:]))
        more["score"] = [_table(summary, "strategy_scores", _SCORE, entrants, NAME)]
    for measure in _OF_THE_GAME:
        tracks.append(_Track(measure, settings))
        table = _table(summary, measure.key, measure, settings)
        story.brief.append(table)
        story.sections.append(_section(summary, tracks[-1:], [table, *more.get(measure.key, [])]))
    story.findings = _findings(summary, tracks)
    return story
