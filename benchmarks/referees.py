"""OpenSpiel as the judge of learned players, in games that it has too."""

import secrets
from collections.abc import Callable
from typing import Any

import simulate
from benchmarks.measures import Figures
from simulate.core.game import GameSpec
from simulate.core.header import copy_of
from simulate.learning.network import softmax
from simulate.learning.predictor import predictor_of
from simulate.loading.catalog import set_up
from simulate.loading.sources import Sources

MCTS_SIMULATIONS = 1000
_RANKS, _DEALS = 3, 300  # so many deals have every order of the first three cards


def _dealt(game: GameSpec, key: int) -> Any:
    start = set_up(game, 2, {}, Sources()).start
    state = start._with_memories(bytes(start), b"", writable=True)
    game.rules.deal(state, simulate.Rng(key))
    return state


def exploitability_of(game: GameSpec, chances: Callable[[Any], dict[int, float]]) -> float:
    """In Kuhn or Leduc poker, of a player with these chances for the actions in a state.

    OpenSpiel numbers the actions as we do, and the cards by rank and then by copy.
    """
    import pyspiel
    from open_spiel.python.algorithms.exploitability import exploitability as measure
    from open_spiel.python.policy import TabularPolicy

    theirs, deals = pyspiel.load_game(game.name), {}
    for key in range(_DEALS):
        dealt = _dealt(game, key)
        ranks = (*(hand.top() for hand in dealt.hand), dealt.deck.top())
        deals[ranks[:2]] = deals[ranks] = dealt
    policy, copies = TabularPolicy(theirs), theirs.max_chance_outcomes() // _RANKS
    for situation, row in zip(policy.states, policy.action_probability_array, strict=True):
        history = situation.full_history()
        ranks = tuple(step.action // copies for step in history if step.player < 0)
        state = copy_of(deals[ranks], writable=True)
        for step in history:
            if step.player >= 0:
                game.rules.apply(state, step.action)
        own = chances(state)
        assert sorted(own) == situation.legal_actions()
        row[[*own]] = [*own.values()]
    return float(measure(theirs, policy))


def exploitability(game: str, player: str) -> Figures:
    """From a learned player's exact chances in each situation."""
    learned = simulate.learned(game, player)
    predictor = predictor_of(learned.game)
    scratch = predictor.new_scratch(learned.parameters["_weights"].default.values)

    def chances(state: Any) -> dict[int, float]:
        count = learned.game.actions.count_legal(state)
        decision, tape = predictor.rate_actions(scratch, state), predictor.tape_of(scratch)
        softmax(tape, decision, learned.parameters["temperature"].default)
        return {tape.options[place].action: tape.options[place].chance for place in range(count)}

    return {"chips exploitable": exploitability_of(learned.game, chances)}


def against_mcts(player: str, games: int) -> Figures:
    """In Four in a Row, from each seat in turn. The search has random rollouts and its solver."""
    import pyspiel

    learned, theirs = simulate.learned("four_in_a_row", player), pyspiel.load_game("connect_four")
    seed, won = secrets.randbelow(2**31), 0.0
    rollouts, rng = pyspiel.RandomRolloutEvaluator(1, seed), simulate.Rng(seed)
    search = pyspiel.MCTSBot(theirs, rollouts, 2.0, MCTS_SIMULATIONS, 1000, True, seed, False)
    for number in range(games):
        ours, state, seat = _dealt(learned.game, 0), theirs.new_initial_state(), number % 2
        while not state.is_terminal():
            action = learned(ours, rng) if ours.seat == seat else search.step(state)
            learned.game.rules.apply(ours, action)
            state.apply_action(action)
        won += (1 + state.returns()[seat]) / 2
    share = won / games
    return {"% won": 100 * share, "% won ±": 196 * (share * (1 - share) / games) ** 0.5}
