"""The answers to Pompeji's questions for `whatif`."""

from collections import defaultdict

from reports.charts import FILLED_DOTS, tile_of
from reports.claims import contenders, side
from reports.effects import (
    EFFECT,
    effect_findings,
    effects_chart,
    effects_table,
    worth_most_and_least,
)
from reports.games.pompeji.maps import MAP_KEY, board_map
from reports.series import series_of
from reports.story import Section, Story, Summary
from reports.tables import Row
from reports.units import SHARE_CHANGE
from reports.wording import listed


def _best_first(rows: list[Row]) -> list[Row]:
    """By the effect on the win share. Those with too few cases come last."""
    measured = [row for row in rows if row["win_share"]]
    unmeasured = [row for row in rows if not row["win_share"]]
    return sorted(measured, key=lambda row: -row["win_share"]["mean"]) + unmeasured


def _where_to_settle(cells: list[Row]) -> str:
    choices = []
    for number, squares in sorted(series_of(cells, "building", "square", "win_share").items()):
        if len(squares) > 1 and all(squares.values()):
            best, *rivals = contenders(squares)
            if not rivals:
                choices.append(f"{best} in building {number}")
    if not choices:
        return "No square is shown to be the best of its building."
    return f"Settle on {listed(choices)}."


def _whom_to_strike(cells: list[Row]) -> list[str]:
    """Every choice that no other is shown to beat. Empty if nothing was measured."""
    measured = [row for row in cells if row["win_share"]]
    choices = dict.fromkeys(row[key] for key in ("strike", "against") for row in measured)
    beaten = {
        row["against" if sign > 0 else "strike"]
        for row in measured
        if (sign := side(row["win_share"]))
    }
    best = [choice.replace("passing", "nobody") for choice in choices if choice not in beaten]
    if not (best and beaten):
        return ["These games do not show whom an Omen should strike."] if measured else []
    doubt = "; these games do not show which" if best[1:] else ""
    return [f"An Omen should strike {listed(best, 'or')}{doubt}."]


def place(summary: Summary) -> Story:
    cells = summary["cells"]
    ranked = _best_first(cells)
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
    gains = [square for square, effect in worth.items() if side(effect) > 0]
    losses = [square for square, effect in worth.items() if side(effect) < 0]
    count = (
        f"Settling is shown to beat passing on {len(gains)} of the {len(worth)} squares measured"
    )
    count += f", and to be worse on {listed(losses)}." if losses else "."
    answer, doubts = worth_most_and_least("a relative", "on", worth)
    return Story([answer, *doubts, count], [section], [table])


def building(summary: Summary) -> Story:
    cells, pooled = summary["cells"], summary["pooled"]
    ranked = _best_first(pooled)
    tables = [
        effects_table(summary, "pooled", "Settling with each card, against passing", ranked),
        effects_table(summary, "cells", "By square", sorted(cells, key=lambda c: c["building"])),
    ]
    tiles = {cell["square"]: tile_of(cell["win_share"]) for cell in cells}
    section = Section(
        "The worth of each building",
        "What settling with a building's own card does to the win share, against passing. The "
        "relatives that it brings count too. A building's figure is the mean over its free "
        f"squares. Blue is a gain and red a loss; grey is too close to call. {MAP_KEY}",
        [
            effects_chart("buildings", ranked, lambda row: f"Building {row['building']}"),
            board_map(summary["layout"], "building", EFFECT, SHARE_CHANGE, tiles, centre=0),
        ],
        tables,
    )
    worth = {r["building"]: r["win_share"] for r in ranked if r["win_share"]}
    if not worth:
        return Story([], [section], tables)
    answer, doubts = worth_most_and_least("a card", "for building", worth)
    findings = [f"{answer} {_where_to_settle(cells)}", *doubts]
    if losses := [row["building"] for row in pooled if side(row["win_share"]) < 0]:
        findings.append(f"Passing is shown to be better with card {listed(losses, 'or')}.")
    return Story(findings, [section], tables)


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
    return Story(_whom_to_strike(cells) + effect_findings(cells, label), [section], [table])


def _whom_to_move_first(cells: list[Row]) -> list[str]:
    """A sentence for each set of pieces within which an order is shown."""
    sorts = defaultdict[str, list[str]](list)
    for row in cells:
        if sign := side(row["win_share"]):
            sorts[row["among"]].append(row["moved_first" if sign > 0 else "against"])
    if not sorts and any(row["win_share"] for row in cells):
        return ["These games do not show which piece should move first."]
    return [f"Of {among}, first move one {listed(own, 'or')}." for among, own in sorts.items()]


def flee(summary: Summary) -> Story:
    def label(row: Row) -> str:
        return f"Of {row['among']}, one {row['moved_first']}"

    cells = summary["cells"]
    table = effects_table(summary, "cells", "Whom to move first", cells)
    section = Section(
        "Which piece should move first",
        "Right of the dashed line, it is better to begin a turn's moves with such a piece than "
        "with its opposite. The player then picks its square, and the second move, as it likes. "
        f"The two pieces may differ in other ways too. {FILLED_DOTS}",
        [effects_chart("flee", cells, label)],
        [table],
    )
    return Story(_whom_to_move_first(cells), [section], [table])
