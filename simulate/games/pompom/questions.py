"""Pom Pom's questions for `whatif`: sell or keep, and insure or not."""

from typing import Any

from simulate.core.bits import count, each
from simulate.core.cases import Cases, Question, add_case, forcing
from simulate.core.game import Layout
from simulate.core.rng import Rng
from simulate.games.pompom.actions import INSURE, PASS, is_legal, sell
from simulate.games.pompom.cards import CALAMITIES, basket_value, just
from simulate.games.pompom.queries import baskets_sold, sellable, unseen
from simulate.games.pompom.rules import sell_from
from simulate.games.pompom.state import MARKET, MARKETS, State
from simulate.kit.moves import Moves

_KEEP = 4  # alternatives 0 to 3 sell that season, and 4 to 7 keep it
_VALUES = 11


def _baskets(state: State, cases: Cases) -> None:
    if state.phase != MARKET:
        return
    # Only a seat's first decision at a market, so that each basket counts once.
    for season in range(4):
        if state.sold_at[state.seat][season] == state.markets_held + 1:
            return
    row = 4 * state.markets_held + baskets_sold(state, state.seat)
    for season in each(sellable(state)):
        cell = _VALUES * row + basket_value(state.hand, season) - 2
        add_case(cases, cell, season, _KEEP + season)


def _basket_label(_: Layout, cell: int) -> dict[str, Any]:
    row, value = divmod(cell, _VALUES)
    return {"market": row // 4 + 1, "already_sold": row % 4, "value": value + 2}


def _offers(state: State, cases: Cases) -> None:
    if is_legal(state, INSURE) and is_legal(state, PASS):
        add_case(cases, 5 * state.markets_held + count(unseen(state) & CALAMITIES), INSURE, PASS)


def questions(moves: Moves) -> dict[str, Question]:
    apply, begin = moves.apply, moves.begin

    def sell_or_keep(state: State, alternative: int, rng: Rng) -> None:
        if alternative < _KEEP:
            apply(state, sell(alternative))
        else:
            state.barred = just(alternative - _KEEP)
            sell_from(state, state.seat)
            begin(state)

    return {
        "sell": Question(
            help="Sell this basket now, or keep it past this market?",
            contrast="selling now, against keeping the basket past this market",
            cells=MARKETS * 4 * _VALUES,
            cases=_baskets,
            force=sell_or_keep,
            label=_basket_label,
            pooled_over="already_sold",
            ordered_by="value",
        ),
        "insure": Question(
            help="Take the insurance, or pass?",
            contrast="taking the insurance, against passing",
            cells=(MARKETS - 1) * 5,
            cases=_offers,
            force=forcing(apply),
            label=lambda _, cell: {"market": cell // 5 + 1, "calamities_unseen": cell % 5},
            pooled_over="calamities_unseen",
        ),
    }
