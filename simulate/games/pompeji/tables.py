"""Turn a board and options into the look-up tables that kernels read, so that neither compiles."""

from typing import Any

from simulate.core.bits import each
from simulate.games.pompeji.grid import around, city_of, mask, square
from simulate.games.pompeji.state import FAR, MAX_SYMBOLS, Rules

_COPIED = (
    *("pieces", "eruption_window", "omens", "opening_tiles", "must_place", "wild_cards"),
    *("relatives_spread", "double_move", "one_bend"),
)


def build_rules(players: int, options: dict[str, Any], board: dict[str, Any]) -> Rules:
    rules = Rules(
        players=players,
        relatives_after_ad79=options["relatives_from"] == "ad79",
        relatives_by_part=options["relatives_count"] == "part",
        first_tile_on_vent=options["first_tile"] == "on",
        city=city_of(board),
        gates=mask(board["gates"]),
        **{name: options[name] for name in _COPIED},
    )
    _add_buildings(rules, board)
    _add_tiles(rules, board, options["dual_vents"])
    _add_gates(rules, board)
    return rules


def _add_buildings(rules: Rules, board: dict[str, Any]) -> None:
    def add(parts: list[dict[str, int]]) -> int:
        whole = mask(name for part in parts for name in part)
        rules.spaces |= whole
        for part in parts:
            for name, spaces in part.items():
                rules.building[square(name)], rules.part[square(name)] = whole, mask(part)
                rules.capacity[square(name)] = spaces
        return whole

    neutral = sum(add([{name: spaces}]) for name, spaces in board["neutral"].items())
    buildings = {int(number): building for number, building in board["buildings"].items()}
    for number, building in buildings.items():
        rules.home[number], rules.cards[number] = add(building["parts"]), building["cards"]
    for number, building in buildings.items():
        alike = (n for n, other in buildings.items() if other["colour"] == building["colour"])
        rules.kin[number] = neutral + sum(rules.home[other] for other in alike)
    rules.card_count = sum(rules.cards)


def _add_tiles(rules: Rules, board: dict[str, Any], dual_vents: bool) -> None:
    symbols = list(board["vents"])
    for symbol, vent in enumerate(board["vents"].values()):
        rules.vent[symbol] = mask([vent["square"]])
        rules.sides[symbol], rules.tiles[symbol] = 1 << symbol, vent["tiles"]
    for kind, sides in enumerate(board["dual_tiles"] if dual_vents else (), MAX_SYMBOLS):
        rules.sides[kind], rules.tiles[kind] = sum(1 << symbols.index(side) for side in sides), 1
    rules.tile_count = sum(rules.tiles)


def _add_gates(rules: Rules, board: dict[str, Any]) -> None:
    for number, gate in enumerate(board["gates"]):
        rules.gate_number[square(gate)] = number
    rules.distance.fill(FAR)
    ring, steps = rules.gates, 0
    while ring:
        for number in each(ring):
            rules.distance[number] = steps
        rules.connected |= ring
        ring, steps = around(ring) & rules.city & ~rules.connected, steps + 1
