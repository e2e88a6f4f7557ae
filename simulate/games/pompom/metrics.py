"""Pom Pom's own statistics: market timing, lost points and insurance."""

from dataclasses import replace

from simulate.core.bits import count
from simulate.core.game import Ratio, Setup, Tables, Tallies
from simulate.core.kinds import INT64, array
from simulate.core.records import Record, Row
from simulate.games.pompom.cards import CALAMITIES, worth
from simulate.games.pompom.notation import SEASON_NAMES
from simulate.games.pompom.state import MARKETS, State
from simulate.kit.measures import NO_TALLIES

# Each turn brings a card out of the pile or sends one, or an insurance, to the compost.
_MOST_TURNS = 2 * 52 + 2


class GameTally(Record):
    market_turn: Row[Row[int]] = array(INT64, MARKETS, _MOST_TURNS + 1)  # turn 0: not held


class SeatTally(Record):
    # Market 0 stands for "never" in `seasons` and `values`.
    seasons: Row[Row[int]] = array(INT64, 4, MARKETS + 1)
    values: Row[Row[int]] = array(INT64, MARKETS + 1, 13)
    ended_at: Row[int] = array(INT64, MARKETS + 1)
    first_market_games: Row[int] = array(INT64, 5)
    first_market_wins: Row[int] = array(INT64, 5)
    unsold: int
    calamities: int
    insurance_kept: int
    insurance_taken: int
    insurance_used: int


def _tally_game(tally: GameTally, state: State, winners: int) -> None:
    for market in range(MARKETS):
        tally.market_turn[market][min(state.market_turn[market], _MOST_TURNS)] += 1


def _tally_seat(tally: SeatTally, state: State, seat: int, win_share: int) -> None:
    early = 0
    for season in range(4):
        market = state.sold_at[seat][season]
        tally.seasons[season][market] += 1
        tally.values[market][state.sold_for[seat][season]] += 1
        early += market == 1
    tally.ended_at[state.markets_held] += 1
    tally.first_market_games[early] += 1
    tally.first_market_wins[early] += win_share
    tally.unsold += worth(state.hands[seat])
    tally.calamities += count(state.hands[seat] & CALAMITIES)
    tally.insurance_kept += state.insurance[seat]
    tally.insurance_taken += state.insurance_taken[seat]
    tally.insurance_used += state.insurance_used[seat]


_COLUMNS = (
    *(f"{season}_{fact}" for fact in ("market", "value") for season in SEASON_NAMES),
    *("markets", "unsold", "calamities", "insurance_kept", "insurance_taken", "insurance_used"),
)


def _column(state: State, seat: int, column: int) -> int:
    if column < 8:
        return state.sold_at[seat][column] if column < 4 else state.sold_for[seat][column - 4]
    return (
        state.markets_held,
        worth(state.hands[seat]),
        count(state.hands[seat] & CALAMITIES),
        state.insurance[seat],
        state.insurance_taken[seat],
        state.insurance_used[seat],
    )[column - 8]


def _game_tables(setup: Setup, tally: Tallies) -> Tables:
    turns = tally["market_turn"]
    games = turns[:, 0].sum(axis=1)
    held = [turns[:, market, 1:].sum(axis=1) for market in range(MARKETS)] + [0 * games]
    return {
        "markets": [
            {
                "market": market + 1,
                "held": Ratio(held[market], games),
                "ends_game": Ratio(held[market] - held[market + 1], games),
                "turn": Ratio(
                    turns[:, market] @ range(_MOST_TURNS + 1),
                    held[market],
                    (1, _MOST_TURNS),
                    conditional=market > 0,
                ),
            }
            for market in range(MARKETS)
        ],
        "market_turns": [
            {"market": market + 1, "turn": turn, "share": Ratio(turns[:, market, turn], games)}
            for market in range(MARKETS)
            for turn in range(1, _MOST_TURNS + 1)
            if turns[:, market, turn].any()
        ],
    }


def _strategy_tables(setup: Setup, tally: Tallies) -> Tables:
    penalty = setup.options["penalty"]
    games = tally["ended_at"].sum(axis=1)
    values = tally["values"]
    baskets = values.sum(axis=2)
    markets = range(1, MARKETS + 1)
    first_games, first_wins = tally["first_market_games"], tally["first_market_wins"]
    return {
        "sales": [
            {
                "market": market,
                "baskets": Ratio(
                    baskets[:, market],
                    tally["ended_at"][:, market:].sum(1),
                    (0, 4),
                    conditional=market > 1,
                ),
                "value": Ratio(
                    values[:, market] @ range(13), baskets[:, market], (2, 12), conditional=True
                ),
            }
            for market in markets
        ],
        "basket_values": [
            {
                "market": m,
                "value": value,
                "share": Ratio(values[:, m, value], baskets[:, m], conditional=True),
            }
            for m in markets
            for value in range(2, 13)
        ],
        "seasons": [
            {"season": name}
            | {f"market_{m}": Ratio(tally["seasons"][:, season, m], games) for m in markets}
            | {"never": Ratio(tally["seasons"][:, season, 0], games)}
            for season, name in enumerate(SEASON_NAMES)
        ],
        "points": [
            {
                "sold": Ratio(values.sum(axis=1) @ range(13), games, (0, 48)),
                "unsold": Ratio(tally["unsold"], games, (0, 168)),
                "calamities": Ratio(penalty * tally["calamities"], games, (0, 4 * penalty)),
                "insurance": Ratio(penalty * tally["insurance_kept"], games, (0, 2 * penalty)),
            }
        ],
        "insurance": [
            {
                "taken": Ratio(tally["insurance_taken"], games, (0, 2)),
                "used": Ratio(tally["insurance_used"], games, (0, 2)),
                "share_used": Ratio(
                    tally["insurance_used"], tally["insurance_taken"], conditional=True
                ),
            }
        ],
        "first_market": [
            {
                "baskets": sold,
                "share": Ratio(first_games[:, sold], games),
                "win_share": Ratio(
                    first_wins[:, sold],
                    first_games[:, sold],
                    scale=setup.game.whole_win,
                    conditional=True,
                ),
            }
            for sold in range(5)
        ],
    }


# The state holds all the history that these need, so nothing is observed during a game.
METRICS = replace(
    NO_TALLIES,
    game_tally=GameTally,
    tally_game=_tally_game,
    game_tables=_game_tables,
    seat_tally=SeatTally,
    tally_seat=_tally_seat,
    strategy_tables=_strategy_tables,
    columns=_COLUMNS,
    column=_column,
)
