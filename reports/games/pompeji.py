"""Pompeji's part of a report: the fate of the pieces, the gates, and maps of the board."""

from collections.abc import Mapping
from dataclasses import replace
from string import ascii_lowercase

from reports.charts import Curves, HeatMap, Histograms, Intervals, Mark, Series, Stacks, Tile
from reports.claims import side, superlative
from reports.effects import EFFECT, effect_findings, effect_tile, effects_chart, effects_table
from reports.palette import INK, SLATES
from reports.series import means, series_of, stacked
from reports.story import Section, Story, Summary
from reports.tables import STRATEGY, Column, Row, Table
from reports.units import AMOUNT, FINE_AMOUNT, SHARE, SHARE_CHANGE, Unit

_SQUARE, _GATE = Column("square", "Square"), Column("gate", "Gate")
_LOSSES = (
    Column("omen", "Omen", AMOUNT),
    Column("buried", "Buried", AMOUNT),
    Column("cut_off", "Cut off", AMOUNT),
    Column("left_behind", "Left behind", AMOUNT),
)
_FATE_COLOURS = (SLATES[0], "#7a4a35", "#b9805a", "#e3c09b", SLATES[3])
_STREET, _VENT = "#f5f2ea", "#6f6660"
_MAP_KEY = (
    "A gate has a heavy outline; the corner of a square gives its building's number, or n for a "
    "neutral one."
)


def run(summary: Summary) -> Story:
    return sum((part(summary) for part in (_pieces, _eruption, _gates, _squares)), Story())


def whatif(summary: Summary) -> Story:
    return {"place": _place, "omen": _omen}[summary["question"]](summary)


def _board_map(
    board: Summary,
    name: str,
    measure: str,
    unit: Unit,
    values: Mapping[str, Tile],
    shades: str = "Blues",
    centre: float | None = None,
) -> HeatMap:
    notes = dict.fromkeys(board["neutral"], "n")
    for number, building in board["buildings"].items():
        notes |= {square: number for part in building["parts"] for square in part}
    vents = {vent["square"] for vent in board["vents"].values()}
    columns, rows = ascii_lowercase[: board["columns"]], range(1, board["rows"] + 1)

    def tile(square: str) -> Tile:
        is_gate, is_vent = square in board["gates"], square in vents
        kind = "vent" if is_vent else "gate" if is_gate else ""
        found = values.get(square, Tile(None))
        return (Tile(None) if is_vent and not found.value else found)._replace(
            note=notes.get(square, kind),
            outline=INK if is_gate else None,
            fill=_VENT if is_vent else _STREET,
        )

    tiles = {
        (x, y): tile(f"{column}{row}")
        for x, column in enumerate(columns)
        for y, row in enumerate(rows)
        if f"{column}{row}" not in board["outside"]
    }
    return HeatMap(
        name,
        measure,
        unit,
        list(columns),
        [str(row) for row in rows],
        tiles,
        centre=centre,
        shades=shades,
        square=True,
    )


def _pieces(summary: Summary) -> Story:
    rows, saved = summary["statistics"]["pieces"], Column("saved", "Saved", AMOUNT)
    placed = [
        Column("placed", "Placed by card", AMOUNT),
        Column("relatives", "Relatives", AMOUNT),
        saved,
    ]
    tables = [
        Table("pieces", "One player's pieces in a game", [STRATEGY, *placed], rows),
        Table("losses", "Pieces lost, by cause", [STRATEGY, *_LOSSES], rows),
    ]
    fates = stacked(rows, [saved, *_LOSSES], _FATE_COLOURS)
    section = Section(
        "What becomes of the pieces",
        "Each bar is all that one player settles in a game. The dark part escapes; the rest is "
        "struck by an Omen, buried by lava, cut off from every gate, or left behind at the end.",
        [Stacks("pieces", "Pieces in a game", AMOUNT, fates)],
        tables,
    )
    return Story(sections=[section], brief=tables)


def _eruption(summary: Summary) -> Story:
    (ending,), turns = (summary["statistics"][key] for key in ("endings", "eruption_turns"))
    columns = [
        Column("eruption_turn", "Eruption turn", AMOUNT),
        Column("city_emptied", "City emptied", SHARE),
        Column("level_on_saved", "Level on saved", SHARE),
        Column("tie_break_decides", "Tie-break decides", SHARE),
        Column("win_shared", "Win shared", SHARE),
    ]
    shares = Series("", means({row["turn"]: row["share"] for row in turns}))
    by_turn = [Column("turn", "Turn"), Column("share", "Share of games", SHARE)]
    section = Section(
        "The eruption and the end",
        "A taller bar is a turn on which the eruption comes more often, and the triangle marks the "
        "mean. When players are level on pieces saved, the fewest lost breaks the tie.",
        [Histograms("eruption_turns", "Turn", AMOUNT, [shares])],
        [
            Table("endings", "How games end", columns, [ending]),
            Table("eruption_turns", "Eruptions by turn", by_turn, turns),
        ],
    )
    finding = (
        f"The eruption comes on turn {AMOUNT.phrase(ending['eruption_turn'])} on average, and the "
        f"tie-break decides {SHARE.phrase(ending['tie_break_decides'])} of games."
    )
    return Story([finding], [section])


