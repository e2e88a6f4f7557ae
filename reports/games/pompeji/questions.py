"""`whatif place` and `whatif omen`."""

from reports.charts import FILLED_DOTS, tile_of
from reports.claims import side, superlative
from reports.effects import EFFECT, effect_findings, effects_chart, effects_table
from reports.games.pompeji.maps import MAP_KEY, board_map
from reports.story import Section, Story, Summary
from reports.tables import Row
from reports.units import SHARE_CHANGE
from reports.wording import listed


def place(summary: Summary) -> Story:
    cells = summary["cells"]
    ranked = sorted(cells, key=lambda cell: -(cell["win_share"] or {"mean": -2})["mean"])
    worth = {cell["square"]: cell["win_share"] for cell in ranked if cell["win_share"]}
    tiles = {cell["square"]: tile_of(cell["win_share"]) for cell in cells}
    table = effects_table(summary, "cells", "A relative on each square, against passing", ranked)
    section = Section(
        "The worth of each square",
        "What settling one relative on a square does to the win share, against passing. Blue is a "
        "gain and red a loss; grey is too close to call, “few” had too few cases, and on “none” "
        f"there was never room for a relative. {MAP_KEY}",
        [board_map(summary["layout"], "place", EFFECT, SHARE_CHANGE, tiles, centre=0)],
        [table],
    )
    if not worth:
        return Story([], [section], [table])
    gains, losses = ([s for s in worth if side(worth[s]) == sign] for sign in (1, -1))
    count = (
        f"Settling is shown to beat passing on {len(gains)} of the {len(worth)} squares measured"
    )
    findings = [
        superlative("best square for a relative", "an effect on win share", worth, SHARE_CHANGE),
        superlative("worst square", "an effect", worth, SHARE_CHANGE, lowest=True),
        f"{count}, and to be worse on {listed(losses)}." if losses else f"{count}.",
    ]
    return Story(findings, [section], [table])


def omen(summary: Summary) -> Story:
    def label(row: Row) -> str:
        return f"Striking {row['strike']} rather than {row['against']}"

    cells = summary["cells"]
    table = effects_table(summary, "cells", "Whom to strike", cells)
    section = Section(
        "Whom an Omen should strike",
        "Right of the dashed line, the first choice wins more often than the second. The leader "
        f"is the rival with the most pieces in the city. {FILLED_DOTS}",
        [effects_chart("omen", cells, label)],
        [table],
    )
    return Story(effect_findings(cells, label), [section], [table])
