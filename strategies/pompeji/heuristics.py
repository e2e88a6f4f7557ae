"""Simple Pompeji players. `greedy` makes every decision; the others change a few of them."""

from typing import Any

from simulate import Rng, pompeji, ranged, strategy
from simulate.games.pompeji import View

WORST = -(10**6)


@strategy(pompeji)
def greedy(view: View, params: Any, rng: Rng) -> int:
    """Settles as many pieces as it can, buries rivals, and runs for the nearest gate."""
    choices = pompeji.choices(view)
    if view.phase == pompeji.FROM:
        return pompeji.move_from(best_runner(view))
    if view.phase == pompeji.TO:
        if pompeji.is_legal(view, pompeji.OUT):
            return pompeji.OUT
        nearest = pompeji.nearest_to_gate(view, choices)
        return pompeji.move_to(rng.pick(nearest & pompeji.inhabited(view) or nearest))
    if view.phase == pompeji.LAVA:
        return pompeji.lava(best_lava(view))
    if view.phase == pompeji.CARD:
        return pompeji.card(best_card(view, 2, 1))
    if view.phase == pompeji.PLACE or view.phase == pompeji.RELATIVE:
        return pompeji.choose(view, best_home(view, 1, 1))
    if view.phase == pompeji.OMEN:
        targets = pompeji.nearest_to_gate(view, pompeji.rivals(view))
        return pompeji.omen(rng.pick(targets)) if targets else pompeji.PASS
    if view.phase == pompeji.VICTIM:
        choices = choices & ~pompeji.only(view.seat) or choices
    return pompeji.choose(view, rng.pick(choices))


def best_card(view: View, per_relative: int, per_step: int) -> int:
    best, best_value = 0, WORST - 1
    for card in pompeji.each(pompeji.choices(view)):
        free = view.rules.home[card] & view.room
        value = 0 if view.rules.wild_cards else WORST
        if free:
            square = pompeji.lowest(free)
            value = per_relative * pompeji.relatives_for(view, square)
            value -= per_step * view.rules.distance[square]
        if value > best_value:
            best, best_value = card, value
    return best


def best_home(view: View, per_neighbour: int, per_step: int) -> int:
    """A crowd speeds a piece up, and each step to the gate slows it down."""
    best, best_value = 0, WORST
    for square in pompeji.each(pompeji.choices(view)):
        value = per_neighbour * view.crowd[square] - per_step * view.rules.distance[square]
        if value > best_value:
            best, best_value = square, value
    return best


def best_lava(view: View) -> int:
    """Bury rivals and spare our own; failing that, creep towards them and away from us."""
    own = view.occupied[view.seat]
    near_rivals, near_own = pompeji.around(pompeji.rivals(view)), pompeji.around(own)
    best, best_value = 0, WORST
    for square in pompeji.each(pompeji.choices(view)):
        value = 3 * (view.crowd[square] - 3 * view.pieces[view.seat][square])
        value += pompeji.has(near_rivals, square) - 2 * pompeji.has(near_own, square)
        if value > best_value:
            best, best_value = square, value
    return best


def best_runner(view: View) -> int:
    """The piece that falls least short of a gate; of those that can escape, the farthest."""
    waiting, reached = pompeji.choices(view), pompeji.open_gates(view)
    best, best_value, steps = 0, WORST, 1
    while waiting:
        for square in pompeji.each(waiting & reached):
            value = steps + 20 * min(view.crowd[square] - steps, 0)
            if value > best_value:
                best, best_value = square, value
        waiting &= ~reached
        reached |= pompeji.around(reached) & view.open
        steps += 1
    return best


@strategy(pompeji, per_step=ranged(4, 1, 10))
def gates(view: View, params: Any, rng: Rng) -> int:
    """Settles near the exits: a step to the gate weighs `per_step` times as much as a neighbour."""
    if view.phase == pompeji.CARD:
        return pompeji.card(best_card(view, 1, params.per_step))
    if view.phase == pompeji.PLACE or view.phase == pompeji.RELATIVE:
        return pompeji.choose(view, best_home(view, 1, params.per_step))
    return greedy(view, rng)


@strategy(pompeji, per_neighbour=ranged(4, 1, 10))
def crowds(view: View, params: Any, rng: Rng) -> int:
    """Seeks relatives and crowded squares for speed: a neighbour weighs `per_neighbour` steps."""
    if view.phase == pompeji.CARD:
        return pompeji.card(best_card(view, params.per_neighbour, 1))
    if view.phase == pompeji.PLACE or view.phase == pompeji.RELATIVE:
        return pompeji.choose(view, best_home(view, params.per_neighbour, 1))
    return greedy(view, rng)


@strategy(pompeji, spite=ranged(3, 1, 10))
def attacker(view: View, params: Any, rng: Rng) -> int:
    """Aims Omens and lava at the leader, whose pieces count `spite` times a lesser rival's."""
    if view.phase == pompeji.OMEN and view.occupied[pompeji.leader(view)]:
        targets = pompeji.nearest_to_gate(view, view.occupied[pompeji.leader(view)])
        return pompeji.omen(rng.pick(targets))
    if view.phase == pompeji.VICTIM and pompeji.has(view.legal, pompeji.leader(view)):
        return pompeji.victim(pompeji.leader(view))
    if view.phase == pompeji.LAVA:
        leader, best, best_value = pompeji.leader(view), -1, 0
        for square in pompeji.each(pompeji.choices(view)):
            doomed, value = pompeji.doomed(view, square), 0
            for seat in range(view.players):
                weight = params.spite if seat == leader else 1
                value += pompeji.pieces_on(view, seat, doomed) * (
                    -2 * params.spite if seat == view.seat else weight
                )
            if value > best_value:
                best, best_value = square, value
        if best >= 0:
            return pompeji.lava(best)
    return greedy(view, rng)
