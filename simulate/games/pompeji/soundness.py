"""What cannot occur in a position of Pompeji. The compiled rules rely on most of it."""

from simulate.core.bits import count, each, lowest
from simulate.games.pompeji import state
from simulate.games.pompeji.grid import around, connected, square_name
from simulate.games.pompeji.legality import inhabited
from simulate.games.pompeji.notation import tile_name
from simulate.games.pompeji.state import CARD, HAND, LAVA, OMEN, SIDE, VICTIM
from simulate.kit.positions.forms import Draft, refuse


def _first(squares: int) -> str:
    return square_name(lowest(squares))


def pieces_used(draft: Draft) -> list[int]:
    parts = zip(draft["pieces"], draft["lost"], draft["saved"], strict=True)
    return [sum(pieces) + sum(lost) + saved for pieces, lost, saved in parts]


def require_board(draft: Draft) -> None:
    view, rules = draft.view, draft.view.rules
    if view.phase < SIDE:
        _require_settled(draft)
    else:
        _require_lava(draft)
    if stray := inhabited(view) & ~view.open:
        refuse("pieces", f"{_first(stray)} is under lava, a vent, or outside the city.")
    if any(draft["lava"]) and (stray := inhabited(view) & ~view.safe):
        refuse("pieces", f"{_first(stray)} has no way to a gate, so a piece there is lost.")
    most = rules.pieces if draft.is_strict else 2 * state.MAX_PIECES
    for seat, used in enumerate(pieces_used(draft)):
        if used > most:
            refuse("pieces", f"with saved and lost, seat {seat} has {used}. It began with {most}.")


def _require_settled(draft: Draft) -> None:
    view = draft.view
    for name in ("lava", "saved"):
        if any(draft[name]):
            refuse(name, f"there is none before the eruption, in the phase {draft.shown('phase')}.")
    for square in each(inhabited(view)) if draft.is_strict else ():
        if view.crowd[square] > view.rules.capacity[square]:
            refuse(
                "pieces",
                f"{square_name(square)} holds {view.crowd[square]}, but has room for "
                f"{view.rules.capacity[square]}.",
            )


def _require_lava(draft: Draft) -> None:
    rules, covered = draft.view.rules, 0
    for symbol, laid in enumerate(draft["lava"]):
        name, vent = tile_name(draft.setup.layout, symbol), rules.vent[symbol]
        if twice := laid & covered:
            refuse("lava", f"{_first(twice)} has two tiles.")
        if stray := laid & ~(rules.city | (vent if rules.first_tile_on_vent else 0)):
            refuse("lava", f"no {name} tile can lie on {_first(stray)}.")
        source = vent if rules.first_tile_on_vent else around(vent)
        if draft.is_strict and (stray := laid & ~connected(source, laid)):
            refuse("lava", f"the {name} tile on {_first(stray)} is not joined to its vent.")
        covered |= laid


def require_cards(draft: Draft) -> None:
    """Before the eruption."""
    view, rules = draft.view, draft.view.rules
    hand = [card for card in draft["hand"] if card != state.NO_CARD]
    needed = HAND - (view.phase != CARD and draft.owner == view.seat)
    if len(hand) != needed:
        refuse("hand", f"it has {len(hand)} cards, and in this phase needs {needed}.")
    for card, played in enumerate(draft["played"]):
        if played + hand.count(card) > rules.cards[card]:
            refuse(
                "played" if played else "hand",
                f"hand and played have card {card} {played + hand.count(card)} times, but the "
                f"game has {rules.cards[card]}.",
            )
    if any(pieces_used(draft)) and not any(draft["played"]) and draft.is_strict:
        refuse("played", "it is missing. Name the cards that have been played, as in [4, 4, 10].")
    if view.phase in (state.PLACE, state.RELATIVE) and not view.played[view.card]:
        refuse("played", f"it must include the card just played, {view.card}.")
    _require_deck(draft, unseen=rules.card_count - sum(draft["played"]) - len(hand))


def _require_deck(draft: Draft, unseen: int) -> None:
    view, rules = draft.view, draft.view.rules
    struck = sum(lost[state.TO_OMEN] for lost in draft["lost"]) + (view.phase in (OMEN, VICTIM))
    most = rules.omens if view.ad79_drawn else 0
    if not (struck if draft.is_strict else 0) <= view.omens_drawn <= most:
        refuse(
            "omens_drawn",
            f"it is {view.omens_drawn}, but by lost and phase at least {struck} have come, and by "
            f"played at most {most}.",
        )
    buildings = view.deck_size - 1 - (rules.omens - view.omens_drawn) - (not view.ad79_drawn)
    if not 0 <= buildings <= unseen - HAND * (draft.setup.players - 1):
        refuse("played", "with deck_size, the cards do not add up.")


