"""One seat's knowledge of where one set of cards lies.

Each *place* of each zone has a label: a card that is known to lie there, or a *pool*. A pool is
some copies of cards that are known to fill its places, in some order. The lowest places of a zone
may be *mixed*, which means that the order of their labels is not known. A place may also have
*limits*: cards that it is known not to hold. Zone 0 has the cards that lie in no zone.

A ledger is a stretch of 16-bit numbers, and is passed by its address. So these functions serve
every game, and compile once. None of them reads the true position.
"""

from typing import Any

import numpy as np

from simulate.core.addresses import shorts_at
from simulate.core.marks import inline
from simulate.core.rounding import divide_up

OUTSIDE = 0
NO_POOL = 0  # of a copy whose place is known. Pools count from 1, and label their places with -pool
CARDS_A_WORD = 15  # of a place's limits
_MOST_LIMIT_WORDS = 8192  # beyond that a ledger keeps no limits
# The header.
IS_KEPT = 0  # false if it has lost track, or was never begun
OVERFULL = 2  # as IS_KEPT: it has begun again, in a game that holds more copies than it declares
SIZE = 1  # in units of 8 bytes
KINDS, PLACES, ZONES, WORDS = 2, 3, 4, 5
LOOSE = 6  # how many of the top places outside were taken from zones in this step
LAST_POOL, HAS_LIMITS, IS_UNTIDY = 7, 8, 9
SECRET_POOL = 10  # of the cards that secret branches have brought into concealment in this step
_HEADER = 11


def limit_words(kinds: int, places: int) -> int:
    words = divide_up(kinds, CARDS_A_WORD)
    return words if words * places <= _MOST_LIMIT_WORDS else 0


def size_for(kinds: int, places: int, zones: int) -> int:
    """In bytes."""
    numbers = _HEADER + 3 * zones + 1 + kinds + 1 + places * (2 + limit_words(kinds, places))
    return 8 * divide_up(2 * numbers, 8)


@inline
def starts_of(ledger: int) -> Any:
    """Each zone's first place, and then the number of places."""
    return shorts_at(ledger + 2 * _HEADER)


@inline
def mixed_of(ledger: int) -> Any:
    """By zone: how many of its lowest places are in an unknown order."""
    return shorts_at(ledger + 2 * (_HEADER + shorts_at(ledger)[ZONES] + 1))


@inline
def arrivals_of(ledger: int) -> Any:
    """By zone: whether a move that hung on a secret has brought it a card in this step."""
    return shorts_at(ledger + 2 * (_HEADER + 2 * shorts_at(ledger)[ZONES] + 1))


@inline
def first_copies_of(ledger: int) -> Any:
    """Each card's first copy, and then the number of copies."""
    return shorts_at(ledger + 2 * (_HEADER + 3 * shorts_at(ledger)[ZONES] + 1))


@inline
def _labels_address(ledger: int) -> int:
    head = shorts_at(ledger)
    return int(ledger + 2 * (_HEADER + 3 * head[ZONES] + head[KINDS] + 2))


@inline
def labels_of(ledger: int) -> Any:
    """By place."""
    return shorts_at(_labels_address(ledger))


@inline
def pools_of(ledger: int) -> Any:
    """By copy. Of each card's copies, those that are in no pool come first."""
    return shorts_at(_labels_address(ledger) + 2 * shorts_at(ledger)[PLACES])


@inline
def limits_of(ledger: int) -> Any:
    """By place and word, a bit for each card that it does not hold."""
    return shorts_at(_labels_address(ledger) + 4 * shorts_at(ledger)[PLACES])


@inline
def size_of_zone(ledger: int, zone: int) -> int:
    return int(starts_of(ledger)[zone + 1] - starts_of(ledger)[zone])


