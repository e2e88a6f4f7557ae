"""Pom Pom's positions, as a player at the table would type them."""

from collections import Counter
from random import Random

from simulate.core.bits import count, each
from simulate.core.game import Setup
from simulate.games.pompom import cards
from simulate.games.pompom.cards import CALAMITIES, CARD_COUNT, SEASONS, just
from simulate.games.pompom.notation import PHASE_NAMES, SEASON_NAMES, card_names
from simulate.games.pompom.queries import markets_out, unseen
from simulate.games.pompom.state import (
    CALAMITY,
    CUTS,
    MARKET,
    MARKETS,
    OFFER,
    TURN,
    VOTE,
    State,
    View,
)
from simulate.kit.positions.forms import Draft, Entry, Form, refuse, required
from simulate.kit.positions.values import (
    Each,
    Flag,
    Members,
    Named,
    Vocabulary,
    Whole,
    by_seat,
    numbered,
)

_EVERY_CARD = cards.PRODUCE | CALAMITIES
_CARDS = Vocabulary("card", card_names(_EVERY_CARD))
_SEASONS = Vocabulary("season", SEASON_NAMES)
_PHASES = Vocabulary("phase", dict(list(enumerate(PHASE_NAMES))[TURN:]))
_MOST_TURNS = 400
_LEEWAY = 2  # turns for each rival, as a player may forget a card of the compost


def _seats(draft: Draft) -> range:
    return range(draft.setup.players)


def _dealt(draft: Draft) -> int:
    """The cards that have left the pile: those in sight, and the rest of each hand."""
    view = draft.view
    open_hands = [view.hand if seat == draft.owner else view.known[seat] for seat in _seats(draft)]
    concealed = sum(draft["hand_size"]) - sum(map(count, open_hands))
    return CARD_COUNT - count(unseen(view)) + concealed


def _hand_sizes(draft: Draft) -> list[int]:
    view = draft.view
    return [count(view.hand if seat == draft.owner else view.known[seat]) for seat in _seats(draft)]


def _possible_markets(draft: Draft) -> list[int]:
    """How many markets can have been finished, with so many cards dealt."""
    dealt, jitter = _dealt(draft), draft.view.rules.cut_jitter
    fewest = sum(dealt >= cut + jitter for cut in CUTS) + (dealt >= CARD_COUNT)
    most = sum(dealt >= cut - jitter for cut in CUTS) + (dealt >= CARD_COUNT)
    held = (out - (draft.view.phase in (MARKET, OFFER)) for out in range(fewest, most + 1))
    return [markets for markets in held if 0 <= markets < MARKETS]


def _markets_held(draft: Draft) -> int:
    possible = _possible_markets(draft)
    if len(possible) > 1:
        refuse("markets_held", f"it is missing, and could be {' or '.join(map(str, possible))}.")
    return possible[0] if possible else 0 if _dealt(draft) < CARD_COUNT else MARKETS - 1


def _pile_size(draft: Draft) -> int:
    return CARD_COUNT - _dealt(draft) + MARKETS - markets_out(draft.view)


def _sold_for(draft: Draft) -> list[list[int]]:
    return [[cards.basket_value(sold, season) for season in SEASONS] for sold in draft["sold"]]


def _sold_at(draft: Draft) -> list[list[int]]:
    return [[markets_out(draft.view) if v else 0 for v in row] for row in _sold_for(draft)]


def _sold_seasons(draft: Draft) -> list[int]:
    return [cards.basket_seasons(sold) for sold in draft["sold"]]


def _insurance_taken(draft: Draft) -> list[int]:
    return [draft.view.insurance[s] + draft.view.insurance_used[s] for s in _seats(draft)]


def _active(draft: Draft) -> int:
    return int((draft.view.seat - (draft.view.phase == VOTE)) % draft.setup.players)


def _row_can_be_refreshed(view: View) -> bool:
    cards_left = view.pile_size - (MARKETS - view.markets_held)
    return view.rules.refresh and cards_left >= view.rules.row_size


def _may_propose(draft: Draft) -> bool:
    return draft.view.phase == TURN and _row_can_be_refreshed(draft.view)


def _struck(draft: Draft) -> int:
    if draft.view.phase != CALAMITY:
        return 0
    fallen = list(each(draft.view.compost & CALAMITIES))
    if len(fallen) != 1:
        refuse("struck", "it is missing. Name the season that the calamity strikes.")
    return cards.season_of(fallen[0])


def _turn(draft: Draft) -> int:
    """A guess: one for each card in play, and for most of the compost. Calamities took the rest."""
    composted = count(draft.view.compost) * 3 // 4
    return max(_dealt(draft) - int(draft.view.rules.row_size), 0) + composted + 1


def _market_turns(draft: Draft) -> list[int]:
    view = draft.view
    return [view.turn if market < markets_out(view) else 0 for market in range(MARKETS)]


