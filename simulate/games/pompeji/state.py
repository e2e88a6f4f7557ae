"""The board and options as kernels read them, and the game's fields."""

from typing import TYPE_CHECKING, TypeAlias

from simulate import kit
from simulate.core.kinds import INT8, INT16, WIDE, array, natural, pointer, wide
from simulate.core.records import Row, Shared
from simulate.games.pompeji.grid import SQUARES

OVER, CARD, PLACE, RELATIVE, OMEN, VICTIM, SIDE, LAVA, FROM, TO = range(10)
TO_OMEN, BURIED, CUT_OFF, LEFT_BEHIND = range(4)  # how a piece is lost

SEATS = 4
HAND = 4
SET_ASIDE = 28  # cards that make the hands, the top of the deck and the unused piles
TOP_CARDS = 8
MAX_BUILDING = 24  # buildings, and so cards, are numbered from 1; 0 is no card
MAX_CARDS = 120
MAX_OMENS = 12
MAX_PIECES = 60
MAX_SYMBOLS = 8
MAX_DUAL_TILES = 8  # tile kinds are the symbols, and after MAX_SYMBOLS the dual tiles
MAX_TILES = 100
MAX_GATES = 12
TILE_KINDS = MAX_SYMBOLS + MAX_DUAL_TILES
NO_CARD, OMEN_CARD, AD79, ERUPTION = 0, -1, -2, -3
FAR = 127  # the distance of a square that has no way to a gate


class Rules(Shared):
    _alias_group = "rules"
    players: int
    pieces: int
    eruption_window: int
    omens: int
    opening_tiles: int
    must_place: bool
    wild_cards: bool
    relatives_after_ad79: bool
    relatives_by_part: bool
    relatives_spread: bool
    first_tile_on_vent: bool
    double_move: bool
    one_bend: bool
    card_count: int
    tile_count: int
    city: int = wide()  # every square that a piece can stand on
    gates: int = wide()
    connected: int = wide()  # the squares of the city that have a path to a gate
    spaces: int = wide()  # the squares of all buildings, neutral ones too
    # By building number:
    home: Row[int] = array(WIDE, MAX_BUILDING + 1)
    kin: Row[int] = array(WIDE, MAX_BUILDING + 1)  # where its relatives may go
    cards: Row[int] = array(INT8, MAX_BUILDING + 1)
    # By square:
    building: Row[int] = array(WIDE, SQUARES)
    part: Row[int] = array(WIDE, SQUARES)
    capacity: Row[int] = array(INT8, SQUARES)
    distance: Row[int] = array(INT8, SQUARES)  # steps to the nearest gate before any lava
    gate_number: Row[int] = array(INT8, SQUARES)
    # By symbol, or by kind of tile:
    vent: Row[int] = array(WIDE, MAX_SYMBOLS)
    sides: Row[int] = array(INT16, TILE_KINDS)  # a set of symbols
    tiles: Row[int] = array(INT8, TILE_KINDS)


class Pompeji(kit.State):
    phase: int = natural()
    rules: Rules = pointer(Rules)
    legal: int = wide()  # see `actions`
    room: int = wide()  # squares with a free space
    open: int = wide()  # squares that a piece can walk on
    safe: int = wide()  # those with a path to an open gate
    barred: int = wide()  # closed to this turn's further relatives, or to its second move
    occupied: Row[int] = array(WIDE, SEATS)
    lava: Row[int] = array(WIDE, MAX_SYMBOLS)
    eruption_turn: int  # 0 before the eruption
    deck_size: int
    omens_drawn: int
    card: int  # the card just played
    relatives_left: int
    square: int  # the one picked for an Omen, or that a piece is leaving
    tiles_left: int
    tile: int  # the kind in hand
    symbol: int  # its side to be laid
    moves_made: int
    ad79_drawn: bool
    played: Row[int] = array(INT8, MAX_BUILDING + 1)
    bag: Row[int] = array(INT8, TILE_KINDS)
    supply: Row[int] = array(INT8, SEATS)
    placed: Row[int] = array(INT8, SEATS)
    relatives: Row[int] = array(INT8, SEATS)
    in_city: Row[int] = array(INT8, SEATS)
    saved: Row[int] = array(INT8, SEATS)
    lost: Row[Row[int]] = array(INT8, SEATS, 4)  # by cause
    pieces: Row[Row[int]] = array(INT8, SEATS, SQUARES)
    crowd: Row[int] = array(INT16, SQUARES)
    # Building numbers, with NO_CARD for the one just played.
    hands: Row[Row[int]] = kit.private(array(INT8, HAND), mine="hand")
    # The top card is at deck_size - 1, and the next tile at tiles_left - 1.
    deck: Row[int] = kit.hidden(array(INT8, MAX_CARDS + MAX_OMENS + 2))
    bag_order: Row[int] = kit.hidden(array(INT8, MAX_TILES + MAX_DUAL_TILES))
    if TYPE_CHECKING:
        hand: Row[int]


# For annotations. The kit makes the real classes: a view has no `hands`, `deck` or `bag_order`.
State: TypeAlias = Pompeji
View: TypeAlias = Pompeji
