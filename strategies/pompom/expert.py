"""The strongest fast Pom Pom player. It prices each choice in points, and plays the dearest."""

import math
from typing import Any

from simulate import Rng, pompom, ranged, strategy
from simulate.core.bits import either
from simulate.core.marks import inline
from simulate.games.pompom import View
from simulate.games.pompom.queries import seasons_ready
from strategies.pompom.appraisal import (
    Outlook,
    chores,
    early_end_chance,
    gain_of_drawing,
    gain_of_losing,
    gain_over,
    outlook_of,
    waste,
)
from strategies.pompom.rivals import damage, demand, lead, rival_can_end

NEVER = -1000.0
BEST_VALUE = 6
_ROUNDING = 1e-9


@strategy(
    pompom,
    # The time left
    last_cards=ranged(0.5, -1.0, 2.0),
    haste=ranged(2.0, 0.1, 4.0),
    end_threat=ranged(0.6, 0.0, 1.0),
    end_doubt=ranged(2.0, 0.0, 4.0),
    # Cards that count against us
    tidy_haste=ranged(1.0, 0.05, 3.0),
    chore_haste=ranged(0.6, 0.0, 2.0),
    waste_relief=ranged(0.9, 0.0, 1.5),
    waste_turn=ranged(-0.4, -2.0, 1.0),
    # Building baskets
    scarcity=ranged(0.4, 0.05, 1.5),
    row_stays=ranged(1.0, 0.0, 3.0),
    turn_cost=ranged(1.8, -1.0, 4.0),
    patience=ranged(1.0, 0.0, 2.0),
    fresh_start=ranged(0.7, 0.0, 1.5),
    upgrade=ranged(1.2, 0.0, 2.0),
    lone_upgrade=ranged(1.3, 0.0, 2.5),
    ready=ranged(2.0, -3.0, 8.0),
    race=ranged(1.3, -1.0, 4.0),
    draw_basket=ranged(10.0, 0.0, 20.0),
    draw_useful=ranged(5.5, 0.0, 12.0),
    draw_bias=ranged(0.8, -1.0, 3.0),
    stall=ranged(0.5, -2.0, 3.0),
    last_stall=ranged(0.0, -2.0, 3.0),
    # Rivals
    denial=ranged(0.25, 0.0, 1.0),
    spite=ranged(0.7, 0.0, 2.0),
    arming=ranged(0.1416, 0.0, 1.5),
    propose_below=ranged(0.794, -2.0, 5.0),
    agree_below=ranged(-1.649, -3.0, 3.0),
    # Markets
    hold_above=ranged(0.394, -2.0, 4.0),
    hold_risk=ranged(0.1388, 0.0, 0.6),
    hold_threat=ranged(-0.164, -2.0, 6.0),
    hold_last=ranged(1.232, -1.0, 3.0),
    end_lead=ranged(-7.486, -14.0, 6.0),
    insure_above=ranged(-3.704, -8.0, 12.0),
    insure_chores=ranged(3.703, -2.0, 8.0),
    cover=ranged(0.3632, -0.2, 1.0),
)
def expert(view: View, params: Any, rng: Rng) -> int:
    """Counts cards, and weighs better baskets against time, calamities and an early end."""
    if view.phase == pompom.MARKET:
        return best_sale(view, params)
    if view.phase == pompom.OFFER:
        need = at_risk(view) - params.insure_chores * chores(view)
        return pompom.INSURE if need > params.insure_above else pompom.PASS
    outlook = outlook_of(view, params)
    if view.phase == pompom.CALAMITY:
        return best_loss(view, params, outlook, view.struck)[0]
    enough = params.agree_below if view.phase == pompom.VOTE else math.inf
    card, gain = best_take(view, params, outlook, enough)
    if view.phase == pompom.VOTE:
        return pompom.AGREE if gain < params.agree_below else pompom.REFUSE
    if gain < params.propose_below and pompom.is_legal(view, pompom.PROPOSE):
        return pompom.PROPOSE
    compost, relief = best_compost(view, params, outlook)
    # Composting leaves the pile as it is, and so gives everybody more time.
    relief += params.last_stall if view.markets_held == 2 else params.stall
    if gain_of_drawing(view, params, outlook) > max(gain, relief):
        return pompom.DRAW
    return compost if relief > gain else pompom.take(card)


