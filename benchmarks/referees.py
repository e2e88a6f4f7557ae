"""OpenSpiel as the judge of learned players, in two games that it has too."""

import secrets
from itertools import product
from typing import Any

import simulate
from benchmarks.measures import Figures
from simulate.core.game import GameSpec
from simulate.learning.network import softmax
from simulate.learning.predictor import predictor_of
from simulate.loading.catalog import set_up
from simulate.loading.sources import Sources

MCTS_SIMULATIONS = 1000


def _dealt(game: GameSpec, key: int) -> Any:
    start = set_up(game, 2, {}, Sources()).start
    state = start._with_memories(bytes(start), b"", writable=True)
    game.rules.deal(state, simulate.Rng(key))
    return state


def exploitability(player: str) -> Figures:
    """In Kuhn poker, from the player's exact chances in each of the twelve situations."""
    import pyspiel
    from open_spiel.python.algorithms.exploitability import exploitability as measure
    from open_spiel.python.policy import TabularPolicy

    learned = simulate.learned("kuhn_poker", player)
    predictor, theirs = predictor_of(learned.game), pyspiel.load_game("kuhn_poker")
    scratch = predictor.new_scratch(learned.parameters["_weights"].default.values)
    policy, unseen = TabularPolicy(theirs), set(TabularPolicy(theirs).state_lookup)
    for key, history in product(range(50), ("", "p", "b", "pb")):
        state = _dealt(learned.game, key)
        for letter in history:
            learned.game.rules.apply(state, "pb".index(letter))
        decision, tape = predictor.rate_actions(scratch, state), predictor.tape_of(scratch)
        softmax(tape, decision, learned.parameters["temperature"].default)
        situation = f"{state.hand[state.seat].top()}{history}"
        policy.policy_for_key(situation)[:] = [tape.options[place].chance for place in range(2)]
        unseen.discard(situation)
    assert not unseen
    return {"chips exploitable": measure(theirs, policy)}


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
