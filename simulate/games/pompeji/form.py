"""Pompeji's positions, as a player at the table would type them."""

from collections import Counter
from functools import reduce
from operator import or_
from typing import Any

from simulate.core.bits import count, each
from simulate.core.game import Setup
from simulate.games.pompeji import soundness, state
from simulate.games.pompeji.grid import SQUARES, connected, mask, square_name, square_names
from simulate.games.pompeji.notation import CAUSES, PHASES, tile_name
from simulate.games.pompeji.state import CARD, FROM, LAVA, MAX_SYMBOLS, OMEN, SIDE, VICTIM, View
from simulate.kit.positions import values
from simulate.kit.positions.forms import Draft, Entry, Form, refuse, required
from simulate.kit.positions.values import Each, Members, Named, Tally, Vocabulary, Whole, by_seat

_MOST_TURNS = 400


def _is_settling(view: View) -> bool:
    return view.phase < SIDE


def _is_fleeing(view: View) -> bool:
    return view.phase >= SIDE


def _holds_tile(view: View) -> bool:
    return view.phase in (SIDE, LAVA)


def _needed(name: str, value: values.Value, why: str, *phases: int) -> Entry:
    """An entry that only these phases have, and cannot do without."""
    missing = required(name, why)
    return Entry(
        name,
        value,
        lambda draft: missing(draft) if draft.view.phase in phases else 0,
        matters=lambda view: view.phase in phases,
    )


def _phase(draft: Draft) -> int:
    if "tile" in draft.typed:
        return LAVA if draft.view.tile < MAX_SYMBOLS or "symbol" in draft.typed else SIDE
    return FROM if any(draft["lava"]) or any(draft["saved"]) else CARD


def _symbol(draft: Draft) -> int:
    if draft.view.phase == LAVA and draft.view.tile >= MAX_SYMBOLS:
        refuse("symbol", "it is missing. Name the side of the tile that is to be laid.")
    return int(draft.view.tile) if draft.view.phase == LAVA else 0


def _bag(draft: Draft) -> list[int]:
    view = draft.view
    left = list(view.rules.tiles)
    if any(left[MAX_SYMBOLS:]) and any(draft["lava"]):
        refuse("bag", "it is missing, and the board does not show which tiles had two sides.")
    for symbol, laid in enumerate(draft["lava"]):
        left[symbol] -= count(laid)
    left[view.tile] -= _holds_tile(view)
    return [max(tiles, 0) for tiles in left]


def _tiles_drawn(draft: Draft) -> int:
    return int(draft.view.rules.tile_count - sum(draft["bag"]))


def _turn(draft: Draft) -> int:
    """After the eruption the table no longer shows it, and any turn of the right seat will do."""
    view, rules = draft.view, draft.view.rules
    if _is_settling(view):
        return int(sum(draft["played"]) + (view.phase == CARD))
    if view.eruption_turn:
        return int(view.eruption_turn + _tiles_drawn(draft))
    usual = rules.card_count - state.SET_ASIDE + state.TOP_CARDS - rules.eruption_window // 2
    turn = usual + _tiles_drawn(draft)
    return int(turn + (view.seat + 1 - turn) % draft.setup.players)


def _eruption_turn(draft: Draft) -> int:
    return 0 if _is_settling(draft.view) else max(int(draft.view.turn) - _tiles_drawn(draft), 1)


def _cards_left(draft: Draft) -> int:
    """In the deck, if no Omen had come."""
    view, rules = draft.view, draft.view.rules
    at_first = state.TOP_CARDS + 2 + rules.card_count - state.SET_ASIDE + rules.omens
    return int(at_first - (view.turn - 1) - _is_ad79_due(view))


def _is_ad79_due(view: View) -> bool:
    draws = view.turn - 1 + (view.phase in (OMEN, VICTIM))
    return _is_fleeing(view) or draws > state.TOP_CARDS


def _omens_drawn(draft: Draft) -> int:
    if "deck_size" in draft.typed:
        return max(_cards_left(draft) - int(draft.view.deck_size), 0)
    struck = sum(lost[state.TO_OMEN] for lost in draft["lost"])
    return int(struck + (draft.view.phase in (OMEN, VICTIM)))


def _deck_size(draft: Draft) -> int:
    return (
        max(_cards_left(draft) - int(draft.view.omens_drawn), 0) if _is_settling(draft.view) else 0
    )


def _in_city(draft: Draft) -> list[int]:
    return [sum(pieces) for pieces in draft["pieces"]]


def _supply(draft: Draft) -> list[int]:
    whole = draft.view.rules.pieces if _is_settling(draft.view) else 0
    return [max(whole - used, 0) for used in soundness.pieces_used(draft)]


def _placed(draft: Draft) -> list[int]:
    pairs = zip(soundness.pieces_used(draft), draft["relatives"], strict=True)
    return [min(max(used - relatives, 0), state.MAX_PIECES) for used, relatives in pairs]


class _Losses(Each):
    """By cause. One number alone is taken for Omens, as only the sum counts in the end."""

    def parsed(self, typed: Any, current: Any) -> list[int]:
        return super().parsed({CAUSES[0]: typed} if isinstance(typed, int) else typed, current)


