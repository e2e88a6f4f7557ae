"""What a strategy, a learner or a page reads from a ledger."""

from typing import Any

import numpy as np

from simulate.core.addresses import shorts_at
from simulate.core.marks import inline
from simulate.kit.ledgers import ledger as book


@inline
def ledger_for(first: int, deck: int) -> int:
    """The ledgers of a game's sets of cards lie one after another."""
    for _ in range(deck):
        first += 8 * shorts_at(first)[book.SIZE]
    return first


def _pool_sizes(ledger: int) -> Any:
    sizes, pools = np.zeros(shorts_at(ledger)[book.LAST_POOL] + 1, np.int64), book.pools_of(ledger)
    for copy in range(shorts_at(ledger)[book.PLACES]):
        sizes[pools[copy]] += 1
    return sizes


def known_copies(ledger: int, zone: int) -> Any:
    """How many are known to lie in the zone: by their places, or as a pool that is all there."""
    labels, pools, starts = book.labels_of(ledger), book.pools_of(ledger), book.starts_of(ledger)
    known, elsewhere = np.zeros(shorts_at(ledger)[book.KINDS], np.int64), _pool_sizes(ledger)
    for place in range(starts[zone], starts[zone + 1]):
        if labels[place] >= 0:
            known[labels[place]] += 1
        else:
            elsewhere[-labels[place]] -= 1
    first_copies = book.first_copies_of(ledger)
    for card in range(len(known)):
        for copy in range(book.first_unseen(ledger, card), first_copies[card + 1]):
            if elsewhere[pools[copy]] == 0:
                known[card] += 1
    return known


def _add_chances(ledger: int, place: int, weight: float, chances: Any) -> None:
    label, pools = book.labels_of(ledger)[place], book.pools_of(ledger)
    if label >= 0:
        chances[label] += weight
        return
    first_copies, fitting = book.first_copies_of(ledger), np.zeros(len(chances))
    for card in range(len(chances)):
        for copy in range(book.first_unseen(ledger, card), first_copies[card + 1]):
            if pools[copy] == -label and not book.is_ruled_out(ledger, place, card):
                fitting[card] += 1
    total = max(fitting.sum(), 1.0)
    for card in range(len(chances)):
        chances[card] += weight * fitting[card] / total


def _is_like(ledger: int, place: int, other: int) -> bool:
    labels, limits = book.labels_of(ledger), book.limits_of(ledger)
    words = shorts_at(ledger)[book.WORDS]
    for word in range(words):
        if limits[place * words + word] != limits[other * words + word]:
            return False
    return bool(labels[place] == labels[other])


def expected_copies(ledger: int, first: int, last: int) -> Any:
    """In some places, where each holds any copy that fits it as likely as another."""
    expected, alike = np.zeros(shorts_at(ledger)[book.KINDS]), 0
    for place in range(first, last):
        alike += 1
        if place + 1 == last or not _is_like(ledger, place, place + 1):
            _add_chances(ledger, place, float(alike), expected)
            alike = 0
    return expected


def chances_at(ledger: int, zone: int, index: int) -> Any:
    """Of being the card at an index."""
    first, mixed = book.starts_of(ledger)[zone], book.mixed_of(ledger)[zone]
    if index >= mixed:
        return expected_copies(ledger, first + index, first + index + 1)
    chances = expected_copies(ledger, first, first + mixed)
    for card in range(len(chances)):
        chances[card] /= mixed
    return chances


def lacking_cards(ledger: int, zone: int, word: int) -> int:
    """One word of the limits that hold in all of a zone, but for the cards known there."""
    labels, starts, limits = book.labels_of(ledger), book.starts_of(ledger), book.limits_of(ledger)
    words, cards = shorts_at(ledger)[book.WORDS], -1
    for place in range(starts[zone], starts[zone + 1]):
        if labels[place] < 0:
            cards &= limits[place * words + word]
    return int(max(cards, 0))


def has_limits(ledger: int, place: int) -> bool:
    limits, words, bits = book.limits_of(ledger), shorts_at(ledger)[book.WORDS], 0
    for word in range(words):
        bits |= limits[place * words + word]
    return bits != 0
