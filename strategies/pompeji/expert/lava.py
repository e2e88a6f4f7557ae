"""Where to lay a tile: whom it buries, cuts off, sends the long way round, or comes close to."""

from typing import Any

from simulate import pompeji
from simulate.games.pompeji import View
from simulate.games.pompeji.grid import beside_several
from strategies.pompeji.expert.worth import Stakes, stake_on, stakes, worth


def _bottlenecks(view: View) -> int:
    """Where a tile could delay a piece: each square that is another's only way towards a gate."""
    ring = reached = pompeji.open_gates(view)
    people = pompeji.inhabited(view) & view.safe
    found = pompeji.NO_SQUARES
    while people & ~reached:
        further = pompeji.around(ring) & view.safe & ~reached
        found |= ring & pompeji.around(further & ~beside_several(ring))
        ring, reached = further, reached | further
    return found


def _loss(view: View, params: Any, stake: Stakes, square: int) -> float:
    """Walks in from the gates with and without the tile, and charges pieces for each late step."""
    passable = view.safe & ~pompeji.only(square)
    before = pompeji.open_gates(view)
    after = before & passable
    waiting = pompeji.inhabited(view) & view.safe
    loss, steps = 0.0, 1
    while waiting:
        grown = after | pompeji.around(after) & passable
        for late in pompeji.each(waiting & before & ~after):
            crowd = view.crowd[late]
            drop = worth(params, steps, crowd)
            if late == square or grown == after:
                drop += params.per_death
                waiting &= ~pompeji.only(late)
            else:
                drop -= worth(params, steps + 1, crowd)
            loss += drop * stake_on(view, stake, late)
        waiting &= ~after
        before |= pompeji.around(before) & view.safe
        after = grown
        steps += 1
    return loss


def _burial(view: View, params: Any, stake: Stakes, square: int) -> float:
    """`_loss` for a square that is no bottleneck."""
    if not pompeji.has(pompeji.inhabited(view) & view.safe, square):
        return 0.0
    steps = pompeji.gate_distance(view, square) + 1
    drop: float = worth(params, steps, view.crowd[square]) + params.per_death
    return drop * stake_on(view, stake, square)


def _best_square(view: View, params: Any, symbol: int) -> tuple[int, float]:
    stake, squares = stakes(view, params), pompeji.lava_squares(view, symbol)
    follows = view.bag[symbol] / max(view.tiles_left, 1)
    best, best_loss, bottlenecks = -1, 1e9, _bottlenecks(view)
    for square in pompeji.each(squares):
        if pompeji.has(bottlenecks, square):
            loss = _loss(view, params, stake, square)
        else:
            loss = _burial(view, params, stake, square)
        newly_exposed = pompeji.around(pompeji.only(square)) & ~squares
        for neighbour in pompeji.each(newly_exposed & pompeji.inhabited(view)):
            loss += params.creep * follows * stake_on(view, stake, neighbour)
        if loss < best_loss:
            best, best_loss = square, loss
    return best, best_loss


def lay_tile(view: View, params: Any) -> int:
    if pompeji.count_legal(view) == 1:
        return pompeji.nth_legal(view, 0)
    best, best_loss = -1, 1e9
    symbols = pompeji.choices(view) if view.phase == pompeji.SIDE else pompeji.only(view.symbol)
    for symbol in pompeji.each(symbols):
        square, loss = _best_square(view, params, symbol)
        if loss < best_loss:
            best, best_loss = symbol if view.phase == pompeji.SIDE else square, loss
    return pompeji.choose(view, best)
