"""Pom Pom's fields. Sets of cards are bit masks; arrays run by seat."""

from typing import TYPE_CHECKING, TypeAlias

from simulate import kit
from simulate.core.kinds import INT8, INT16, NATURAL, array, natural, pointer
from simulate.core.records import Row, Shared

OVER, TURN, VOTE, CALAMITY, MARKET, OFFER = range(6)
SEATS = 6
MARKETS = 3
PILE_SIZE = 55
MARKET_CARD = -1
RECENT_TURNS = 32
CUTS = (18, 35)  # the first two Market cards lie about this many other cards deep


class Rules(Shared):
    _alias_group = "rules"
    players: int
    cut_jitter: int
    row_size: int
    penalty: int
    refresh: bool
    insurance: bool
    early_end: bool


class PomPom(kit.State):
    rules: Rules = pointer(Rules)
    phase: int = natural()
    legal: int = natural()  # see `actions`
    row: int = natural()
    compost: int = natural()
    pile_size: int = natural()  # Market cards included
    markets_held: int = natural()  # finished ones
    active: int = natural()  # whose turn it is: the proposer, the one who struck, or the revealer
    may_propose: bool
    struck: int = natural()  # the season of the calamity under way
    barred: int  # seasons that the deciding seat has given up selling at this market
    first_offered: int  # the seat that is asked first whether it wants the insurance
    known: Row[int] = array(NATURAL, SEATS)  # taken from the row and still held
    sold: Row[int] = array(NATURAL, SEATS)
    hand_size: Row[int] = array(INT8, SEATS)
    insurance: Row[int] = array(INT8, SEATS)
    insurance_taken: Row[int] = array(INT8, SEATS)
    insurance_used: Row[int] = array(INT8, SEATS)
    sold_seasons: Row[int] = array(INT8, SEATS)
    sold_at: Row[Row[int]] = array(INT8, SEATS, 4)  # by season: market 1 to 3, or 0
    sold_for: Row[Row[int]] = array(INT8, SEATS, 4)
    market_turn: Row[int] = array(INT16, MARKETS)
    recent: Row[int] = array(NATURAL, RECENT_TURNS)  # see `history`
    hands: Row[int] = kit.private(NATURAL, mine="hand")
    pile: Row[int] = kit.hidden(array(INT8, PILE_SIZE))  # the top card is at pile_size - 1
    if TYPE_CHECKING:
        hand: int


# For annotations. The kit makes the real classes: a view has no `hands` and no `pile`.
State: TypeAlias = PomPom
View: TypeAlias = PomPom