@inline
def is_ruled_out(ledger: int, place: int, card: int) -> bool:
    head = shorts_at(ledger)
    if not head[HAS_LIMITS]:
        return False
    word = limits_of(ledger)[place * head[WORDS] + card // CARDS_A_WORD]
    return bool(word >> card % CARDS_A_WORD & 1)


@inline
def lose_track(ledger: int) -> None:
    """At the end of the step it begins again, from what is in sight."""
    shorts_at(ledger)[IS_KEPT] = False


@inline
def first_unseen(ledger: int, card: int) -> int:
    """The card's copies from this one on are in pools. Mostly they are few, so loops begin here."""
    first_copies, pools = first_copies_of(ledger), pools_of(ledger)
    copy = int(first_copies[card + 1])
    while copy > first_copies[card] and pools[copy - 1] != NO_POOL:
        copy -= 1
    return copy


def copy_in(ledger: int, card: int, pool: int) -> int:
    """A copy of the card that is in this pool, or -1."""
    first_copies, pools = first_copies_of(ledger), pools_of(ledger)
    for copy in range(first_unseen(ledger, card), first_copies[card + 1]):
        if pools[copy] == pool:
            return copy
    return -1


def join_pools(ledger: int, pool: int, other: int) -> None:
    """`other` becomes part of `pool`."""
    labels, pools = labels_of(ledger), pools_of(ledger)
    for index in range(shorts_at(ledger)[PLACES]):
        if labels[index] == -other:
            labels[index] = -pool
        if pools[index] == other:
            pools[index] = pool
    if shorts_at(ledger)[SECRET_POOL] == other:
        shorts_at(ledger)[SECRET_POOL] = pool
    shorts_at(ledger)[IS_UNTIDY] = True


def _keep_common_limits(ledger: int, first: int, last: int, but_known: bool) -> None:
    """Of places whose cards may have changed places. A known card rules out all others."""
    labels, limits, words = labels_of(ledger), limits_of(ledger), shorts_at(ledger)[WORDS]
    for word in range(words):
        common, has_pool = 2**CARDS_A_WORD - 1, False
        for place in range(first, last):
            if labels[place] < 0:
                common, has_pool = common & limits[place * words + word], True
            elif not but_known and labels[place] // CARDS_A_WORD == word:
                common &= ~(1 << labels[place] % CARDS_A_WORD)
        for place in range(first, last):
            if has_pool and (labels[place] < 0 or not but_known):
                limits[place * words + word] = common


def merge(ledger: int, first: int, last: int, but_known: bool) -> int:
    """Give some places one pool, which it returns. `but_known` leaves out the known cards."""
    head, labels, pool = shorts_at(ledger), labels_of(ledger), NO_POOL
    if head[HAS_LIMITS]:
        _keep_common_limits(ledger, first, last, but_known)
    for place in range(first, last):
        if labels[place] < 0 and pool == NO_POOL:
            pool = -labels[place]
        elif labels[place] < 0 and labels[place] != -pool:
            join_pools(ledger, pool, -labels[place])
    for place in range(first, last):
        if labels[place] >= 0 and not but_known:
            if pool == NO_POOL:
                head[LAST_POOL] += 1
                pool = head[LAST_POOL]
            pools_of(ledger)[first_unseen(ledger, labels[place]) - 1] = pool
            labels[place], head[IS_UNTIDY] = -pool, True
    return pool


def merge_zone(ledger: int, zone: int) -> int:
    """Its order no longer matters then, as all of its labels are alike."""
    mixed_of(ledger)[zone] = 0
    return merge(ledger, starts_of(ledger)[zone], starts_of(ledger)[zone + 1], False)


def clear_limits(ledger: int, first: int, last: int) -> None:
    limits, words = limits_of(ledger), shorts_at(ledger)[WORDS]
    for index in range(first * words, last * words):
        limits[index] = 0


def place_at(ledger: int, zone: int, index: int) -> int:
    """The place of the card at an index. Among mixed places that takes a merge."""
    first, mixed = starts_of(ledger)[zone], mixed_of(ledger)[zone]
    if index < mixed:
        merge(ledger, first, first + mixed, False)
        mixed_of(ledger)[zone] = 0
    return int(first + index)


def learn(ledger: int, place: int, card: int) -> None:
    """This card lies in this place."""
    label = labels_of(ledger)[place]
    if label == card:
        return
    copy = copy_in(ledger, card, -label) if label < 0 else -1
    if copy < 0:
        lose_track(ledger)
        return
    pools, first = pools_of(ledger), first_unseen(ledger, card)
    pools[copy] = pools[first]
    pools[first], labels_of(ledger)[place] = NO_POOL, card
    shorts_at(ledger)[IS_UNTIDY] = True
    clear_limits(ledger, place, place + 1)


def _are_alike(ledger: int, first: int, last: int) -> bool:
    """Whether some places all have one label and the same limits, so that none need be merged."""
    head, labels, limits, differences = shorts_at(ledger), labels_of(ledger), limits_of(ledger), 0
    words = head[WORDS] if head[HAS_LIMITS] else 0
    for place in range(first, last - 1):
        differences |= labels[place] ^ labels[place + 1]
    for index in range(first * words, (last - 1) * words):
        differences |= limits[index] ^ limits[index + words]
    return differences == 0


def place_with(ledger: int, zone: int, card: int) -> int:
    """Learn that the zone has a card. Gives a place that is labelled with it, or -1."""
    labels, mixed = labels_of(ledger), mixed_of(ledger)
    first, last = starts_of(ledger)[zone], starts_of(ledger)[zone + 1]
    unknown = -1
    for step in range(last - first):
        # The rules take a zone's lowest copy. Outside, the top ones have just come from zones.
        place = last - 1 - step if zone == OUTSIDE else first + step
        if labels[place] == card:
            if zone != OUTSIDE and (unknown >= 0 or step < mixed[zone]):
                mixed[zone] = max(mixed[zone], step + 1)  # they may have taken a lower one
            return int(place)
        if labels[place] < 0 and (unknown < 0 or zone != OUTSIDE):
            unknown = place
    if unknown < 0:
        lose_track(ledger)
        return -1
    if not _are_alike(ledger, first, last):
        merge(ledger, first, last, True)
    if zone != OUTSIDE:
        mixed[zone] = max(mixed[zone], unknown - first + 1)
    learn(ledger, unknown, card)
    return int(unknown) if shorts_at(ledger)[IS_KEPT] else -1


@inline
def _close_up(numbers: Any, source: int, target: int, width: int) -> None:
    """Of rows of `width` numbers: those after the source, up to the target, step towards it.

    Plain loops over neighbours compile to block moves.
    """
    if source < target:
        for index in range(source * width, target * width):
            numbers[index] = numbers[index + width]
    else:
        for index in range(source * width - 1, target * width - 1, -1):
            numbers[index + width] = numbers[index]


def shift(ledger: int, source: int, target: int) -> None:
    """Move a label and its limits to another place. Those in between close up."""
    head, labels, limits = shorts_at(ledger), labels_of(ledger), limits_of(ledger)
    label, words = labels[source], head[WORDS] if head[HAS_LIMITS] else 0
    _close_up(labels, source, target, 1)
    labels[target] = label
    if label >= 0:  # a known card has no limits to take along
        _close_up(limits, source, target, words)
        for word in range(words):
            limits[target * words + word] = 0
        return
    step = 1 if source < target else -1
    for word in range(words):
        bits = limits[source * words + word]
        for place in range(source, target, step):
            limits[place * words + word] = limits[(place + step) * words + word]
        limits[target * words + word] = bits


def move(ledger: int, zone: int, place: int, to: int) -> None:
    """Take a place out of its zone, and put it on top of another."""
    head, starts, mixed = shorts_at(ledger), starts_of(ledger), mixed_of(ledger)
    if place - starts[zone] < mixed[zone]:
        mixed[zone] -= 1
    if zone == OUTSIDE and place >= starts[OUTSIDE + 1] - head[LOOSE]:
        head[LOOSE] -= 1
    if to == OUTSIDE:
        head[LOOSE] += 1
    shift(ledger, place, starts[to + 1] - 1 if zone <= to else starts[to + 1])
    for between in range(min(zone, to) + 1, max(zone, to) + 1):
        starts[between] += -1 if zone < to else 1


def rule_out(ledger: int, place: int, word: int, cards: int) -> None:
    """`cards` has the bits of one word of limits."""
    head = shorts_at(ledger)
    if word < head[WORDS] and labels_of(ledger)[place] < 0:
        limits_of(ledger)[place * head[WORDS] + word] |= cards
        head[HAS_LIMITS] = True


@inline
def is_unseen(ledger: int, card: int) -> bool:
    """Whether some copy of it is in a pool."""
    first_copies = first_copies_of(ledger)
    last = first_copies[card + 1] - 1
    return bool(last >= first_copies[card] and pools_of(ledger)[last] != NO_POOL)


def _is_tidy_already(ledger: int) -> bool:
    """The usual case, which is quick to tell: one pool, of several cards."""
    head, unseen_cards = shorts_at(ledger), 0
    for card in range(head[KINDS] if head[LAST_POOL] == 1 else 0):
        unseen_cards += is_unseen(ledger, card)
        if unseen_cards > 1:
            return True
    return False


def tidy(ledger: int) -> None:
    """Give equal knowledge equal bytes, so that they tell nothing of how it came about.

    A pool of copies of one card becomes known cards. The others are numbered by their first places.
    """
    head, labels, pools = shorts_at(ledger), labels_of(ledger), pools_of(ledger)
    if _is_tidy_already(ledger):
        head[IS_UNTIDY] = False
        return
    first_copies, unmet, several = first_copies_of(ledger), -1, -2
    only_card = np.full(head[LAST_POOL] + 1, unmet)
    numbers, count = np.zeros(head[LAST_POOL] + 1, np.int64), 0
    for card in range(head[KINDS]):
        for copy in range(first_unseen(ledger, card), first_copies[card + 1]):
            met = only_card[pools[copy]]
            only_card[pools[copy]] = card if met == unmet or met == card else several
    for place in range(head[PLACES]):
        pool = -labels[place]
        if pool > 0 and only_card[pool] >= 0:
            labels[place] = only_card[pool]
            clear_limits(ledger, place, place + 1)
        elif pool > 0:
            if numbers[pool] == NO_POOL:
                count += 1
                numbers[pool] = count
            labels[place] = -numbers[pool]
    for card in range(head[KINDS]):
        first = first_unseen(ledger, card)
        for copy in range(first, first_copies[card + 1]):
            pool, at = numbers[pools[copy]], copy
            while at > first and pools[at - 1] > pool:
                pools[at] = pools[at - 1]
                at -= 1
            pools[at] = pool
    head[LAST_POOL], head[IS_UNTIDY] = count, False