class PompejiForm(Form):
    def __init__(self, setup: Setup) -> None:
        board, players = setup.layout, setup.players
        on_board = each(mask(square_names(board["columns"], board["rows"])))
        squares = Vocabulary("square", {number: square_name(number) for number in on_board})
        symbols = Vocabulary("symbol", list(board["vents"]))
        kinds = [kind for kind in range(state.TILE_KINDS) if setup.rules.sides[kind]]
        self._buildings = Vocabulary("building", {int(n): str(int(n)) for n in board["buildings"]})
        self._tiles = Vocabulary("tile", {kind: tile_name(board, kind) for kind in kinds})
        self.cards = self._buildings, self._tiles
        phases = Vocabulary("phase", dict(list(enumerate(PHASES))[CARD:]))
        some, turns = Whole(0, state.MAX_PIECES), Whole(0, _MOST_TURNS)
        counts, losses = by_seat(some, players), _Losses(some, Vocabulary("cause", CAUSES), True)
        card, relatives = Named(self._buildings), Whole(0, 4 * state.MAX_PIECES)
        before: dict[str, Any] = {"matters": _is_settling}
        after: dict[str, Any] = {"matters": _is_fleeing}
        self.entries = [
            Entry("phase", Named(phases), _phase, always=True),
            Entry(
                "hand",
                values.Listing(self._buildings, state.HAND, state.NO_CARD),
                always=True,
                **before,
            ),
            Entry("pieces", by_seat(Tally(squares, most=state.MAX_PIECES), players), always=True),
            Entry("played", Tally(self._buildings, most=state.MAX_CARDS), always=True, **before),
            Entry("lava", Each(Members(squares), symbols, as_table=True), always=True, **after),
            Entry("saved", counts, always=True, **after),
            Entry("lost", by_seat(losses, players)),
            _needed("card", card, "Name the card just played.", state.PLACE, state.RELATIVE),
            _needed("relatives_left", relatives, "Say how many may still come.", state.RELATIVE),
            _needed("square", Named(squares), "Name the one picked.", VICTIM, state.TO),
            _needed("tile", Named(self._tiles), "Name the one drawn.", SIDE, LAVA),
            Entry("symbol", Named(symbols), _symbol, matters=lambda view: view.phase == LAVA),
            Entry("moves_made", Whole(0, 1), **after),
            Entry("barred", Members(squares)),
            Entry(
                "bag",
                Tally(self._tiles, as_table=True, most=state.MAX_TILES + state.MAX_DUAL_TILES),
                _bag,
            ),
            Entry("tiles_left", Whole(0, 127), lambda draft: sum(draft["bag"])),
            Entry("turn", turns, _turn, always=True, follows="played"),
            Entry(
                "seat",
                Whole(0, players - 1),
                lambda draft: (draft.view.turn - 1) % players,
                always=True,
                follows="turn, which follows from played,",
            ),
            Entry("eruption_turn", turns, _eruption_turn, follows="turn and lava"),
            Entry(
                "ad79_drawn",
                values.Flag(),
                lambda draft: _is_ad79_due(draft.view),
                follows="played",
                **before,
            ),
            Entry("omens_drawn", Whole(0, state.MAX_OMENS), _omens_drawn, always=True, **before),
            Entry("deck_size", turns, _deck_size, follows="played and omens_drawn", **before),
            Entry("in_city", counts, _in_city),
            Entry("supply", counts, _supply, follows="pieces and lost"),
            Entry("relatives", counts),
            Entry("placed", counts, _placed),
        ]

    def inspect(self, draft: Draft) -> None:
        if "phase" not in draft.typed:
            draft["phase"] = _phase(draft)
        view = draft.view
        if _is_fleeing(view) and "turn" in draft.typed and "eruption_turn" not in draft.typed:
            draft["bag"] = draft["bag"] if "bag" in draft.typed else _bag(draft)
            draft["eruption_turn"] = _eruption_turn(draft)
        for name in ("hand", "played") if _is_fleeing(view) else ():
            draft[name] = [0] * len(draft[name])  # the cards have left the game
        self._lay_out(draft)
        soundness.require_board(draft)

    def _lay_out(self, draft: Draft) -> None:
        view, rules, pieces = draft.view, draft.view.rules, draft["pieces"]
        for seat, own in enumerate(pieces):
            view.occupied[seat] = sum(1 << square for square in range(SQUARES) if own[square])
        for square, here in enumerate(zip(*pieces, strict=True)):
            view.crowd[square] = sum(here)
        spaces = each(rules.spaces)
        view.room = sum(1 << at for at in spaces if view.crowd[at] < rules.capacity[at])
        view.open = rules.city & ~reduce(or_, draft["lava"])
        view.safe = connected(rules.gates, view.open)

    def complete(self, draft: Draft) -> None:
        draft.require("in_city", _in_city(draft), "pieces")
        draft.require("tiles_left", sum(draft["bag"]), "bag")
        if _is_settling(draft.view):
            soundness.require_cards(draft)
        soundness.require_tiles(draft)
        soundness.require_phase(draft)
        if draft.is_strict:
            soundness.require_past(draft)

    def in_sight(self, view: View) -> Counter[str]:
        seen = Counter({name: view.played[n] for n, name in self._buildings.names.items()})
        seen.update(self._buildings.names[card] for card in view.hand if card != state.NO_CARD)
        drawn = {name: view.rules.tiles[k] - view.bag[k] for k, name in self._tiles.names.items()}
        return seen + Counter(drawn)