def _require_past(draft: Draft) -> None:
    """Refuse what no earlier turns can have led to."""
    view = draft.view
    if view.struck and view.phase != CALAMITY:
        refuse("struck", "a season is struck only in the phase calamity.")
    if view.phase == OFFER and view.first_offered != view.active:
        refuse("first_offered", "the insurance is first offered to the active seat.")
    for seat, accounted in enumerate(_insurance_taken(draft)):
        if view.insurance_taken[seat] < accounted:
            refuse("insurance_taken", f"seat {seat} holds or has used {accounted}, which is more.")
    if any(draft["insurance_used"]) and not view.compost & CALAMITIES:
        refuse("insurance_used", "there is no calamity in compost that it can have been used on.")
    turns, opened = draft["market_turn"], markets_out(view)
    if any(turns[opened:]) or not all(turns[:opened]) or turns[:opened] != sorted(turns[:opened]):
        refuse("market_turn", f"it needs rising turns for the {opened} that opened, and then 0.")
    if _idle_turns(draft) > _most_idle_turns(draft):
        refuse(
            "hand_size",
            f"with {count(view.compost)} cards in compost, the hands cannot be as uneven as "
            f"{draft['hand_size']}. Is a card missing from compost, sold or hand_size?",
        )


def _idle_turns(draft: Draft) -> int:
    """The fewest turns that have left no card in a hand or a basket. None gains more than one."""
    view = draft.view
    have_moved = view.active + (view.phase not in (TURN, VOTE))  # in this round
    rounds = [
        view.hand_size[seat] + count(view.sold[seat]) - (seat < have_moved)
        for seat in _seats(draft)
    ]
    return sum(max(*rounds, 0) - own for own in rounds)


def _most_idle_turns(draft: Draft) -> int:
    """A card of the compost may have taken one turn to gain, and one to be rid of."""
    view = draft.view
    others = sum(draft["insurance_taken"]) + markets_out(view)  # a refresh may open a market
    return 2 * count(view.compost) + others + _LEEWAY * (draft.setup.players - 1)


