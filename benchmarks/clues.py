"""Measures how well search guesses Pom Pom's hands, and with --fit finds the clues' weights anew.

They are fitted to games of `master` by contrastive divergence (Hinton 2002): each weight moves
towards the true hands' clues, and away from those of hands that are some swaps from the truth.
"""

import argparse
import math
from importlib.resources import files
from typing import Any

import numpy as np

from simulate.compiler.kernel import load_kernel
from simulate.compiler.reach import reach
from simulate.core.addresses import alias, reader
from simulate.core.arrays import aligned
from simulate.core.kinds import FLOAT, FLOAT32, ArrayReference, Repeated, array, pointer
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.core.rng import Rng
from simulate.core.worlds import copy_world, play, sample_world, seeded_rng
from simulate.games.pompom import GAME, TURN
from simulate.games.pompom.clues import CLUES, weigh_hand
from simulate.games.pompom.features.situation import closing_points
from simulate.games.pompom.guessing import FITTED, fitted_weights, swap_unseen
from simulate.learning.predictor import predictor_of
from simulate.loading.catalog import set_up
from simulate.loading.sources import Sources
from strategies.pompom import master

_TABLES = (4, 4, 4, 2, 3, 4, 4, 4, 5, 6)  # players, in turn
_ROUNDS, _FIRST_RATE, _GAMES_A_STEP, _DAMPING = 10, 0.2, 4, 50.0
_SWAPS_FROM_TRUTH, _SETTLING_SWAPS, _SWAPS, _GUESSES = 24, 96, 16, 64
_WITHOUT_HISTORY = 0.1  # of the cases, as typed positions have none
_LATE_PILE, _LAST_PILE = 14, 5  # late positions matter most, and the very last are measured
_MEASURED_GAMES = 10**9  # where their numbers start, clear of those that are fitted to
WAYS = "uniformly", "with inference, as ismcts does", "by clues, without history", "by clues"
_UNIFORM, _INFERRED, _TYPED, _CLUED = range(len(WAYS))
_WAYS = len(WAYS)


class Job(Record):
    network: Any = ArrayReference("f4", 1)
    weights: Any = ArrayReference("f4", 1)
    writable_weights: Row[float] = pointer(Repeated(FLOAT32, 0))
    temperature: float
    start: int  # the address of a state that is yet to be dealt
    first_game: int
    games: int
    rate: float  # 0 to measure
    sign: float
    gradient: Row[float] = array(FLOAT, CLUES)
    gradient_squares: Row[float] = array(FLOAT, CLUES)
    cases: int
    errors: Row[float] = array(FLOAT, _WAYS)
    error_squares: Row[float] = array(FLOAT, _WAYS)

    @inline
    def __call__(self, clue: int, value: int) -> None:
        self.gradient[clue] += self.sign * value


_job_at, _state_at, _unlocked = reader(Job, True), reader(GAME.state), alias(GAME.state, "a world")
_new_scratch, _choose, _deal = (
    predictor_of(GAME).new_scratch,
    predictor_of(GAME).choose,
    GAME.rules.deal,
)


def _add_gradient(job: Job, world: Any, rng: Rng) -> None:
    truth = copy_world(world)
    if rng.random() < _WITHOUT_HISTORY:
        _unlocked(truth).recent.fill(0)
    guess = copy_world(truth)
    swap_unseen(_unlocked(guess), rng, _SWAPS_FROM_TRUTH, job.weights, 1.0)
    for seat in range(truth.players):
        if guess.hands[seat] != truth.hands[seat]:
            for sign, hand in ((1.0, truth.hands[seat]), (-1.0, guess.hands[seat])):
                job.sign = sign
                weigh_hand(_unlocked(truth), seat, hand, job)


def _take_step(job: Job) -> None:
    """By AdaGrad, as some clues are far rarer than others."""
    for clue in range(CLUES):
        job.gradient_squares[clue] += job.gradient[clue] ** 2
        size = math.sqrt(job.gradient_squares[clue] + _DAMPING)
        job.writable_weights[clue] += job.rate * job.gradient[clue] / size
    job.gradient.fill(0)


def _add_errors(job: Job, truth: Any, way: int, rng: Rng) -> None:
    """Of the mean guess at what each rival would score if the game ended now."""
    guess, errors = sample_world(truth, rng, 1.0), np.zeros(truth.players)
    if way == _TYPED:
        _unlocked(guess).recent.fill(0)
    for number in range(_GUESSES):
        if way >= _TYPED:
            swaps = _SWAPS if number else _SETTLING_SWAPS
            swap_unseen(_unlocked(guess), rng, swaps, job.weights, 1.0)
        else:
            guess = sample_world(truth, rng, float(way == _INFERRED))
        for seat in range(truth.players):
            score = closing_points(truth, seat, truth.hands[seat])
            errors[seat] += (closing_points(truth, seat, guess.hands[seat]) - score) / _GUESSES
    job.errors[way] += errors.sum()
    job.error_squares[way] += (errors * errors).sum()


def _play_games(address: int) -> int:
    job = _job_at(address)
    for game in range(job.first_game, job.first_game + job.games):
        rng, world = seeded_rng(game), copy_world(_state_at(job.start))
        _deal(_unlocked(world), rng)
        while not world.over:
            if job.rate and rng.random() < (0.5 if world.pile_size <= _LATE_PILE else 0.15):
                _add_gradient(job, world, rng)
            if not job.rate and world.phase == TURN and world.pile_size <= _LAST_PILE:
                job.cases += world.players - 1
                for way in range(_WAYS):
                    _add_errors(job, world, way, rng)
            play(world, _choose(_new_scratch(job.network), world, job.temperature, rng))
        if job.rate and game % _GAMES_A_STEP == 0:
            _take_step(job)
    return 0


class _Games:
    def __init__(self, weights: Any) -> None:
        self._arrays = network, _ = aligned(master.file.weights_for(GAME)), weights
        self.job = Job(network=network, weights=weights, writable_weights=weights)
        self.job.temperature = master.file.about.temperature
        self._kernel = load_kernel(_play_games, reach(_play_games, game=GAME))

    def play(self, players: int, games: int) -> None:
        setup = set_up(GAME, players, {}, Sources())
        self.job.start, self.job.games = setup.start._address, games
        self._kernel.call(self.job._address)
        self.job.first_game += games


def fit(games: int) -> Any:
    weights = np.zeros(CLUES, np.float32)
    played, stretch = _Games(weights), 100
    stretches = max(games // stretch, 1)
    for number in range(stretches):
        played.job.rate = _FIRST_RATE * (1 - number / stretches)
        played.play(_TABLES[number % len(_TABLES)], stretch)
    return weights


def errors_of(weights: Any, games: int) -> dict[str, tuple[float, float]]:
    """The mean error and the root mean square error of each way, at four players."""
    played = _Games(weights)
    job = played.job
    job.first_game = _MEASURED_GAMES
    played.play(4, games)
    return {
        name: (job.errors[way] / job.cases, math.sqrt(job.error_squares[way] / job.cases))
        for way, name in enumerate(WAYS)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", type=int, metavar="GAMES", help=f"and write them to {FITTED}")
    if games := parser.parse_args().fit:
        np.save(str(files("simulate.games.pompom") / FITTED), fit(games))
    print(f"{'Guessed':32}  mean error  root mean square")
    for name, (mean, typical) in errors_of(fitted_weights(), 2000).items():
        print(f"{name:32}  {mean:+10.1f}  {typical:16.1f}")


if __name__ == "__main__":
    main()
