"""Other programs to measure against: OpenSpiel, and any baseline given by its path."""

import json
import random
import subprocess
import time
from pathlib import Path

from benchmarks.measures import Figures

PLAYERS = 4


def baseline(program: Path, games: int) -> Figures:
    """`PROGRAM GAMES PLAYERS` prints JSON with its "games_per_second"."""
    command = [str(program.resolve()), str(games), str(PLAYERS)]
    return {"games/s": json.loads(subprocess.check_output(command))["games_per_second"]}


def openspiel_random(name: str, games: int) -> Figures:
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    seconds = decisions = 0.0
    for seed in range(games):
        began = time.perf_counter()
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        seconds += time.perf_counter() - began
        decisions += sum(move.player >= 0 for move in state.full_history())
    return {"games/s": games / seconds, "decisions/s": decisions / seconds}


def openspiel_ismcts(simulations: int) -> Figures:
    """Over a whole game of hearts, with one random rollout a simulation."""
    import pyspiel

    bot = pyspiel.ISMCTSBot(1, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, simulations)
    hearts = pyspiel.load_game("hearts(pass_cards=False)")  # its search crashes in the passing
    state, chance = hearts.new_initial_state(), random.Random(1)
    seconds = searches = 0.0
    while not state.is_terminal():
        legal = state.legal_actions()
        if state.is_chance_node() or len(legal) == 1:
            state.apply_action(chance.choice(legal))
            continue
        began = time.perf_counter()
        action = bot.step(state)
        seconds, searches = seconds + time.perf_counter() - began, searches + 1
        state.apply_action(action)
    return {"simulations/s": searches * simulations / seconds}