def best_take(view: View, params: Any, outlook: Outlook, enough: float) -> tuple[int, float]:
    """The best card, the lowest of equals, and its gain. Returns early if one gains `enough`."""
    # One loop for each kind of card is quicker than one loop that asks each card's kind.
    best = -1, NEVER
    for card in pompom.each(view.row & outlook.wanted):
        gain = gain_over(view, params, outlook, card) + params.denial * demand(view, card)
        best = _better(best, card, gain)
        if gain >= enough:
            return best
    if best[1] > _most_from_unwanted(view, params, outlook):
        return best
    for card in pompom.each(view.row & pompom.PRODUCE & ~outlook.wanted):
        gain = -waste(outlook, pompom.value_of(card)) + params.denial * demand(view, card)
        best = _better(best, card, gain)
    for card in pompom.each(view.row & pompom.CALAMITIES):
        gain = params.arming * outlook.time * damage(view, pompom.season_of(card))
        best = _better(best, card, gain - waste(outlook, view.rules.penalty))
    return best


def _most_from_unwanted(view: View, params: Any, outlook: Outlook) -> float:
    """No card that we cannot use gains more than this, so most decisions need not price them."""
    lowest = -waste(outlook, 1) + params.denial * (1 + BEST_VALUE)
    highest = -waste(outlook, BEST_VALUE) + params.denial * (2 * BEST_VALUE)
    calamity = params.arming * outlook.time * (2 * BEST_VALUE) - waste(outlook, view.rules.penalty)
    return float(max(lowest, highest, calamity) + _ROUNDING)


@inline
def _better(best: tuple[int, float], card: int, gain: float) -> tuple[int, float]:
    best_card, best_gain = best
    is_better = (gain > best_gain) | ((gain == best_gain) & (card < best_card))
    return either(is_better, card, best_card), max(best_gain, gain)


def best_compost(view: View, params: Any, outlook: Outlook) -> tuple[int, float]:
    """The gain is NEVER if the hand holds nothing but baskets."""
    best, best_gain = pompom.most_valuable(outlook.dead), NEVER
    if outlook.dead:
        best_gain = waste(outlook, pompom.value_of(best))
    for card in pompom.each(view.hand & ~outlook.dead & ~pompom.partners(view.hand)):
        if pompom.has(pompom.CALAMITIES, card):
            season = pompom.season_of(card)
            gain = waste(outlook, view.rules.penalty) + params.spite * damage(view, season)
            if pompom.produce(view.hand, season):
                gain += best_loss(view, params, outlook, season)[1]
        else:
            gain = gain_of_losing(view, params, outlook, card)
        if gain > best_gain:
            best, best_gain = card, gain
    if view.insurance[view.seat]:
        gain = waste(outlook, view.rules.penalty) - params.cover * outlook.time * at_risk(view)
        if gain > best_gain:
            best, best_gain = pompom.INSURANCE, gain
    return pompom.compost(best), best_gain


def best_loss(view: View, params: Any, outlook: Outlook, season: int) -> tuple[int, float]:
    best, best_gain = pompom.INSURANCE, NEVER
    if view.insurance[view.seat]:
        best_gain = waste(outlook, view.rules.penalty)
    for card in pompom.each(pompom.produce(view.hand, season)):
        gain = gain_of_losing(view, params, outlook, card)
        if gain > best_gain:
            best, best_gain = card, gain
    return pompom.lose(best), best_gain


def at_risk(view: View) -> int:
    """The value of our baskets whose calamity a rival may yet play."""
    total = 0
    for card in pompom.each(~(view.hand | view.compost) & pompom.CALAMITIES):
        if not pompom.has_sold(view, view.seat, pompom.season_of(card)):
            total += pompom.basket_value(view.hand, pompom.season_of(card))
    return total


def best_sale(view: View, params: Any) -> int:
    if pompom.is_last_market(view) or rival_can_end(view):
        return pompom.sell(pompom.best_season(view))
    sold = pompom.baskets_sold(view, view.seat)
    if view.rules.early_end and seasons_ready(view, view.seat) == 4:
        if lead(view) > params.end_lead:
            return pompom.sell(pompom.best_season(view))
        if sold == 3:
            return pompom.PASS
    least_hope = params.hold_above + params.hold_threat * early_end_chance(view, params)
    least_hope -= params.hold_last * sold
    best = pompom.PASS
    for season in pompom.each(pompom.sellable(view)):
        hope = hope_of_keeping(view, params, season)
        if hope < least_hope:
            best, least_hope = pompom.sell(season), hope
    return best


def hope_of_keeping(view: View, params: Any, season: int) -> float:
    """What a basket may gain by waiting for better cards, less what a calamity may take."""
    about = pompom.unseen(view) | view.row
    better = pompom.produce(about & pompom.wanted(view, view.seat), season)
    rise = pompom.worth(better)
    rise -= pompom.count(better & pompom.FRUIT) * pompom.best_fruit(view.hand, season)
    rise -= pompom.count(better & pompom.VEGETABLES) * pompom.best_veg(view.hand, season)
    threatened = not pompom.has(view.compost, pompom.calamity(season))
    risk = params.hold_risk * threatened * pompom.basket_value(view.hand, season)
    return float(rise * (2 - view.markets_held) / view.players - risk)
