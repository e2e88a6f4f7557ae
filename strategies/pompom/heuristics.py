"""Simple Pom Pom players. `greedy` makes every decision; the others change a few of them."""

from typing import Any

from simulate import Rng, pompom, ranged, strategy
from simulate.games.pompom import View


@strategy(pompom)
def greedy(view: View, params: Any, rng: Rng) -> int:
    """Builds the best baskets, sells at once, and dumps dead cards."""
    if view.phase == pompom.TURN:
        return best_move(view)
    if view.phase == pompom.MARKET:
        return pompom.sell(pompom.best_season(view))
    if view.phase == pompom.VOTE:
        return pompom.REFUSE if view.row & pompom.wanted(view, view.seat) else pompom.AGREE
    if view.phase == pompom.CALAMITY:
        return cheapest_loss(view)
    return pompom.PASS


def best_move(view: View) -> int:
    """Fill an empty suit, or else shed the costliest dead card, or else improve a suit."""
    useful = view.row & pompom.wanted(view, view.seat)
    new = useful & ~pompom.suits_in(view.hand)
    dead = pompom.dead_cards(view)
    if pompom.is_last_market(view) and pompom.cards_to_market(view) <= view.players:
        # There may be no other turn, so a card without its partner only costs points.
        new &= pompom.partners(view.hand)
        useful = new
        dead |= view.hand & pompom.PRODUCE & ~pompom.partners(view.hand)
    card = pompom.most_valuable(new & pompom.partners(view.hand) or new)
    waste = pompom.most_valuable(dead)
    if pompom.value_of(card) > 1 or (new and not dead):
        return pompom.take(card)
    if dead:
        return pompom.compost(waste)
    if view.hand & pompom.CALAMITIES:
        return pompom.compost(pompom.lowest(view.hand & pompom.CALAMITIES))
    return pompom.take(pompom.most_valuable(useful)) if useful else pompom.DRAW


def cheapest_loss(view: View) -> int:
    exposed = pompom.produce(view.hand, view.struck)
    dead = exposed & pompom.dead_cards(view)
    if dead:
        return pompom.lose(pompom.most_valuable(dead))
    if view.insurance[view.seat]:
        return pompom.lose(pompom.INSURANCE)
    return pompom.lose(pompom.least_valuable(exposed))


@strategy(pompom, sell_at=ranged(8, 2, 13), insure=True)
def patient(view: View, params: Any, rng: Rng) -> int:
    """Keeps baskets worth less than `sell_at` for a later market, insuring them if `insure`."""
    if view.phase == pompom.MARKET and not pompom.is_last_market(view):
        season = pompom.best_season(view)
        if pompom.basket_value(view.hand, season) < params.sell_at:
            return pompom.PASS
    if view.phase == pompom.OFFER and params.insure and not view.insurance[view.seat]:
        holds_basket = view.hand & pompom.partners(view.hand) & ~pompom.dead_cards(view)
        if holds_basket and (pompom.unseen(view) | view.row) & pompom.CALAMITIES:
            return pompom.INSURE
    return greedy(view, rng)


@strategy(pompom)
def rusher(view: View, params: Any, rng: Rng) -> int:
    """Races to sell all four seasons, however cheaply, and so end the game early."""
    if view.phase == pompom.TURN and not pompom.is_last_market(view):
        missing = pompom.wanted(view, view.seat) & ~pompom.suits_in(view.hand)
        cards = view.row & pompom.completing(view, view.seat) or view.row & missing
        if cards:
            return pompom.take(pompom.most_valuable(cards))
        if missing and pompom.is_legal(view, pompom.PROPOSE):
            return pompom.PROPOSE
        if 2 * pompom.count(missing & pompom.unseen(view)) > pompom.count(pompom.unseen(view)):
            return pompom.DRAW
    return greedy(view, rng)


@strategy(pompom, spite=ranged(5, 1, 12))
def saboteur(view: View, params: Any, rng: Rng) -> int:
    """Aims calamities and takes the cards that rivals need, where it costs them `spite` or more."""
    if view.phase == pompom.VOTE:
        return pompom.REFUSE  # the proposer wants a new row, which is reason enough
    if view.phase == pompom.TURN:
        for card in pompom.each((view.hand | view.row) & pompom.CALAMITIES):
            if damage(view, pompom.season_of(card)) >= params.spite:
                return pompom.compost(card) if pompom.has(view.hand, card) else pompom.take(card)
        needed = 0
        for seat in range(view.players):
            needed |= pompom.completing(view, seat)
        card = pompom.most_valuable(view.row & needed & pompom.wanted(view, view.seat))
        if pompom.value_of(card) >= params.spite:
            return pompom.take(card)
    return greedy(view, rng)


def damage(view: View, season: int) -> int:
    """The best basket that this season's calamity would break for a rival, less our own loss."""
    worst = 0
    for seat in range(view.players):
        if seat != view.seat and not (view.insurance[seat] or pompom.has_sold(view, seat, season)):
            worst = max(worst, pompom.basket_value(view.known[seat], season))
    return worst - pompom.worth(pompom.produce(view.hand & ~pompom.dead_cards(view), season))
