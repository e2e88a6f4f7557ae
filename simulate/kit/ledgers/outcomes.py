"""What can be seen once a step is over, though secrets have had a hand in it."""

from typing import Any

from simulate.core.addresses import ints_at, longs_at
from simulate.kit.ledgers import journal as log
from simulate.kit.ledgers import plans
from simulate.kit.ledgers.journal import DECK, EVERYBODY, KIND, OTHER, SITE, VALUE, ZONE
from simulate.kit.ledgers.ledger import OUTSIDE

_UNSEEN_CHOICE = (
    plans.SECRET_CONTEXT
    | plans.CARD_OF_MOVER
    | plans.SECRET_CARD
    | plans.INDEX_OF_MOVER
    | plans.SECRET_INDEX
)


def find_cards_laid_open(plan: int, journal: int) -> None:
    """A secret may pick which cards leave a concealed zone, as for a meld. If they end the step
    face up, everybody sees which they were. Their entries get the flag LAID_OPEN.
    """
    count, source, has_several = ints_at(journal)[log.COUNT], OUTSIDE, False
    for index in range(count):
        entry = log.entry_at(journal, index)
        if not _takes_unseen(plan, entry):
            continue
        if _ends_face_up(plan, journal, index):
            entry[SITE] |= plans.LAID_OPEN
        is_shown = entry[SITE] & plans.LAID_OPEN or plans.sees(plan, EVERYBODY, entry[OTHER])
        if is_shown and entry[SITE] & plans.SECRET_CONTEXT:
            has_several |= source not in (OUTSIDE, entry[ZONE])
            source = entry[ZONE]
    # If secret branches lay cards open from two zones, nobody can tell which came from which.
    for index in range(count if has_several else 0):
        entry = log.entry_at(journal, index)
        if _takes_unseen(plan, entry) and entry[SITE] & plans.SECRET_CONTEXT:
            entry[SITE] &= ~plans.LAID_OPEN


def _takes_unseen(plan: int, entry: Any) -> bool:
    return bool(
        entry[DECK] == longs_at(plan)[plans.DECK]
        and entry[KIND] <= log.MOVE_ALL
        and entry[SITE] & _UNSEEN_CHOICE
        and not plans.sees(plan, EVERYBODY, entry[ZONE])
    )


def _ends_face_up(plan: int, journal: int, index: int) -> bool:
    """Of the cards that an entry takes. Those that are out of all zones together may be mistaken
    for each other, so they must all be taken alike, and all end face up.
    """
    taken = log.entry_at(journal, index)
    if taken[OTHER] != OUTSIDE:
        return _stays_face_up(plan, journal, index)
    loose, are_seen = 0, True
    for other in range(ints_at(journal)[log.COUNT]):
        entry = log.entry_at(journal, other)
        if entry[DECK] != taken[DECK]:
            continue
        if entry[KIND] <= log.POP and entry[OTHER] == OUTSIDE:
            is_alike = entry[ZONE] == taken[ZONE] and bool(entry[SITE] & _UNSEEN_CHOICE)
            loose, are_seen = loose + 1, is_alike and (are_seen or loose == 0)
        elif entry[KIND] == log.ADD and loose:
            loose -= 1
            is_other_way = (entry[SITE] ^ taken[SITE]) & plans.SECRET_CONTEXT
            are_seen &= not (entry[SITE] & plans.NEW_CARD or is_other_way)
            are_seen = are_seen and _stays_face_up(plan, journal, other)
            if other > index and loose == 0:
                return are_seen
    return False


def _stays_face_up(plan: int, journal: int, index: int) -> bool:
    """Whether an entry brings cards to a public zone, where they lie still until the step ends."""
    zone = log.entry_at(journal, index)[OTHER]
    if not plans.sees(plan, EVERYBODY, zone):
        return False
    for other in range(ints_at(journal)[log.COUNT]):
        entry = log.entry_at(journal, other)
        if entry[KIND] == log.SECRET_BRANCH and _may_change(plan, entry, zone):
            return False
        is_on_top = entry[KIND] <= log.MOVE_ALL or (
            entry[KIND] == log.ADD and entry[VALUE] == log.ANYWHERE
        )
        is_added_to = is_on_top and entry[ZONE] != zone
        if other > index and _changes(plan, entry, zone) and not is_added_to:
            return False
    return True


def still_holds(plan: int, journal: int, index: int) -> bool:
    """Whether an entry shows or rules out cards, and all can tell that none has moved since."""
    told = log.entry_at(journal, index)
    if told[DECK] != longs_at(plan)[plans.DECK] or told[KIND] not in (log.SHOW, log.RULE_OUT):
        return False
    for other in range(ints_at(journal)[log.COUNT]):
        entry = log.entry_at(journal, other)
        if entry[KIND] != log.SECRET_BRANCH:
            if other > index and _changes(plan, entry, told[ZONE]):
                return False
        elif _has_row(plan, entry, told[ZONE], True) or (
            other > index and _may_change(plan, entry, told[ZONE])
        ):
            return False
    return True


def _changes(plan: int, entry: Any, zone: int) -> bool:
    is_move = entry[DECK] == longs_at(plan)[plans.DECK] and entry[KIND] <= log.MIX
    return bool(is_move and zone in (entry[ZONE], entry[OTHER]))


def _may_change(plan: int, branch: Any, zone: int) -> bool:
    return _has_row(plan, branch, zone, False)


def _has_row(plan: int, branch: Any, zone: int, is_told_of: bool) -> bool:
    for index in range(longs_at(plan)[plans.ROWS]):
        row = plans.branch_row(plan, index)
        is_of_sort = (row[plans.GROUP] == plans.TOLD_OF) == is_told_of
        if (
            row[plans.ZONE] == zone
            and is_of_sort
            and plans.is_row_of(row, branch[SITE], branch[VALUE])
        ):
            return True
    return False