def require_tiles(draft: Draft) -> None:
    view, rules = draft.view, draft.view.rules
    in_hand = view.phase in (SIDE, LAVA)
    for kind, left in enumerate(draft["bag"]):
        if left + (in_hand and view.tile == kind) > rules.tiles[kind]:
            name = tile_name(draft.setup.layout, kind)
            refuse("bag", f"the game has only {rules.tiles[kind]} {name} tiles.")
    drawn = [rules.tiles[kind] - left for kind, left in enumerate(draft["bag"])]
    drawn[view.tile] -= in_hand
    for symbol, laid in enumerate(draft["lava"]):
        fitting = sum(n for kind, n in enumerate(drawn) if rules.sides[kind] >> symbol & 1)
        if count(laid) > fitting:
            name = tile_name(draft.setup.layout, symbol)
            refuse("lava", f"it has {count(laid)} {name} tiles, but only {fitting} can be there.")
    if sum(map(count, draft["lava"])) > sum(drawn) or (view.phase < SIDE and any(drawn)):
        refuse("bag", "with lava, the tiles do not add up.")


def require_phase(draft: Draft) -> None:
    view, phase = draft.view, draft.view.phase
    if (phase >= SIDE) != (view.eruption_turn > 0):
        refuse("eruption_turn", "it is above 0 just if the eruption has come.")
    if phase in (state.PLACE, state.RELATIVE) and not view.supply[view.seat]:
        refuse("supply", f"seat {view.seat} has no piece left to settle.")
    if phase == state.RELATIVE and not view.relatives_left:
        refuse("relatives_left", "in this phase it is at least 1.")
    if phase == VICTIM and not view.crowd[view.square]:
        refuse("square", f"there is no piece on {square_name(view.square)}.")
    if phase == state.TO and not view.pieces[view.seat][view.square]:
        refuse("square", f"seat {view.seat} has no piece on {square_name(view.square)}.")
    if phase == LAVA and not view.rules.sides[view.tile] >> view.symbol & 1:
        refuse("symbol", "the tile has no such side.")
    if phase >= SIDE and not inhabited(view):
        refuse("pieces", "the city is empty, so the game is over.")
    is_opening = view.turn - view.eruption_turn <= view.rules.opening_tiles
    if phase > LAVA and is_opening and draft.is_strict:
        refuse(
            "phase",
            f"nobody moves until more than {view.rules.opening_tiles} tiles have been drawn. To "
            "lay one, give its name as tile.",
        )


def require_past(draft: Draft) -> None:
    """Refuse what no earlier turns can have led to."""
    view = draft.view
    for seat, (lost, used) in enumerate(zip(draft["lost"], pieces_used(draft), strict=True)):
        if lost[state.LEFT_BEHIND]:
            refuse("lost", "pieces are left behind only when the game ends.")
        if (lost[state.BURIED] or lost[state.CUT_OFF]) and not any(draft["lava"]):
            refuse("lost", "no piece is buried or cut off before a tile has been laid.")
        if view.placed[seat] + view.relatives[seat] != used:
            name = "placed" if "placed" in draft.typed else "relatives"
            refuse(name, f"placed and relatives must add up to the {used} pieces of seat {seat}.")
    if view.moves_made and view.phase <= LAVA:
        refuse("moves_made", "pieces move only after the turn's tile has been laid.")
    if view.phase < SIDE:
        _require_turns_to_settle(draft)
    else:
        _require_turns_to_flee(draft)


def _require_turns_to_settle(draft: Draft) -> None:
    view, players = draft.view, draft.setup.players
    has_relatives = view.ad79_drawn or not view.rules.relatives_after_ad79
    if view.phase == state.RELATIVE and not has_relatives:
        refuse("phase", "by these rules no relatives come before AD 79.")
    placings = sum(draft["played"]) - (view.phase == state.PLACE)
    for seat, used in enumerate(pieces_used(draft)):
        turns = len(range(seat, placings, players))
        # The first piece of the game finds nobody to bring relatives for.
        may_have_more = has_relatives and turns > (seat == 0)
        if used > turns and not may_have_more:
            refuse("pieces", f"seat {seat} has settled {used}, but by played at most {turns}.")


def _require_turns_to_flee(draft: Draft) -> None:
    view = draft.view
    # The turns with moves that are over. Each has two, and each of those may save a piece.
    turns = view.turn - 1 - view.eruption_turn - view.rules.opening_tiles
    for seat, saved in enumerate(draft["saved"]):
        own = len(range((view.seat - 1 - seat) % draft.setup.players, turns, draft.setup.players))
        if saved > (most := 2 * own + view.moves_made * (seat == view.seat)):
            refuse("saved", f"seat {seat} has {saved}, but by the tiles drawn it can have {most}.")
