"""What a learner is told of Pom Pom.

The seasons are alike, and so are fruit and vegetables. So a feature says what a card would do and
never which one it is, and a lesson about one season holds for all four.
"""

from typing import Any

from simulate.core.bits import count, each, either, has, highest
from simulate.core.marks import inline
from simulate.games.pompom import actions
from simulate.games.pompom.cards import (
    CALAMITIES,
    FRUIT,
    INSURANCE,
    PRODUCE,
    VEGETABLES,
    basket_seasons,
    basket_value,
    beaten_by,
    calamity,
    just,
    partners,
    produce,
    season_of,
    suits_in,
    value_of,
    worth,
)
from simulate.games.pompom.queries import (
    baskets_sold,
    cards_seen,
    cards_to_market,
    completing,
    has_sold,
    is_last_market,
    unseen,
    wanted,
)
from simulate.games.pompom.state import CALAMITY, MARKET, MARKETS, OFFER, SEATS, TURN, View
from simulate.kit import Features, Names, feature
from simulate.kit.features import head_start_of, seat_after

Verb = Names("take", "compost", "lose")
Threat = Names("gone", "ours", "in_row", "with_rival", "unseen")  # where a calamity is
Use = Names("none", "first", "completes", "improves", "calamity")  # of a card, to a seat
SEAT, VALUE, FEW, MANY = range(SEATS), range(7), range(5), range(13)
STAGES = range(8)
TAKING, COMPOSTING, LOSING = range(3)


class OfPosition(Features):
    phase = feature(phase=range(6))
    market = feature(held=range(4), cards_away=range(22))
    market_is_last, cards_away, pile_size, may_propose = feature(), feature(), feature(), feature()
    last_cards = feature(cards=MANY)
    active = feature(seat=SEAT)
    last_to_move = feature(seat=SEAT, is_last_market=range(2))  # if nobody composts
    # A seat's affairs, as far as we can see them
    outlook, sold_worth, held_worth, waste = (feature(seat=SEAT) for _ in range(4))
    progress = feature(seat=SEAT, sold=FEW, ready=FEW)
    suits_missing = feature(seat=SEAT, suits=range(9))
    unknown_cards = feature(seat=SEAT, cards=MANY)
    insurance, calamities = feature(seat=SEAT), feature(seat=SEAT)
    lead = feature(points=range(-15, 16))
    closing_lead = feature(rivals_ready=FEW, steps=range(-4, 5))
    row_offers = feature(seat=SEAT, use=Use)
    contested = feature(rivals=VALUE, cards=VALUE)  # a suit that we lack
    # Each of our unsold seasons
    season = feature(higher=VALUE, lower=VALUE)
    threat = feature(threat=Threat, suits=range(3))
    supply = feature(held=VALUE, better=VALUE, has_partner=range(2))
    chores = feature(cards=range(9))
    row_card = feature(use=Use, value=VALUE)
    row_for_next = feature(use=Use, value=VALUE)
    unseen_share, unseen_worth = feature(use=Use), feature(use=Use)
    cut_jitter, row_size, penalty = feature(), feature(), feature()
    no_refresh, no_insurance, no_early_end = feature(), feature(), feature()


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
    # By our own turns until the next market, and until the last
    before_market = feature(verb=Verb, use=Use, turns=FEW)
    worth_before_market = feature(verb=Verb, use=Use, turns=FEW)
    before_end = feature(verb=Verb, use=Use, turns=STAGES)
    worth_before_end = feature(verb=Verb, use=Use, turns=STAGES)
    brings_ready = feature(verb=Verb, use=Use, ready=FEW)
    is_known, rivals_lacking = feature(), feature(cards=VALUE, partners=VALUE)
    denies = feature(seat=SEAT, use=Use)
    denies_basket = feature(ready=FEW)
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


@inline
def _best(cards: int) -> int:
    """The highest value among cards of one suit, or 0."""
    return value_of(highest(cards))


@inline
def _threat(view: View, season: int) -> int:
    card = calamity(season)
    threat = either(has(unseen(view), card), Threat.unseen, Threat.with_rival)
    threat = either(has(view.row, card), Threat.in_row, threat)
    threat = either(has(view.hand, card), Threat.ours, threat)
    return either(has(view.compost, card), Threat.gone, threat)


