"""Bringing every seat's ledger up to date with the journal of a step.

The journal has the true moves, which a seat may not have seen. So a card or an index is used only
where the flags of its site say that the seat knows it, and otherwise all that it could have been
is merged.
"""

from typing import Any

from simulate.core.addresses import ints_at, longs_at, shorts_at
from simulate.kit.ledgers import journal as log
from simulate.kit.ledgers import ledger as book
from simulate.kit.ledgers import plans
from simulate.kit.ledgers.journal import CARD, EVERYBODY, KIND, OTHER, SITE, VALUE, ZONE
from simulate.kit.ledgers.ledger import OUTSIDE
from simulate.kit.ledgers.outcomes import find_cards_laid_open, still_holds
from simulate.kit.ledgers.sight import look

_CARD_FLAGS = plans.CARD_OF_MOVER | plans.SECRET_CARD


def follow(state: int, plan: int, journal: int, mover: int, players: int) -> None:
    count, deck = ints_at(journal)[log.COUNT], longs_at(plan)[plans.DECK]
    is_whole = count <= ints_at(journal)[log.ROOM]
    if is_whole:
        _read_sites(plan, journal, count)
        find_cards_laid_open(plan, journal)
    for turn in range(players + 1):
        observer = turn if turn < players else EVERYBODY
        ledger = plans.ledger_of(state, plan, observer)
        head = shorts_at(ledger)
        if not is_whole:
            book.lose_track(ledger)
        for index in range(count):
            if not head[book.IS_KEPT]:
                break
            entry = log.entry_at(journal, index)
            if entry[KIND] == log.SECRET_BRANCH:
                _forget(ledger, plan, entry)
            elif entry[log.DECK] == deck:
                _follow_entry(ledger, state, plan, journal, index, observer, observer == mover)
        if head[book.IS_KEPT]:
            _end_step(ledger, plan, journal, observer)
        look(state, plan, observer, players)


def _read_sites(plan: int, journal: int, count: int) -> None:
    """Put each site's flags in its place, and pair each `add` with a later removal of its card."""
    deck = longs_at(plan)[plans.DECK]
    has_branched = False
    for index in range(count):
        entry = log.entry_at(journal, index)
        has_branched |= entry[KIND] == log.SECRET_BRANCH
        if entry[log.DECK] == deck and entry[KIND] <= log.ADD:
            flags = plans.flags_at(plan, entry[SITE])
            entry[SITE] = flags | flags >> plans.IN_SECRET if has_branched else flags
            if flags < 0:
                entry[KIND] = log.LOSE_TRACK
    for index in range(count):
        entry = log.entry_at(journal, index)
        if entry[log.DECK] == deck and entry[KIND] == log.ADD and entry[SITE] & plans.NEW_CARD:
            is_paired = _pair_with_removal(journal, index, count)
            if not is_paired and entry[SITE] & plans.HELD_CARD and entry[SITE] & _CARD_FLAGS:
                entry[KIND] = log.LOSE_TRACK


def _pair_with_removal(journal: int, index: int, count: int) -> bool:
    """`pile.add(card)` and then `hand.remove(card)` is one move, which the removal stands for."""
    add = log.entry_at(journal, index)
    for later in range(index + 1, count if add[VALUE] == log.ANYWHERE else 0):
        entry = log.entry_at(journal, later)
        if entry[log.DECK] != add[log.DECK] or entry[KIND] > log.MIX:
            continue
        if entry[ZONE] == add[OTHER] or entry[OTHER] == add[OTHER]:
            return False
        is_by_name = entry[KIND] == log.MOVE and entry[OTHER] == OUTSIDE
        if is_by_name or (entry[KIND] == log.POP and entry[SITE] & plans.DROPPED):
            is_alike = is_by_name and entry[SITE] & _CARD_FLAGS == add[SITE] & _CARD_FLAGS
            if entry[CARD] != add[CARD] or not (is_alike or add[SITE] & plans.HELD_CARD):
                return False
            entry[OTHER], add[KIND] = add[OTHER], log.NOTHING
            entry[SITE] = (entry[SITE] | add[SITE] & plans.SECRET_CONTEXT) & ~plans.ONE_CARD
            return True
    return False


def _lay_open(ledger: int, state: int, plan: int, entry: Any, count: int) -> None:
    """The cards are known, but not where in their zone they lay."""
    zone, other = entry[ZONE], entry[OTHER]
    arrived = shorts_at(state + plans.zone_row(plan, other)[plans.OFFSET] + 2)
    for _ in range(count):
        card = entry[CARD] if entry[KIND] <= log.POP else arrived[book.size_of_zone(ledger, other)]
        book.mixed_of(ledger)[zone] = book.size_of_zone(ledger, zone)
        place = book.place_with(ledger, zone, card)
        if place < 0:
            return
        book.move(ledger, zone, place, other)


