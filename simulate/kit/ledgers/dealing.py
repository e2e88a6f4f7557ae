"""Dealing a world from one seat's ledger: each pool into its places, within their limits."""

from typing import Any

import numpy as np

from simulate.core.addresses import copy_bytes, longs_at, shorts_at
from simulate.core.failures import failing
from simulate.core.rng import Rng
from simulate.kit.ledgers import ledger as book
from simulate.kit.ledgers import plans, sight
from simulate.kit.ledgers.journal import EVERYBODY

_SWAPS_A_PLACE = 8  # tried at random, after which little is left of how the limits were first met
_too_many = failing(
    ValueError,
    "the zones hold more copies of a card than the game has: some were duplicated, or its Cards "
    "need more `copies`. `pomsim check` names the card",
)
_no_deal = failing(ValueError, "no deal of the unseen cards fits what is known of them")


def deal_world(state: int, plan: int, seat: int, players: int, rng: Rng) -> None:
    """Fill the zones that the seat cannot see, in a state that has only what it does see."""
    ledger, planned = plans.ledger_of(state, plan, seat), longs_at(plan)
    is_kept = shorts_at(state + planned[plans.OWN])[book.IS_KEPT]
    if is_kept == book.OVERFULL:  # no world could be like the true position
        _too_many()
    if is_kept:
        copy_bytes(ledger, state + planned[plans.OWN], planned[plans.BYTES])
    else:
        know_only_the_view(ledger, state, plan, seat, players)
    cards = dealt_cards(ledger, rng)
    starts, mixed = book.starts_of(ledger), book.mixed_of(ledger)
    for zone in range(book.OUTSIDE + 1, planned[plans.ZONES]):
        if not plans.sees(plan, seat, zone):
            first, held = starts[zone], shorts_at(state + plans.zone_row(plan, zone)[plans.OFFSET])
            _shuffle(cards, first, mixed[zone], rng)
            held[0] = book.size_of_zone(ledger, zone)
            for index in range(held[0]):
                held[1 + index] = cards[first + index]
                if book.labels_of(ledger)[first + index] >= 0:
                    rng.random()  # as if it were drawn, so that knowing a card shifts no later luck


def know_only_the_view(ledger: int, state: int, plan: int, seat: int, players: int) -> None:
    sight.begin(ledger, state, plan, players, True)
    see_the_view(ledger, state, plan, seat)


def see_the_view(ledger: int, state: int, plan: int, seat: int) -> None:
    for zone in range(book.OUTSIDE + 1, longs_at(plan)[plans.ZONES]):
        if shorts_at(ledger)[book.IS_KEPT] and plans.sees(plan, seat, zone):
            sight.see_zone(ledger, zone, state + plans.zone_row(plan, zone)[plans.OFFSET])
    if not shorts_at(ledger)[book.IS_KEPT]:
        _too_many()


def imagine_rivals(state: int, plan: int, seat: int, players: int) -> None:
    """In a world, each rival knows what everybody knows, and what it sees there."""
    common = plans.ledger_of(state, plan, EVERYBODY)
    for rival in range(players):
        if rival != seat:
            copy_bytes(plans.ledger_of(state, plan, rival), common, longs_at(plan)[plans.BYTES])
            sight.look(state, plan, rival, players)


def _shuffle(cards: Any, first: int, count: int, rng: Rng) -> None:
    for last in range(first + count - 1, first, -1):
        other = first + rng.below(last + 1 - first)
        cards[last], cards[other] = cards[other], cards[last]


def dealt_cards(ledger: int, rng: Rng) -> Any:
    """A card for each place."""
    head, labels, pools = shorts_at(ledger), book.labels_of(ledger), book.pools_of(ledger)
    first_copies, total = book.first_copies_of(ledger), head[book.PLACES]
    cards, places = np.empty(total, np.int64), np.empty(total, np.int64)
    left, held = np.empty(total, np.int64), np.empty(total, np.int64)  # of one pool
    outside = book.size_of_zone(ledger, book.OUTSIDE)
    for place in range(total):
        cards[place] = labels[place]
    for pool in range(1, head[book.LAST_POOL] + 1):
        size = 0
        for card in range(head[book.KINDS]):
            for copy in range(book.first_unseen(ledger, card), first_copies[card + 1]):
                if pools[copy] == pool:
                    left[size] = card
                    size += 1
        count = 0
        for step in range(total):  # the places outside come last, and take what is left
            place = (outside + step) % total
            if labels[place] == -pool:
                drawn = rng.below(size - count) if place >= outside else 0
                places[count], held[count], count = place, left[drawn], count + 1
                left[drawn] = left[size - count]
        if head[book.HAS_LIMITS]:
            _meet_limits(ledger, places, held, size, rng)
        for index in range(size):
            cards[places[index]] = held[index]
    return cards


def _meet_limits(ledger: int, places: Any, held: Any, size: int, rng: Rng) -> None:
    """Mend each place that breaks a limit. Then exchange cards at random wherever the limits allow,
    which tends to every fitting deal being as likely as any other (Metropolis et al. 1953).
    """
    was_mended = False
    for index in range(size):
        if book.is_ruled_out(ledger, int(places[index]), int(held[index])):
            _mend(ledger, places, held, size, index, rng)
            was_mended = True
    for _ in range(_SWAPS_A_PLACE * size if was_mended else 0):
        first, second = rng.below(size), rng.below(size)
        if not (
            book.is_ruled_out(ledger, int(places[first]), int(held[second]))
            or book.is_ruled_out(ledger, int(places[second]), int(held[first]))
        ):
            held[first], held[second] = held[second], held[first]


def _mend(ledger: int, places: Any, held: Any, size: int, broken: int, rng: Rng) -> None:
    """Pass cards along the shortest chain of places that ends in one which can spare its card.

    This is an augmenting path of bipartite matching, so it finds a way whenever there is one.
    """
    queue, taker, queued = np.empty(size, np.int64), np.full(size, -1), 1
    queue[0], start = broken, rng.below(size)
    for done in range(size):
        if done == queued:
            break
        for step in range(size):
            giver = (start + step) % size
            card = int(held[giver])
            if taker[giver] >= 0 or book.is_ruled_out(ledger, int(places[queue[done]]), card):
                continue
            taker[giver] = queue[done]
            if book.is_ruled_out(ledger, int(places[giver]), card):
                held[giver], at = held[broken], taker[giver]
                while at != broken:
                    held[at], card, at = card, int(held[at]), taker[at]
                held[broken] = card
                return
            queue[queued] = giver
            queued += 1
    _no_deal()
