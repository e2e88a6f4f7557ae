"""How fast `simulate.env` steps, against OpenSpiel's environment for the same game."""

import random
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

import simulate
from benchmarks.measures import Figures, Probe, Suite, Target
from simulate.engine.pools import available_cores

GAMES_AT_ONCE, STEPS, OPENSPIEL_STEPS = 256, 1000, 5000
TRAINING_SECONDS = 10


def random_steps(game: str, steps: int) -> Figures:
    """A step is one decision in one game. Choosing the actions is timed too."""
    env, rng = simulate.env(game, games=GAMES_AT_ONCE, seed=1), np.random.default_rng(1)
    step, began = env.reset(), time.perf_counter()
    for _ in range(steps):
        step = env.step((step.legal + rng.random(step.legal.shape, np.float32) / 2).argmax(axis=1))
    return {"steps/s": steps * env.games / (time.perf_counter() - began)}


def openspiel_steps(game: str, steps: int) -> Figures:
    from open_spiel.python import rl_environment

    env, chance = rl_environment.Environment(game), random.Random(1)
    env.seed(1)
    step, began = env.reset(), time.perf_counter()
    for _ in range(steps):
        legal = step.observations["legal_actions"][step.observations["current_player"]]
        step = env.step([chance.choice(legal)])
        if step.last():
            step = env.reset()
    return {"steps/s": steps / (time.perf_counter() - began)}


def torch_training(game: str, seconds: float) -> Figures:
    """By a plain PyTorch loop with `learn`'s network, on as many threads."""
    from benchmarks.actor_critic import decisions_per_second

    return {"decisions/s": decisions_per_second(game, seconds, available_cores())}


def own_training(game: str, seconds: float, folder: Path) -> Figures:
    """Its time includes that of its evaluations."""
    result = simulate.learn(game, minutes=max(seconds / 60, 0.001), out=mkdtemp(dir=folder))
    return {"decisions/s": result["trained_decisions"] / result["timing"]["play_seconds"]}


def suite(scale: float, folder: Path) -> Suite:
    ours, theirs = "simulate.env on hearts", "OpenSpiel rl_environment on hearts"
    learn, torch, seconds = "learn on hearts", "PyTorch loop on hearts", scale * TRAINING_SECONDS
    probes = [
        Probe(ours, partial(random_steps, "hearts", max(round(STEPS * scale), 1))),
        Probe(learn, partial(own_training, "hearts", seconds, folder)),
    ]
    if find_spec("pyspiel"):
        steps = max(round(OPENSPIEL_STEPS * scale), 1)
        probes.append(Probe(theirs, partial(openspiel_steps, "hearts", steps)))
    if find_spec("torch"):
        probes.append(Probe(torch, partial(torch_training, "hearts", seconds)))
    steps_ratio = f"{ours}, steps/s", f"{theirs}, steps/s"
    training_ratio = f"{learn}, decisions/s", f"{torch}, decisions/s"
    targets = [
        Target("simulate.env / rl_environment, steps/s", *steps_ratio, 20, None),
        Target("learn / PyTorch loop, decisions/s", *training_ratio, 3, 10),
    ]
    return Suite(probes, targets)
