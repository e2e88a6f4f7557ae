"""Shut the Box: roll two dice, and shut tiles with that sum until all nine are down."""

from itertools import combinations

from simulate.kit import Actions, Cards, Game, State, action, array, zone

TILES = Cards(range(1, 10))

# Every set of tiles that two dice can match. `members` has one bit for each tile in the set.
SETS = Cards(
    {
        "name": " ".join(str(value) for value in values),
        "total": sum(values),
        "members": sum(1 << value for value in values),
    }
    for size in range(1, 5)
    for values in combinations(range(1, 10), size)
    if 2 <= sum(values) <= 12
)


class Box(State):
    open = zone(TILES, full=True)
    shut = zone(TILES)
    dice = array(2, 1, 6)


class Do(Actions):
    shut = action(tiles=SETS)


game = Game(
    "shut_the_box", Box, Do, title="Shut the Box", players=1, outcome="lowest", scores=(0, 45)
)


def includes(tiles, tile):
    return SETS.members[tiles] & 1 << TILES.value[tile] != 0


def fits(view, tiles):
    """Whether a set has the sum of the dice, and all of its tiles stand open."""
    is_blocked = any(includes(tiles, tile) for tile in view.shut)
    return SETS.total[tiles] == view.dice[0] + view.dice[1] and not is_blocked


def is_stuck(state):
    return not any(fits(state, tiles) for tiles in SETS)


@game.setup
def roll(state, chance):
    state.dice[0], state.dice[1] = chance.roll(6), chance.roll(6)


@game.legal
def legal(view, allow):
    for tiles in SETS:
        if fits(view, tiles):
            allow(Do.shut(tiles))


@game.apply
def apply(state, action, chance):
    for tile in TILES:
        if includes(Do.shut.tiles(action), tile):
            state.open.move(tile, state.shut)
    if state.open:
        state.end_turn()
        roll(state, chance)
    state.over = is_stuck(state)


@game.won
def won(state):
    return not state.open


@game.score
def score(state):
    return sum(TILES.value[tile] for tile in state.open)


@game.metric
def tiles_shut(state):
    """Tiles that were shut, of the nine."""
    return len(state.shut)