class PomPomForm(Form):
    cards = (_CARDS,)

    def __init__(self, setup: Setup) -> None:
        players, some = setup.players, Members(_CARDS)
        seat, few = Whole(0, players - 1), by_seat(Whole(0, 100), players)

        def by_season(high: int) -> Each:
            return by_seat(Each(Whole(0, high), _SEASONS), players)

        self.entries = [
            Entry("seat", seat, always=True),
            Entry("phase", Named(_PHASES), lambda draft: TURN, always=True),
            Entry("hand", some, always=True),
            Entry("row", some, required("row", "Name the cards that lie face up."), always=True),
            Entry("compost", some, always=True),
            Entry("known", by_seat(some, players), always=True),
            Entry("sold", by_seat(some, players), always=True),
            Entry("hand_size", by_seat(Whole(0, CARD_COUNT), players), _hand_sizes, always=True),
            Entry("markets_held", Whole(0, MARKETS - 1), _markets_held, always=True),
            Entry("pile_size", Whole(0, CARD_COUNT + MARKETS), _pile_size),
            Entry("insurance", few),
            Entry("insurance_used", few),
            Entry("insurance_taken", few, _insurance_taken),
            Entry("active", seat, _active),
            Entry("may_propose", Flag(), _may_propose, matters=lambda view: view.phase == TURN),
            Entry("struck", Named(_SEASONS), _struck),
            Entry("barred", Members(_SEASONS)),
            Entry(
                "first_offered",
                seat,
                lambda draft: draft.view.active,
                matters=lambda view: view.phase == OFFER,
            ),
            Entry("sold_seasons", by_seat(Members(_SEASONS), players), _sold_seasons),
            Entry("sold_for", by_season(12), _sold_for, follows="sold"),
            Entry("sold_at", by_season(MARKETS), _sold_at),
            Entry("turn", Whole(1, _MOST_TURNS), _turn),
            Entry(
                "market_turn",
                Each(Whole(0, _MOST_TURNS), numbered("market", MARKETS)),
                _market_turns,
            ),
        ]

    def inspect(self, draft: Draft) -> None:
        view = draft.view
        if stray := view.known[draft.owner] & ~view.hand:
            refuse("known", f"{card_names(stray)[0]} is known to be yours, but is not in hand.")
        places = [("hand", view.hand), ("row", view.row), ("compost", view.compost)]
        places += [("known", view.known[seat]) for seat in _seats(draft) if seat != draft.owner]
        places += [("sold", sold) for sold in draft["sold"]]
        for index, (name, held) in enumerate(places):
            for other, also in places[:index]:
                if twice := held & also:
                    refuse(name, f"{card_names(twice)[0]} is in two places: {other} and {name}.")
        for seat, sold in enumerate(draft["sold"]):
            seasons = each(cards.basket_seasons(sold))
            if odd := sold & ~sum(cards.best_basket(sold, season) for season in seasons):
                refuse(
                    "sold",
                    f"seat {seat} cannot have sold {card_names(odd)[0]}. A season is sold once, as "
                    "one fruit and one vegetable.",
                )
        if "hand_size" in draft.typed:
            self._inspect_hand_sizes(draft)

    def _inspect_hand_sizes(self, draft: Draft) -> None:
        for seat, (size, named) in enumerate(
            zip(draft["hand_size"], _hand_sizes(draft), strict=True)
        ):
            if size < named or (seat == draft.owner and size != named):
                source = "hand" if seat == draft.owner else "known"
                refuse("hand_size", f"seat {seat} has {size} cards, but {source} names {named}.")
        if _dealt(draft) > CARD_COUNT:
            refuse("hand_size", f"that makes {_dealt(draft)} cards, and the game has {CARD_COUNT}.")

    def complete(self, draft: Draft) -> None:
        view = draft.view
        if count(view.row) != view.rules.row_size:
            refuse("row", f"it has {count(view.row)} cards, and needs {view.rules.row_size}.")
        draft.require("pile_size", _pile_size(draft), "hand_size and the cards that are named")
        draft.require("sold_seasons", _sold_seasons(draft), "sold")
        self._require_markets(draft)
        self._require_phase(draft)
        if draft.is_strict:
            _require_past(draft)

    def _require_markets(self, draft: Draft) -> None:
        view, dealt = draft.view, _dealt(draft)
        to_come = MARKETS - markets_out(view)
        has_room = CARD_COUNT - dealt >= to_come and (to_come or dealt == CARD_COUNT)
        if not has_room or (draft.is_strict and view.markets_held not in _possible_markets(draft)):
            refuse(
                "markets_held",
                f"with {dealt} cards out of the pile, {view.markets_held} markets cannot be over "
                f"and the phase be {PHASE_NAMES[view.phase]}. Is a card missing from compost, or "
                "from hand_size?",
            )
        if not draft.is_strict:
            return
        if any(draft["sold"]) and not markets_out(view):
            refuse("sold", f"with only {dealt} cards out of the pile, no market has opened yet.")
        for markets, values in zip(draft["sold_at"], _sold_for(draft), strict=True):
            pairs = zip(markets, values, strict=True)
            if any(bool(at) != bool(value) or at > markets_out(view) for at, value in pairs):
                refuse("sold_at", "it needs a market that has opened for each basket, and else 0.")
        offered = view.markets_held if view.rules.insurance else 0
        taken = max(sum(draft["insurance_taken"]), sum(_insurance_taken(draft)))
        if taken > offered:
            refuse("insurance", f"{taken} have been taken, but only {offered} offered.")
        if (
            view.rules.early_end
            and view.phase != MARKET
            and cards.ALL_SEASONS in _sold_seasons(draft)
        ):
            refuse("sold", "somebody has sold all four seasons, so the game is over.")

    def _require_phase(self, draft: Draft) -> None:
        view, phase = draft.view, draft.view.phase
        is_own = draft.owner == view.seat
        if phase == TURN and view.active != view.seat:
            refuse("active", "in a turn it is the seat that moves.")
        if phase == VOTE and view.active == view.seat:
            refuse("active", "the seat that has proposed does not vote.")
        if (phase == VOTE or (phase == TURN and view.may_propose)) and not _row_can_be_refreshed(
            view
        ):
            refuse("phase" if phase == VOTE else "may_propose", "the row cannot be refreshed now.")
        if phase == OFFER and (view.markets_held == MARKETS - 1 or not view.rules.insurance):
            refuse("phase", "no insurance is offered at this market.")
        if view.barred and phase != MARKET:
            refuse("barred", "seasons are barred only at a market.")
        if not draft.is_strict:
            return
        if phase == CALAMITY and not view.compost & just(cards.calamity(view.struck)):
            refuse("struck", f"the calamity of {SEASON_NAMES[view.struck]} is not in compost.")
        if phase == CALAMITY and is_own and not cards.produce(view.hand, view.struck):
            refuse("hand", f"it has no {SEASON_NAMES[view.struck]} produce to lose.")
        unsold = cards.basket_seasons(view.hand) & ~view.sold_seasons[view.seat]
        if phase == MARKET and is_own and not unsold:
            refuse("hand", "it has no basket to sell, so there is nothing to decide at a market.")

    def in_sight(self, view: View) -> Counter[str]:
        return Counter(card_names(_EVERY_CARD & ~unseen(view)))

    def trade(self, state: State, seat: int, first: str, second: str, chance: Random) -> None:
        one, other = _CARDS.find(first), _CARDS.find(second)
        if one is None or other is None:
            return
        both = just(one) | just(other)
        concealed = [state.hands[s] & ~state.known[s] for s in range(state.players) if s != seat]
        in_pile = sum(just(card) for card in list(state.pile)[: state.pile_size] if card >= 0)
        if both & ~(in_pile | sum(concealed)):
            return
        for place in range(state.pile_size):
            if state.pile[place] in (one, other):
                state.pile[place] = one + other - state.pile[place]
        for holder in range(state.players):
            if count(state.hands[holder] & both) == 1:
                state.hands[holder] ^= both
