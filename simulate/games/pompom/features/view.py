"""The features of a position."""

from typing import Any

from simulate.core.bits import count, each
from simulate.core.curves import normal_chance
from simulate.core.marks import inline
from simulate.games.pompom.cards import (
    ALL_SEASONS,
    CALAMITIES,
    FRUIT,
    PRODUCE,
    VEGETABLES,
    produce,
    suits_in,
    value_of,
    worth,
)
from simulate.games.pompom.features.rivals import estimate_of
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
    closing_points,
    rivals_lacking,
    situation_of,
    threat_to,
    use_of,
    useful_cards,
)
from simulate.games.pompom.queries import (
    baskets_sold,
    cards_seen,
    cards_to_market,
    completing,
    is_last_market,
    seasons_ready,
    wanted,
)
from simulate.games.pompom.state import MARKET, MARKETS, View
from simulate.kit import Features, feature
from simulate.kit.features import seat_after


class OfPosition(Features):
    phase = feature(phase=range(6))
    market = feature(held=range(4), cards_away=range(22))
    market_is_last, cards_away, pile_size, may_propose = feature(), feature(), feature(), feature()
    last_cards = feature(cards=MANY)
    active = feature(seat=SEAT)
    last_to_move = feature(seat=SEAT, is_last_market=range(2))  # if nobody composts
    to_do = feature(turns=STAGES, chores=FEW, ready=FEW)
    # A seat's affairs, as far as we can see them
    outlook, sold_worth, held_worth, waste = (feature(seat=SEAT) for _ in range(4))
    progress = feature(seat=SEAT, sold=FEW, ready=FEW)
    suits_missing = feature(seat=SEAT, suits=range(9))
    unknown_cards = feature(seat=SEAT, cards=MANY)
    insurance, calamities = feature(seat=SEAT), feature(seat=SEAT)
    row_offers = feature(seat=SEAT, use=Use)
    # The scores if the game ended now, as we estimate them
    estimate = feature(seat=SEAT)
    pairable = feature(seat=SEAT, lone=FEW, cards=FEW)
    to_finish = feature(seat=SEAT, suits=FEW, spare_cards=range(-2, 3))
    best_margin = feature(steps=range(-12, 13))
    closing_chance = feature(turns=FEW)
    last_chance = feature(cards=MANY)
    market_chance = feature(ready=FEW)
    # Each of our unsold seasons
    contested = feature(rivals=VALUE, cards=VALUE)  # a suit that we lack
    season = feature(higher=VALUE, lower=VALUE)
    threat = feature(threat=Threat, suits=range(3))
    supply = feature(held=VALUE, better=VALUE, has_partner=range(2))
    chores = feature(cards=range(9))
    row_card = feature(use=Use, value=VALUE)
    unseen_share, unseen_worth = feature(use=Use), feature(use=Use)
    cut_jitter, row_size, penalty = feature(), feature(), feature()
    no_refresh, no_insurance, no_early_end = feature(), feature(), feature()


def describe_position(view: View, see: Any) -> None:
    now = situation_of(view)
    _describe_time(view, see, now)
    for steps in range(view.players):
        _describe_seat(view, see, steps)
    _describe_race(view, see, now)
    sought = wanted(view, view.seat)
    for season in each(ALL_SEASONS & ~view.sold_seasons[view.seat]):
        _describe_season(view, see, now, season, sought & (now.unseen | view.row))
    see(OfPosition.chores(min(now.chores, 8)))
    for card in each(view.row):
        see(OfPosition.row_card(use_of(view, view.seat, card), value_of(card)))
    _describe_unseen(see, now, Use.none, PRODUCE & ~sought)
    _describe_unseen(see, now, Use.completes, completing(view, view.seat))
    _describe_unseen(see, now, Use.improves, sought & suits_in(view.hand))
    _describe_rules(view, see)


@inline
def _describe_time(view: View, see: Any, now: Situation) -> None:
    away = cards_to_market(view)
    see(OfPosition.phase(view.phase))
    see(OfPosition.market(view.markets_held, min(max(int(away), 0), 21)))
    see(OfPosition.market_is_last, is_last_market(view))
    see(OfPosition.cards_away, away / view.players / 2)
    see(OfPosition.pile_size, view.pile_size / view.players / 5)
    see(OfPosition.last_cards(min(view.pile_size, 12)))
    see(OfPosition.may_propose, view.may_propose)
    see(OfPosition.active((view.active - view.seat) % view.players))
    see(OfPosition.last_to_move(max(int(away) - 1, 0) % view.players, int(is_last_market(view))))
    see(OfPosition.to_do(now.turns_to_end, min(now.chores, 4), now.ready))


