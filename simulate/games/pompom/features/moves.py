"""The features of each legal move."""

from typing import Any

from simulate.core.bits import count, has
from simulate.core.marks import inline
from simulate.games.pompom import actions
from simulate.games.pompom.cards import (
    CALAMITIES,
    FRUIT,
    INSURANCE,
    VEGETABLES,
    basket_value,
    beaten_by,
    just,
    partners,
    produce,
    season_of,
    suits_in,
    value_of,
    worth,
)
from simulate.games.pompom.features.situation import (
    FEW,
    MANY,
    SEAT,
    STAGES,
    VALUE,
    Situation,
    Threat,
    Use,
    best_value,
    rivals_lacking,
    situation_of,
    threat_to,
    use_of,
    useful_cards,
)
from simulate.games.pompom.queries import baskets_sold, completing, has_sold, seasons_ready, wanted
from simulate.games.pompom.state import CALAMITY, MARKET, TURN, View
from simulate.kit import Features, Names, feature
from simulate.kit.features import seat_after

Verb = Names("take", "compost", "lose", "draw")
TAKING, COMPOSTING, LOSING, DRAWING = range(4)
_LAST_CARDS = 9


class OfMove(Features):
    dead = feature(verb=Verb, value=VALUE)
    card = feature(verb=Verb, value=VALUE, other=VALUE)  # `other` is our best other of its suit
    partner = feature(verb=Verb, value=VALUE, has_other=range(2))
    gain = feature(verb=Verb, points=range(-6, 13))
    suit_supply, better_supply, partner_supply = (feature(verb=Verb, cards=VALUE) for _ in range(3))
    best_partner_left, suit_in_row, partner_in_row = (
        feature(verb=Verb, value=VALUE) for _ in range(3)
    )
    threat = feature(verb=Verb, threat=Threat)
    # The cards that we may hope to see turned up, and the rivals who will want them
    suit_hope = feature(verb=Verb, has_partner=range(2), cards=FEW, rivals=range(4))
    partner_hope = feature(verb=Verb, cards=FEW, rivals=range(4), turns=FEW)
    # By our own turns until the next market, and until the last
    before_market = feature(verb=Verb, use=Use, turns=FEW)
    worth_before_market = feature(verb=Verb, use=Use, turns=FEW)
    before_end = feature(verb=Verb, use=Use, turns=STAGES)
    worth_before_end = feature(verb=Verb, use=Use, turns=STAGES)
    brings_ready = feature(verb=Verb, use=Use, ready=FEW)
    last_moves = feature(verb=Verb, cards=range(_LAST_CARDS), chores=FEW)
    rivals_lacking = feature(cards=VALUE, partners=VALUE)
    denies = feature(seat=SEAT, use=Use)
    # A calamity card
    calamity = feature(verb=Verb)
    own_loss = feature(verb=Verb, points=MANY)
    strikes = feature(verb=Verb, seat=SEAT, suits=range(3))
    strikes_worth, strikes_unseen, strikes_waste = (feature(verb=Verb) for _ in range(3))
    strikes_ready = feature(verb=Verb, ready=FEW)
    # A sale
    sale = feature(higher=VALUE, lower=VALUE)
    sale_at = feature(market=range(3), points=MANY)
    sale_threat = feature(threat=Threat)
    sale_hope, sale_hope_in_row, sale_spare = feature(), feature(), feature()
    sale_number = feature(sold=FEW, ready=FEW)


def describe_moves(view: View, see: Any) -> None:
    if view.phase not in (TURN, CALAMITY, MARKET):
        return
    now = situation_of(view)
    for index in range(actions.count_legal(view)):
        action = actions.nth_legal(view, index)
        card = actions.slot_of(action)
        if action == actions.DRAW:
            _describe_draw(view, see, now)
        elif view.phase == MARKET and action != actions.PASS:
            _describe_sale(view, see, now, action, actions.season_sold(action))
        elif card < INSURANCE:
            _describe_card(view, see, now, action, card)
        elif card == INSURANCE:
            verb = LOSING if view.phase == CALAMITY else COMPOSTING
            _describe_timing(see, now, action, verb, Use.none, 1.0, view.rules.penalty)
            _describe_ending(see, now, action, verb)