def _stays(journal: int, index: int) -> bool:
    """Whether the card that an entry moves still lies where it went when the step ends."""
    moved = log.entry_at(journal, index)
    for later in range(index + 1, ints_at(journal)[log.COUNT]):
        entry = log.entry_at(journal, later)
        is_swapped = entry[KIND] == log.SWAP and entry[OTHER] == moved[OTHER]
        is_disturbed = entry[KIND] <= log.MIX and entry[ZONE] == moved[OTHER]
        if entry[KIND] == log.SECRET_BRANCH or is_swapped or is_disturbed:
            return False
    return True


def _follow_entry(
    ledger: int, state: int, plan: int, journal: int, index: int, observer: int, is_mover: bool
) -> None:
    entry = log.entry_at(journal, index)
    kind, zone, other, flags = entry[KIND], entry[ZONE], entry[OTHER], entry[SITE]
    if kind > log.SWAP and kind != log.ADD:
        _follow_in_place(ledger, entry, observer)
        return
    is_open = not flags & plans.SECRET_CONTEXT or bool(flags & plans.ONE_CARD)
    knows_card = not flags & (plans.SECRET_CARD if is_mover else _CARD_FLAGS)
    if is_open and not knows_card and plans.sees(plan, observer, other):
        knows_card = _stays(journal, index)
    unknown_index = plans.SECRET_INDEX | (0 if is_mover else plans.INDEX_OF_MOVER)
    knows_index = is_open and not flags & unknown_index
    size = book.size_of_zone(ledger, zone)
    count = entry[VALUE] if kind == log.DEAL else size if kind in (log.MOVE_ALL, log.SWAP) else 1
    if count > size or (kind == log.POP and entry[VALUE] >= size):
        book.lose_track(ledger)
        return
    is_unsure = not (is_open and (knows_index if kind == log.POP else knows_card))
    is_laid_open = is_unsure and bool(flags & plans.LAID_OPEN)
    if not (is_open or is_laid_open) and kind != log.ADD and count > 0:
        book.merge_zone(ledger, zone)
    if is_laid_open:
        _lay_open(ledger, state, plan, entry, count)
    elif kind == log.SWAP:
        _swap(ledger, zone, other)
    elif kind == log.MOVE_ALL:
        _move_all(ledger, zone, other)
    elif kind == log.DEAL:
        for dealt in range(count):
            book.move(
                ledger, zone, book.place_at(ledger, zone, size - 1 - dealt * (zone != other)), other
            )
    else:
        place = _chosen_place(ledger, entry, is_open and knows_card, knows_index)
        if place < 0:
            return
        if is_open and flags & plans.NAMED:
            book.learn(ledger, place, entry[CARD])
        book.move(ledger, zone, place, other)
    if not is_open and count > 0 and other != OUTSIDE and shorts_at(ledger)[book.IS_KEPT]:
        _arrive_in_secret(ledger, other, count, plans.sees(plan, EVERYBODY, other))
    if kind == log.ADD and entry[VALUE] != log.ANYWHERE:
        _sink(ledger, other, entry[VALUE], knows_index)


def _chosen_place(ledger: int, entry: Any, knows_card: bool, knows_index: bool) -> int:
    """The place of the one card that is taken. If it is not known, it may be any."""
    zone, top = entry[ZONE], book.starts_of(ledger)[entry[ZONE] + 1] - 1
    if entry[KIND] == log.POP and knows_index:
        return book.place_at(ledger, zone, entry[VALUE])
    if (
        entry[KIND] == log.ADD
        and shorts_at(ledger)[book.LOOSE]
        and not entry[SITE] & plans.NEW_CARD
    ):
        return _loose_place(ledger, entry[CARD], knows_card)
    if entry[KIND] != log.POP and knows_card:
        return book.place_with(ledger, zone, entry[CARD])
    book.merge_zone(ledger, zone)
    return int(top)


def _loose_place(ledger: int, card: int, knows_card: bool) -> int:
    """Of a card that the rules have taken out of a zone in this step, and now put into one."""
    end = book.starts_of(ledger)[OUTSIDE + 1]
    first = end - shorts_at(ledger)[book.LOOSE]
    for place in range(first, end if knows_card else first):
        if book.labels_of(ledger)[place] == card:
            return int(place)
    if end - first > 1:
        book.merge(ledger, first, end, False)
    if knows_card:
        book.learn(ledger, end - 1, card)
    return int(end - 1) if shorts_at(ledger)[book.IS_KEPT] else -1


def _move_all(ledger: int, zone: int, to: int) -> None:
    mixed = book.mixed_of(ledger)
    if zone != to:
        if mixed[zone]:
            mixed[to] = book.size_of_zone(ledger, to) + mixed[zone]
        for _ in range(book.size_of_zone(ledger, zone)):
            book.move(ledger, zone, book.starts_of(ledger)[zone], to)