@inline
def _describe_seat(view: View, see: Any, steps: int) -> None:
    seat = seat_after(view, steps)
    held, useful, sold = cards_seen(view, seat), useful_cards(view, seat), view.sold[seat]
    see(OfPosition.outlook(steps), closing_points(view, seat, held) / 8)
    see(OfPosition.sold_worth(steps), worth(sold) / 10)
    see(OfPosition.held_worth(steps), worth(useful) / 8)
    see(OfPosition.waste(steps), worth(held & ~useful) / 4)
    see(OfPosition.progress(steps, baskets_sold(view, seat), seasons_ready(view, seat)))
    see(OfPosition.suits_missing(steps, 8 - count(suits_in(held | sold)) // 6))
    see(OfPosition.unknown_cards(steps, min(view.hand_size[seat] - count(held), 12)))
    see(OfPosition.insurance(steps), view.insurance[seat])
    see(OfPosition.calamities(steps), count(held & CALAMITIES))
    on_offer, completes = view.row & wanted(view, seat), view.row & completing(view, seat)
    see(OfPosition.row_offers(steps, Use.completes), worth(completes) / 5)
    see(OfPosition.row_offers(steps, Use.first), worth(on_offer & ~suits_in(held) & ~completes) / 5)
    see(OfPosition.row_offers(steps, Use.improves), worth(on_offer & suits_in(held)) / 5)


@inline
def _describe_race(view: View, see: Any, now: Situation) -> None:
    """How we would stand if the game ended now."""
    own, best, chance = closing_points(view, view.seat, view.hand), -1000.0, 1.0
    for steps in range(1, view.players):
        seat = seat_after(view, steps)
        rival = estimate_of(view, now, seat)
        best = max(best, rival.score)
        chance *= normal_chance((own - rival.score) / rival.error)
        see(OfPosition.estimate(steps), rival.score / 12)
        see(OfPosition.pairable(steps, min(rival.lone, 4), min(rival.unknown, 4)))
        missing = 8 - count(suits_in(view.known[seat] | view.sold[seat])) // 6
        can_end_early = missing == rival.gaps and view.markets_held < MARKETS - 1
        spare = _within(rival.unknown - missing, 2)
        see(OfPosition.to_finish(steps, min(missing, 4), spare), can_end_early)
    see(OfPosition.best_margin(_within((own - best) / 2, 12)))
    see(OfPosition.closing_chance(min(now.turns_to_end, 4)), 3 * chance)
    see(OfPosition.last_chance(min(now.cards_left, 12)), 3 * chance)
    see(OfPosition.market_chance(now.ready), 3 * chance * (view.phase == MARKET))


@inline
def _within(number: float, limit: int) -> int:
    """The nearest whole number from -limit to limit."""
    return int(min(max(number, -limit), limit) + limit + 0.5) - limit


def _describe_season(view: View, see: Any, now: Situation, season: int, to_come: int) -> None:
    fruits, vegetables = produce(FRUIT, season), produce(VEGETABLES, season)
    fruit, veg = best_value(view.hand & fruits), best_value(view.hand & vegetables)
    see(OfPosition.season(max(fruit, veg), min(fruit, veg)))
    see(OfPosition.threat(threat_to(view, now, season), int(fruit > 0) + int(veg > 0)))
    see(OfPosition.supply(fruit, count(to_come & fruits), int(veg > 0)))
    see(OfPosition.supply(veg, count(to_come & vegetables), int(fruit > 0)))
    see(OfPosition.contested(rivals_lacking(now, fruits), count(to_come & fruits)), fruit == 0)
    see(
        OfPosition.contested(rivals_lacking(now, vegetables), count(to_come & vegetables)),
        veg == 0,
    )


@inline
def _describe_unseen(see: Any, now: Situation, use: int, cards: int) -> None:
    see(OfPosition.unseen_share(use), 3 * count(now.unseen & cards) * now.per_unseen)
    see(OfPosition.unseen_worth(use), worth(now.unseen & cards) * now.per_unseen)


@inline
def _describe_rules(view: View, see: Any) -> None:
    """Each is 0 under the default rules."""
    rules = view.rules
    see(OfPosition.cut_jitter, rules.cut_jitter - 2)
    see(OfPosition.row_size, rules.row_size - 4)
    see(OfPosition.penalty, (rules.penalty - 3) / 3)
    see(OfPosition.no_refresh, not rules.refresh)
    see(OfPosition.no_insurance, not rules.insurance)
    see(OfPosition.no_early_end, not rules.early_end)
