"""What a seat knows, and the whole game. Sets of cards are bit masks; rows run by seat."""

from simulate.core.game import MAX_SEATS
from simulate.core.kinds import INT8, INT64, array, pointer
from simulate.core.position import Position
from simulate.core.records import Row, Shared

TURN, VOTE, CALAMITY, MARKET, OFFER = 1, 2, 3, 4, 5
MARKETS = 3
PILE_SIZE = 55
MARKET_CARD = -1
CUTS = (18, 35)  # the first two Market cards lie about this many other cards deep


class Rules(Shared):
    players: int
    cut_jitter: int
    row_size: int
    penalty: int
    refresh: bool
    insurance: bool
    early_end: bool


class View(Position):
    phase: int
    rules: Rules = pointer(Rules)
    legal: int  # see `actions`
    hand: int
    row: int
    compost: int
    pile_size: int  # Market cards included
    markets_held: int  # finished ones
    active: int  # whose turn it is: the proposer, the one who struck, or the revealer
    struck: int  # the season of the calamity under way
    barred: int  # seasons that `whatif` keeps this seat from selling at this market
    known: Row[int] = array(INT64, MAX_SEATS)  # taken from the row and still held
    sold: Row[int] = array(INT64, MAX_SEATS)
    hand_size: Row[int] = array(INT8, MAX_SEATS)
    insurance: Row[int] = array(INT8, MAX_SEATS)
    insurance_taken: Row[int] = array(INT8, MAX_SEATS)
    insurance_used: Row[int] = array(INT8, MAX_SEATS)
    sold_seasons: Row[int] = array(INT8, MAX_SEATS)
    sold_at: Row[Row[int]] = array(INT8, MAX_SEATS, 4)  # by season: market 1 to 3, or 0
    sold_for: Row[Row[int]] = array(INT8, MAX_SEATS, 4)
    market_turn: Row[int] = array(INT8, MARKETS)


class State(View):
    hands: Row[int] = array(INT64, MAX_SEATS)
    pile: Row[int] = array(INT8, PILE_SIZE)  # the top card is at pile_size - 1