@inline
def _use(view: View, seat: int, card: int) -> int:
    if_wanted = either(has(completing(view, seat), card), Use.completes, Use.first)
    if_wanted = either(has(suits_in(cards_seen(view, seat)), card), Use.improves, if_wanted)
    otherwise = either(has(CALAMITIES, card), Use.calamity, Use.none)
    return either(has(wanted(view, seat), card), if_wanted, otherwise)


@inline
def _ready(view: View, seat: int) -> int:
    """How many seasons this seat has sold, or could."""
    return count(basket_seasons(cards_seen(view, seat)) | view.sold_seasons[seat])


@inline
def _useful(view: View, seat: int) -> int:
    """A seat's best card in each suit that it has yet to sell."""
    held = cards_seen(view, seat) & PRODUCE
    return held & ~beaten_by(held) & ~suits_in(view.sold[seat])


@inline
def _describe_seat(view: View, see: Any, steps: int) -> int:
    """Gives the score that it would have after selling all that it can."""
    seat = seat_after(view, steps)
    held, useful, sold = cards_seen(view, seat), _useful(view, seat), view.sold[seat]
    burdens = count(held & CALAMITIES) + view.insurance[seat]
    outlook = worth(sold) + 2 * worth(useful & partners(useful)) - worth(held)
    outlook += head_start_of(view, seat) - view.rules.penalty * burdens
    see(OfPosition.outlook(steps), outlook / 8)
    see(OfPosition.sold_worth(steps), worth(sold) / 10)
    see(OfPosition.held_worth(steps), worth(useful) / 8)
    see(OfPosition.waste(steps), worth(held & ~useful) / 4)
    see(OfPosition.progress(steps, baskets_sold(view, seat), _ready(view, seat)))
    see(OfPosition.suits_missing(steps, 8 - count(suits_in(held | sold)) // 6))
    see(OfPosition.unknown_cards(steps, min(view.hand_size[seat] - count(held), 12)))
    see(OfPosition.insurance(steps), view.insurance[seat])
    see(OfPosition.calamities(steps), count(held & CALAMITIES))
    on_offer, completes = view.row & wanted(view, seat), view.row & completing(view, seat)
    see(OfPosition.row_offers(steps, Use.completes), worth(completes) / 5)
    see(OfPosition.row_offers(steps, Use.first), worth(on_offer & ~suits_in(held) & ~completes) / 5)
    see(OfPosition.row_offers(steps, Use.improves), worth(on_offer & suits_in(held)) / 5)
    return outlook


@inline
def _describe_lack(view: View, see: Any, suit: int, to_come: int) -> None:
    rivals = 0
    for seat in range(view.players):
        rivals += (seat != view.seat) & ((view.known[seat] | view.sold[seat]) & suit == 0)
    see(OfPosition.contested(rivals, count(to_come & suit)), view.hand & suit == 0)


def _describe_season(view: View, see: Any, season: int, to_come: int) -> None:
    cards = produce(PRODUCE, season)
    fruit, veg = _best(view.hand & cards & FRUIT), _best(view.hand & cards & VEGETABLES)
    see(OfPosition.season(max(fruit, veg), min(fruit, veg)))
    see(OfPosition.threat(_threat(view, season), int(fruit > 0) + int(veg > 0)))
    see(OfPosition.supply(fruit, count(to_come & cards & FRUIT), int(veg > 0)))
    see(OfPosition.supply(veg, count(to_come & cards & VEGETABLES), int(fruit > 0)))
    _describe_lack(view, see, cards & FRUIT, to_come)
    _describe_lack(view, see, cards & VEGETABLES, to_come)


@inline
def _describe_unseen(view: View, see: Any, use: int, cards: int) -> None:
    hidden = unseen(view)
    see(OfPosition.unseen_share(use), 3 * count(hidden & cards) / max(count(hidden), 1))
    see(OfPosition.unseen_worth(use), worth(hidden & cards) / max(count(hidden), 1))


def describe_position(view: View, see: Any) -> None:
    away, rules = cards_to_market(view), view.rules
    see(OfPosition.phase(view.phase))
    see(OfPosition.market(view.markets_held, min(max(int(away), 0), 21)))
    see(OfPosition.market_is_last, is_last_market(view))
    see(OfPosition.cards_away, away / view.players / 2)
    see(OfPosition.pile_size, view.pile_size / view.players / 5)
    see(OfPosition.last_cards(min(view.pile_size, 12)))
    see(OfPosition.may_propose, view.may_propose)
    see(OfPosition.active((view.active - view.seat) % view.players))
    see(OfPosition.last_to_move(max(int(away) - 1, 0) % view.players, int(is_last_market(view))))
    own, best_rival, rivals_ready = _describe_seat(view, see, 0), -1000, 0
    for steps in range(1, view.players):
        best_rival = max(best_rival, _describe_seat(view, see, steps))
        rivals_ready = max(rivals_ready, _ready(view, seat_after(view, steps)))
    see(OfPosition.closing_lead(rivals_ready, min(max((own - best_rival + 1) // 3, -4), 4)))
    see(OfPosition.lead(min(max(own - best_rival, -15), 15)))
    sought = wanted(view, view.seat)
    for season in each(~view.sold_seasons[view.seat] & 0b1111):
        _describe_season(view, see, season, sought & (unseen(view) | view.row))
    see(OfPosition.chores(min(count(view.hand & ~_useful(view, view.seat)), 8)))
    for card in each(view.row):
        see(OfPosition.row_card(_use(view, view.seat, card), value_of(card)))
        see(OfPosition.row_for_next(_use(view, seat_after(view, 1), card), value_of(card)))
    _describe_unseen(view, see, Use.none, PRODUCE & ~sought)
    _describe_unseen(view, see, Use.completes, completing(view, view.seat))
    _describe_unseen(view, see, Use.improves, sought & suits_in(view.hand))
    see(OfPosition.cut_jitter, rules.cut_jitter - 2)
    see(OfPosition.row_size, rules.row_size - 4)
    see(OfPosition.penalty, (rules.penalty - 3) / 3)
    see(OfPosition.no_refresh, not rules.refresh)
    see(OfPosition.no_insurance, not rules.insurance)
    see(OfPosition.no_early_end, not rules.early_end)


def _describe_produce(view: View, see: Any, action: int, verb: int, card: int) -> None:
    value, suit, mates = value_of(card), suits_in(just(card)) & ~just(card), partners(just(card))
    other, partner = _best(view.hand & suit), _best(view.hand & mates)
    if has_sold(view, view.seat, season_of(card)) or other > value:
        see(action, OfMove.dead(verb, value))
        return
    to_come = unseen(view) | view.row
    see(action, OfMove.card(verb, value, other))
    see(action, OfMove.partner(verb, partner, int(other > 0)))
    if partner:
        see(action, OfMove.gain(verb, value - other if other else value + partner))
    else:
        see(action, OfMove.partner_supply(verb, count(to_come & mates)))
    see(action, OfMove.suit_supply(verb, count(to_come & suit)))
    see(action, OfMove.better_supply(verb, count(to_come & suit & ~beaten_by(just(card)))))
    see(action, OfMove.best_partner_left(verb, _best(to_come & mates)))
    see(action, OfMove.suit_in_row(verb, _best(view.row & suit)))
    see(action, OfMove.partner_in_row(verb, _best(view.row & mates)))
    see(action, OfMove.threat(verb, _threat(view, season_of(card))))


def _describe_timing(view: View, see: Any, action: int, verb: int, card: int) -> None:
    """What a card is good for, with the time that is left."""
    value = value_of(card) if has(PRODUCE, card) else view.rules.penalty
    others, use = view.hand & ~just(card), Use.calamity
    if has(PRODUCE, card):
        other = _best(others & suits_in(just(card)))
        if has_sold(view, view.seat, season_of(card)) or other > value:
            use = Use.none
        elif other:
            use, value = Use.improves, value - other
        else:
            use = Use.completes if others & partners(just(card)) else Use.first
    to_market = min(max(int(cards_to_market(view) - 1), 0) // view.players, 4)
    to_end = min(max(view.pile_size - (MARKETS - view.markets_held) - 1, 0) // view.players, 7)
    see(action, OfMove.before_market(verb, use, to_market))
    see(action, OfMove.worth_before_market(verb, use, to_market), value / 3)
    see(action, OfMove.before_end(verb, use, to_end))
    see(action, OfMove.worth_before_end(verb, use, to_end), value / 3)
    see(action, OfMove.brings_ready(verb, use, _ready(view, view.seat)))


def _describe_denial(view: View, see: Any, action: int, card: int) -> None:
    """What taking a card keeps from the rivals, and how many of them we compete with."""
    lack_suit = lack_partner = 0
    for steps in range(1, view.players):
        seat = seat_after(view, steps)
        held = suits_in(view.known[seat] | view.sold[seat])
        lack_suit += not has(held, card)
        lack_partner += not has(partners(held), card)
        use = _use(view, seat, card)
        see(action, OfMove.denies(steps, use), (use != Use.none) * (2 + value_of(card)) / 6)
        see(action, OfMove.denies_basket(_ready(view, seat)), use == Use.completes)
    see(action, OfMove.rivals_lacking(lack_suit, lack_partner))


def _describe_calamity(view: View, see: Any, action: int, verb: int, season: int) -> None:
    own, useful = produce(view.hand, season), _useful(view, view.seat)
    see(action, OfMove.calamity(verb))
    if own:
        loss = 0 if own & ~useful else basket_value(own, season) or worth(own)
        see(action, OfMove.own_loss(verb, loss))
    for steps in range(1, view.players):
        seat = seat_after(view, steps)
        if has_sold(view, seat, season) or view.insurance[seat]:
            continue
        cards, unknown = (
            produce(view.known[seat], season),
            view.hand_size[seat] - count(view.known[seat]),
        )
        see(
            action, OfMove.strikes_unseen(verb), unknown * count(produce(unseen(view), season)) / 20
        )
        if cards & ~_useful(view, seat):
            see(action, OfMove.strikes_waste(verb))
            continue
        see(action, OfMove.strikes(verb, steps, count(cards)))
        see(action, OfMove.strikes_worth(verb), worth(cards) / 8)
        see(action, OfMove.strikes_ready(verb, _ready(view, seat)), count(cards) / 2)


def _describe_sale(view: View, see: Any, action: int, season: int) -> None:
    own, better = produce(view.hand, season), produce(wanted(view, view.seat), season)
    fruit, veg = _best(own & FRUIT), _best(own & VEGETABLES)
    see(action, OfMove.sale(max(fruit, veg), min(fruit, veg)))
    see(action, OfMove.sale_at(view.markets_held, fruit + veg))
    see(action, OfMove.sale_threat(_threat(view, season)))
    for hope, cards in (
        (OfMove.sale_hope, better & unseen(view)),
        (OfMove.sale_hope_in_row, better & view.row),
    ):
        rise = worth(cards) - fruit * count(cards & FRUIT) - veg * count(cards & VEGETABLES)
        see(action, hope, rise / 5)
    see(action, OfMove.sale_spare, count(own) - 2)
    see(action, OfMove.sale_number(baskets_sold(view, view.seat), _ready(view, view.seat)))


def describe_moves(view: View, see: Any) -> None:
    if view.phase == OFFER:
        return
    for index in range(actions.count_legal(view)):
        action = actions.nth_legal(view, index)
        card = actions.slot_of(action)
        if view.phase == MARKET and action != actions.PASS:
            _describe_sale(view, see, action, actions.season_sold(action))
        elif view.phase in (TURN, CALAMITY) and card < INSURANCE:
            verb = (
                LOSING if view.phase == CALAMITY else TAKING if has(view.row, card) else COMPOSTING
            )
            _describe_timing(view, see, action, verb, card)
            if has(CALAMITIES, card):
                _describe_calamity(view, see, action, verb, season_of(card))
                continue
            _describe_produce(view, see, action, verb, card)
            if verb == TAKING:
                _describe_denial(view, see, action, card)
            else:
                see(action, OfMove.is_known, has(view.known[view.seat], card))
