"""Pom Pom's questions: who asks, and what is at stake."""

from reports.play.prompts import Prompt
from reports.wording import counted, listed
from simulate.games.pompom.cards import calamity
from simulate.games.pompom.notation import SEASON_NAMES, card_names
from simulate.games.pompom.queries import is_last_market
from simulate.games.pompom.state import CALAMITY, MARKET, MARKETS, OFFER, VOTE, View


def prompt(view: View) -> Prompt:
    ask = {VOTE: _vote, CALAMITY: _calamity, MARKET: _market, OFFER: _offer}.get(view.phase, _turn)
    return Prompt(ask(view), buttons=[f"sell {season}" for season in SEASON_NAMES])


def _turn(view: View) -> str:
    if view.hand or view.insurance[view.seat]:
        return "Draw, take from the row, or compost from your hand."
    return "Draw, or take from the row."


def _who_has(view: View) -> str:
    return "You have" if view.active == view.seat else f"Seat {view.active} has"


def _vote(view: View) -> str:
    row = listed(card.replace("-", " ") for card in card_names(view.row))
    return (
        f"Seat {view.active} asks for a new row. If all agree, {row} go to the compost, and seat "
        f"{view.active} gets the first pick of {counted(view.rules.row_size, 'new card')}. "
        "One refusal keeps the row."
    )


def _calamity(view: View) -> str:
    season, (name,) = SEASON_NAMES[view.struck], card_names(1 << calamity(view.struck))
    insured = ", or an insurance in its place" if view.insurance[view.seat] else ""
    return (
        f"{_who_has(view)} composted the {name}, which strikes {season}. You must give up one of "
        f"your {season} cards{insured}."
    )


def _market(view: View) -> str:
    last = (
        "It is the last, and what stays in your hand counts against you."
        if is_last_market(view)
        else "You can sell each season only once."
    )
    return f"Market {view.markets_held + 1} of {MARKETS} is open. {last}"


def _offer(view: View) -> str:
    is_last_asked = (view.seat + 1) % view.players == view.first_offered
    next_asked = "nobody gets it" if is_last_asked else "it is offered to the next seat"
    return (
        f"{_who_has(view)} uncovered the Market card, and it is offered to you as insurance. It "
        f"saves one card from a calamity, but costs {counted(view.rules.penalty, 'point')} if you "
        f"still hold it at the end. If you decline, {next_asked}."
    )
