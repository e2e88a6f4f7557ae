"""What `expert` reads from the cards that its rivals are known to hold."""

from simulate import pompom
from simulate.games.pompom import View
from strategies.pompom.appraisal import SUIT_SIZE, best_value, seasons_ready


def demand(view: View, card: int) -> float:
    """What this card would add to the average rival's baskets."""
    total, value = 0, pompom.value_of(card)
    suit, partners = pompom.suits_in(1 << card), pompom.partners(1 << card)
    for seat in range(view.players):
        if seat != view.seat and not view.sold[seat] & suit:
            held, partner = view.known[seat] & suit, view.known[seat] & partners
            total += max(value - best_value(held) - 1, 0) if held else value + best_value(partner)
    return total / (view.players - 1)


def damage(view: View, season: int) -> float:
    """What this season's calamity would cost the average rival. It rids some of a dead card."""
    total = 0
    for seat in range(view.players):
        cards = pompom.produce(view.known[seat], season)
        if seat == view.seat or not cards or view.insurance[seat]:
            continue
        has_spare = pompom.count(cards) * SUIT_SIZE > pompom.count(pompom.suits_in(cards))
        if pompom.has_sold(view, seat, season):
            total -= 1
        elif not has_spare:
            total += pompom.worth(cards)
    return total / (view.players - 1)


def rival_can_end(view: View) -> bool:
    """Whether a rival who sells after us at this market holds what ends the game."""
    seat = (view.seat + 1) % view.players
    while view.rules.early_end and seat != view.active:
        if seasons_ready(view, seat, view.known[seat]) == len(pompom.SEASONS):
            return True
        seat = (seat + 1) % view.players
    return False


def closing_score(view: View, seat: int, cards: int) -> int:
    """This seat's score if it held just these cards, sold what it could, and the game ended."""
    points = pompom.standing(view, seat) - pompom.worth(cards)
    for season in pompom.SEASONS:
        if not pompom.has_sold(view, seat, season):
            points += 2 * pompom.basket_value(cards, season)
    return points - view.rules.penalty * pompom.count(cards & pompom.CALAMITIES)


def lead(view: View) -> int:
    """Our margin over the best rival if the game ends at this market."""
    left = (view.seat + 1) % view.players
    best = closing_score(view, left, view.known[left])
    for seat in range(view.players):
        if seat != view.seat:
            best = max(best, closing_score(view, seat, view.known[seat]))
    return closing_score(view, view.seat, view.hand) - best