@inline
def _describe_card(view: View, see: Any, now: Situation, action: int, card: int) -> None:
    verb = TAKING if has(view.row, card) else COMPOSTING
    if view.phase == CALAMITY:
        verb = LOSING
    use, value = _use_and_value(view, card)
    _describe_timing(see, now, action, verb, use, 1.0, value)
    _describe_ending(see, now, action, verb)
    see(action, OfMove.brings_ready(verb, use, now.ready))
    if has(CALAMITIES, card):
        _describe_calamity(view, see, now, action, verb, season_of(card))
        return
    if use == Use.none:
        see(action, OfMove.dead(verb, value))
    else:
        _describe_produce(view, see, now, action, verb, card)
    if verb == TAKING:
        _describe_denial(view, see, now, action, card)


@inline
def _use_and_value(view: View, card: int) -> tuple[int, int]:
    """What a card is good for beside our other cards, and the points that are at stake."""
    if has(CALAMITIES, card):
        return Use.calamity, view.rules.penalty
    others, value = view.hand & ~just(card), value_of(card)
    other = best_value(others & suits_in(just(card)))
    if has_sold(view, view.seat, season_of(card)) or other > value:
        return Use.none, value
    if other:
        return Use.improves, value - other
    return Use.completes if others & partners(just(card)) else Use.first, value


@inline
def _describe_timing(
    see: Any, now: Situation, action: int, verb: int, use: int, chance: float, points: float
) -> None:
    """The move has this use with this chance, and so many points are at stake on average."""
    see(action, OfMove.before_market(verb, use, now.turns_to_market), chance)
    see(action, OfMove.worth_before_market(verb, use, now.turns_to_market), points / 3)
    see(action, OfMove.before_end(verb, use, now.turns_to_end), chance)
    see(action, OfMove.worth_before_end(verb, use, now.turns_to_end), points / 3)


@inline
def _describe_ending(see: Any, now: Situation, action: int, verb: int) -> None:
    """Near the end, whether a move uses up a card of the pile settles who moves again."""
    if now.cards_left < _LAST_CARDS:
        see(action, OfMove.last_moves(verb, now.cards_left, min(now.chores, 4)))


def _describe_draw(view: View, see: Any, now: Situation) -> None:
    """As a card that has each use with some chance."""
    useful = now.unseen & wanted(view, view.seat)
    completes, improves = useful & completing(view, view.seat), useful & suits_in(view.hand)
    for use, cards in (
        (Use.none, now.unseen & ~useful),
        (Use.first, useful & ~completes & ~improves),
        (Use.completes, completes),
        (Use.improves, improves),
    ):
        chance, points = count(cards) * now.per_unseen, worth(cards) * now.per_unseen
        _describe_timing(see, now, actions.DRAW, DRAWING, use, 3 * chance, 3 * points)
    completing_chance = count(completes) * now.per_unseen
    see(actions.DRAW, OfMove.brings_ready(DRAWING, Use.completes, now.ready), 3 * completing_chance)
    _describe_ending(see, now, actions.DRAW, DRAWING)


@inline
def _hope_of(view: View, now: Situation, cards: int) -> tuple[int, int]:
    """How many of a suit are in the row or likely in the pile, and how many rivals lack it."""
    in_pile = count(now.unseen & cards) * now.cards_left * now.per_unseen
    return min(int(in_pile + 0.5) + count(view.row & cards), 4), min(rivals_lacking(now, cards), 3)