def _gates(summary: Summary) -> Story:
    gates, escapes, turns = (summary["statistics"][k] for k in ("gates", "escapes", "gate_turns"))
    escaped = Column("escapes", "Escapes in a game", FINE_AMOUNT)
    closed, turn = Column("closed", "Closed by lava", SHARE), Column("turn", "Turn")
    columns = [_GATE, escaped, closed, Column("closing_turn", "Closes on turn", AMOUNT)]
    table, along = (
        Table("gates", "Gates, with turns counted from the eruption", columns, gates),
        "Turn after the eruption",
    )
    marks = [Mark(f"Gate {row['gate']}", row["escapes"]) for row in gates]
    flow = Series("", {row["turn"]: row["escapes"] for row in escapes})

    def by_turn(column: Column, unit: Unit, shades: str) -> HeatMap:
        lines = series_of(turns, "gate", "turn", column.key)
        tiles = {
            (x, y): Tile(value)
            for y, line in enumerate(lines.values())
            for x, value in enumerate(means(line).values())
        }
        name, labels = f"gate_turns_{column.key}", [str(turn) for turn in flow.points]
        return HeatMap(name, column.heading, unit, labels, [*lines], tiles, along, shades=shades)

    sections = [
        Section(
            "Escapes",
            "How many pieces of all colours get out in a game, by gate and by turn. An escape "
            "counts for the open gate nearest to where its last move began.",
            [
                Intervals("gates", escaped.heading, FINE_AMOUNT, marks),
                Curves("escapes", escaped.heading, FINE_AMOUNT, along, [flow]),
            ],
            [table, Table("escapes", "Escapes by turn", [turn, escaped], escapes)],
        ),
        Section(
            "Each gate over time",
            "Read each gate's row from the left. The first chart darkens when the gate is busy, "
            "and the second as it becomes likely that lava has closed it.",
            [by_turn(escaped, FINE_AMOUNT, "Blues"), by_turn(closed, SHARE, "Oranges")],
            [Table("gate_turns", "Gates by turn", [_GATE, turn, escaped, closed], turns)],
        ),
    ]
    traffic = {row["gate"]: row["escapes"] for row in gates}
    busiest = superlative(
        "busiest gate", "an average", traffic, replace(FINE_AMOUNT, noun="escapes a game")
    )
    return Story(sections=sections, brief=[table], asides=[busiest])


def _squares(summary: Summary) -> Story:
    rows, board = summary["statistics"]["squares"], summary["layout"]
    settled = [row for row in rows if row["saved"]]

    def tiles(key: str, among: list[Row]) -> dict[str, Tile]:
        return {row["square"]: Tile(row[key]["mean"]) for row in among}

    columns = [
        _SQUARE,
        Column("settled", "Settlers in a game", FINE_AMOUNT),
        Column("saved", "Settlers saved", SHARE),
        Column("covered", "Covered by lava", SHARE),
    ]
    section = Section(
        "The board",
        f"A deeper colour is more. {_MAP_KEY} Pieces of a colour are alike, so the one that leaves "
        "a square is taken to be the one that has stood there longest.",
        [
            _board_map(board, "saved", "Settlers who are saved, %", SHARE, tiles("saved", settled)),
            _board_map(
                board, "covered", "Covered by lava, %", SHARE, tiles("covered", rows), "Oranges"
            ),
            _board_map(
                board, "settled", "Settlers in a game", AMOUNT, tiles("settled", settled), "Purples"
            ),
        ],
        [Table("squares", "Every square", columns, rows)],
    )
    if not settled:
        return Story(sections=[section])
    saved = {row["square"]: row["saved"] for row in settled}
    finding = superlative("safest square for these players", "a survival rate", saved, SHARE)
    return Story([finding], [section])


def _place(summary: Summary) -> Story:
    cells = summary["cells"]
    worth = {cell["square"]: cell["win_share"] for cell in cells if cell["win_share"]}
    tiles = {cell["square"]: effect_tile(cell) for cell in cells}
    ranked = sorted(cells, key=lambda cell: -(cell["win_share"] or {"mean": -2})["mean"])
    table = effects_table(summary, "cells", "A relative on each square, against passing", ranked)
    section = Section(
        "The worth of each square",
        "What settling one relative on a square does to the win share, against passing. Blue is a "
        "gain and red a loss; grey is too close to call, and “few” had too few cases. "
        f"{_MAP_KEY}",
        [_board_map(summary["layout"], "place", EFFECT, SHARE_CHANGE, tiles, centre=0)],
        [table],
    )
    if not worth:
        return Story([], [section], [table])
    gains = sum(side(effect, among=len(worth)) > 0 for effect in worth.values())
    findings = [
        superlative("best square for a relative", "an effect on win share", worth, SHARE_CHANGE),
        superlative("worst square", "an effect", worth, SHARE_CHANGE, lowest=True),
        f"Settling is shown to beat passing on {gains} of the {len(worth)} squares measured.",
    ]
    return Story(findings, [section], [table])


def _omen(summary: Summary) -> Story:
    def label(row: Row) -> str:
        return f"Striking {row['strike']} rather than {row['against']}"

    cells = summary["cells"]
    table = effects_table(summary, "cells", "Whom to strike", cells)
    section = Section(
        "Whom an Omen should strike",
        "Right of the dashed line, the first choice wins more often than the second. The leader "
        "is the rival who stands best by what all players can see.",
        [effects_chart("omen", cells, label)],
        [table],
    )
    return Story(effect_findings(cells, label), [section], [table])