def _swap(ledger: int, zone: int, other: int) -> None:
    mixed, theirs = book.mixed_of(ledger), book.size_of_zone(ledger, other)
    swapped = mixed[other], mixed[zone]
    if zone != other:
        _move_all(ledger, zone, other)
        for _ in range(theirs):
            book.move(ledger, other, book.starts_of(ledger)[other], zone)
        mixed[zone], mixed[other] = swapped


def _arrive_in_secret(ledger: int, zone: int, count: int, is_public: bool) -> None:
    """Cards that secret branches bring to a zone may have come in any order. Those that they bring
    into concealment may also have gone to each other's zones.
    """
    head, end, arrivals = (
        shorts_at(ledger),
        book.starts_of(ledger)[zone + 1],
        book.arrivals_of(ledger),
    )
    size = book.size_of_zone(ledger, zone)
    arrivals[zone] = min(arrivals[zone] + count, size)
    book.place_at(ledger, zone, size - arrivals[zone])
    pool = book.merge(ledger, end - arrivals[zone], end, False)
    if is_public:
        return
    book.clear_limits(ledger, end - arrivals[zone], end)
    if head[book.SECRET_POOL] == book.NO_POOL:
        head[book.SECRET_POOL] = pool
    elif head[book.SECRET_POOL] != pool:
        book.join_pools(ledger, head[book.SECRET_POOL], pool)


def _sink(ledger: int, zone: int, index: int, knows_index: bool) -> None:
    """The top card goes in at an index."""
    if knows_index:
        book.shift(ledger, book.starts_of(ledger)[zone + 1] - 1, book.place_at(ledger, zone, index))
    else:
        book.mixed_of(ledger)[zone] = book.size_of_zone(ledger, zone)


def _follow_in_place(ledger: int, entry: Any, observer: int) -> None:
    kind, zone, index = entry[KIND], entry[ZONE], entry[VALUE]
    size = book.size_of_zone(ledger, zone)
    if kind == log.LOSE_TRACK or (kind != log.NOTHING and index >= size):
        book.lose_track(ledger)
    elif kind == log.MIX:
        book.mixed_of(ledger)[zone] = size
    elif kind == log.SHOW and entry[OTHER] in (observer, EVERYBODY):
        if index == log.ANYWHERE:
            book.place_with(ledger, zone, entry[CARD])
        else:
            book.learn(ledger, book.place_at(ledger, zone, index), entry[CARD])
    elif kind == log.RULE_OUT:
        first = book.starts_of(ledger)[zone]
        if index != log.ANYWHERE:
            first, size = book.place_at(ledger, zone, index), 1
        for place in range(first, first + size):
            book.rule_out(ledger, place, entry[OTHER], entry[CARD])


def _forget(ledger: int, plan: int, entry: Any) -> None:
    """All that a secret branch could change unseen, whether it does so this time or not."""
    starts, group, pool = book.starts_of(ledger), plans.ONLY_ITS_ORDER, book.NO_POOL
    for index in range(longs_at(plan)[plans.ROWS]):
        row = plans.branch_row(plan, index)
        zone = row[plans.ZONE]
        if not plans.is_row_of(row, entry[SITE], entry[VALUE]) or row[plans.GROUP] == plans.TOLD_OF:
            continue
        if zone == plans.NO_ZONE:
            book.lose_track(ledger)
            return
        if row[plans.GROUP] == plans.ONLY_ITS_ORDER:
            book.mixed_of(ledger)[zone] = book.size_of_zone(ledger, zone)
            continue
        if row[plans.GROUP] != group:
            group, pool = row[plans.GROUP], book.NO_POOL
        own = book.merge_zone(ledger, zone)
        book.clear_limits(ledger, starts[zone], starts[zone + 1])
        if pool == book.NO_POOL:
            pool = own
        elif own != book.NO_POOL and own != pool:
            book.join_pools(ledger, pool, own)


def _end_step(ledger: int, plan: int, journal: int, observer: int) -> None:
    """Cards may have come into a secret branch's zones since it began, so forget once more.
    What the rules have shown since then is learned again.
    """
    has_branched = False
    for index in range(ints_at(journal)[log.COUNT]):
        if log.entry_at(journal, index)[KIND] == log.SECRET_BRANCH:
            _forget(ledger, plan, log.entry_at(journal, index))
            has_branched = True
    for index in range(ints_at(journal)[log.COUNT] if has_branched else 0):
        if shorts_at(ledger)[book.IS_KEPT] and still_holds(plan, journal, index):
            _follow_in_place(ledger, log.entry_at(journal, index), observer)
    head, arrivals = shorts_at(ledger), book.arrivals_of(ledger)
    head[book.LOOSE], head[book.SECRET_POOL], mixed = 0, book.NO_POOL, book.mixed_of(ledger)
    for zone in range(head[book.ZONES]):
        arrivals[zone], mixed[zone] = 0, mixed[zone] if mixed[zone] > 1 else 0