def _describe_produce(
    view: View, see: Any, now: Situation, action: int, verb: int, card: int
) -> None:
    value, suit, mates = value_of(card), suits_in(just(card)) & ~just(card), partners(just(card))
    other, partner = best_value(view.hand & suit), best_value(view.hand & mates)
    to_come = now.unseen | view.row
    see(action, OfMove.card(verb, value, other))
    see(action, OfMove.partner(verb, partner, int(other > 0)))
    if partner:
        see(action, OfMove.gain(verb, value - other if other else value + partner))
    else:
        see(action, OfMove.partner_supply(verb, count(to_come & mates)))
        cards, rivals = _hope_of(view, now, mates)
        see(action, OfMove.partner_hope(verb, cards, rivals, min(now.turns_to_end, 4)))
    if not other:
        cards, rivals = _hope_of(view, now, suit)
        see(action, OfMove.suit_hope(verb, int(partner > 0), cards, rivals))
    see(action, OfMove.suit_supply(verb, count(to_come & suit)))
    see(action, OfMove.better_supply(verb, count(to_come & suit & ~beaten_by(just(card)))))
    see(action, OfMove.best_partner_left(verb, best_value(to_come & mates)))
    see(action, OfMove.suit_in_row(verb, best_value(view.row & suit)))
    see(action, OfMove.partner_in_row(verb, best_value(view.row & mates)))
    see(action, OfMove.threat(verb, threat_to(view, now, season_of(card))))


def _describe_denial(view: View, see: Any, now: Situation, action: int, card: int) -> None:
    """What taking a card keeps from the rivals, and how many of them we compete with."""
    for steps in range(1, view.players):
        use = use_of(view, seat_after(view, steps), card)
        see(action, OfMove.denies(steps, use), (use != Use.none) * (2 + value_of(card)) / 6)
    suit, mates = suits_in(just(card)), partners(just(card))
    see(action, OfMove.rivals_lacking(rivals_lacking(now, suit), rivals_lacking(now, mates)))


def _describe_calamity(
    view: View, see: Any, now: Situation, action: int, verb: int, season: int
) -> None:
    own = produce(view.hand, season)
    see(action, OfMove.calamity(verb))
    if own:
        has_spare = own & ~useful_cards(view, view.seat)
        loss = 0 if has_spare else basket_value(own, season) or worth(own)
        see(action, OfMove.own_loss(verb, loss))
    unseen_cards = count(produce(now.unseen, season))
    for steps in range(1, view.players):
        seat = seat_after(view, steps)
        if has_sold(view, seat, season) or view.insurance[seat]:
            continue
        cards = produce(view.known[seat], season)
        unknown = view.hand_size[seat] - count(view.known[seat])
        see(action, OfMove.strikes_unseen(verb), unknown * unseen_cards / 20)
        if cards & ~useful_cards(view, seat):
            see(action, OfMove.strikes_waste(verb))
            continue
        see(action, OfMove.strikes(verb, steps, count(cards)))
        see(action, OfMove.strikes_worth(verb), worth(cards) / 8)
        see(action, OfMove.strikes_ready(verb, seasons_ready(view, seat)), count(cards) / 2)


def _describe_sale(view: View, see: Any, now: Situation, action: int, season: int) -> None:
    own, better = produce(view.hand, season), produce(wanted(view, view.seat), season)
    fruit, veg = best_value(own & FRUIT), best_value(own & VEGETABLES)
    see(action, OfMove.sale(max(fruit, veg), min(fruit, veg)))
    see(action, OfMove.sale_at(view.markets_held, fruit + veg))
    see(action, OfMove.sale_threat(threat_to(view, now, season)))
    for hope, cards in (
        (OfMove.sale_hope, better & now.unseen),
        (OfMove.sale_hope_in_row, better & view.row),
    ):
        rise = worth(cards) - fruit * count(cards & FRUIT) - veg * count(cards & VEGETABLES)
        see(action, hope, rise / 5)
    see(action, OfMove.sale_spare, count(own) - 2)
    see(action, OfMove.sale_number(baskets_sold(view, view.seat), now.ready))
