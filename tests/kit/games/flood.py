"""A co-operative game on a grid: bail out the cells before any of them overflows."""

from simulate import ranged, strategy
from simulate.kit import Actions, Game, State, action, grid, option


class Flood(State):
    rounds = option(12, 1, 40, "turns to survive")
    rain = option(3, 0, 5, "drops that fall after each turn")
    water = grid(2, 3, 0, 9)
    sunk: bool


class Do(Actions):
    bail = action(row=range(2), column=range(3))
    wait = action()


game = Game("flood", Flood, Do, players=range(1, 9), default_players=3, outcome="cooperative")


@game.legal
def legal(view, allow):
    allow(Do.wait)
    for row in range(2):
        for column in range(3):
            if view.water[row, column]:
                allow(Do.bail(row, column))


@game.apply
def apply(state, action, chance):
    if action in Do.bail:
        state.water[Do.bail.row(action), Do.bail.column(action)] = 0
    for _ in range(state.rain):
        row, column = chance.below(2), chance.below(3)
        state.water[row, column] += 1
        state.sunk |= state.water[row, column] > 4
    state.over = state.sunk or state.turn == state.rounds
    if not state.over:
        state.end_turn()


@game.won
def won(state):
    return not state.sunk


@strategy(game, depth=ranged(1, 1, 5))
def deepest(view, params, rng):
    """Bails the deepest cell, once it holds `depth`."""
    cell = max(range(6), key=lambda cell: view.water[cell // 3, cell % 3])
    is_deep = view.water[cell // 3, cell % 3] >= params.depth
    return Do.bail(cell // 3, cell % 3) if is_deep else Do.wait
