"""This pomsim against another installed one, through their command lines, on one core."""

import json
import math
import shutil
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import yardsticks
from benchmarks.commands import POMSIM, timed
from benchmarks.learning import among
from benchmarks.measures import Figures, Probe, Suite, Target

# Each command, its games for about 15 seconds, and what the ratio must be and aims at.
LONG_RUNS = {
    "run pompom random": (7_000_000, 0.95, None),
    "run pompeji random": (1_800_000, 0.95, None),
    "run hearts random": (3_000_000, 0.95, None),
    "run pompom expert": (900_000, 0.95, None),
    "run pompeji expert": (300_000, 0.95, None),
    "run pompom ismcts": (12, 0.95, None),
    "run pompeji ismcts": (6, 0.95, None),
    "whatif pompeji place expert": (1_100, 0.95, None),
    "run pompom master": (60_000, 2, 4),
    "run pompeji master": (24_000, 2, 4),
    "run pompom master:simulations=200": (24, 2, 4),
    "run pompeji master:simulations=200": (8, 2, 4),
}
_THEIR_PLAYER, _THEIR_MINUTES = "their-player", 2
# The win share to reach, the rivals, the games that judge it, and those of the first training.
# Hearts is judged among the other install's player after two minutes.
TRAININGS = {
    "pig": (53.4, ["hold_at"], 400_000, 50_000),
    "pompom": (25.0, 3 * ["expert"], 100_000, 10_000),
    "hearts": (25.0, 3 * [_THEIR_PLAYER], 24_000, 15_000),
}
_MOST_DOUBLINGS = 6
SHORT_COMMANDS = (
    "run pompom greedy --games 1000 --no-report",
    "run pompeji greedy --games 1000 --no-report",
    "--help",
)
_SHORT_REPEATS = 5
_MEASURING = "--seed 1 --threads 1 --no-report --json"


def suite(scale: float, folder: Path, other: Path, baselines: dict[str, Path]) -> Suite:
    programs = {"ours": POMSIM, "theirs": str(other)}

    def run(side: str, words: str) -> tuple[float, str]:
        found = timed(folder, programs[side], *words.split(), cache=side)
        shutil.rmtree(folder / "runs", ignore_errors=True)
        return found

    @cache
    def fill_cache(side: str, words: str) -> None:
        run(side, words)

    def speeds(command: str, games: int) -> Figures:
        words = f"{command} --games {games} {_MEASURING}"
        figures, digests = {}, set()
        for side in programs:
            fill_cache(side, words)  # at full length, as the other may compile more for that
            result = json.loads(run(side, words)[1])
            figures[f"{side}, games/s"] = result["games"] / result["timing"]["play_seconds"]
            digests.add(result["digest"])
        return figures | {"same games": len(digests) == 1}

    def waits(words: str) -> Figures:
        seconds = dict.fromkeys(programs, 0.0)
        for side in _SHORT_REPEATS * list(programs):
            fill_cache(side, words)
            seconds[side] += run(side, words)[0] / _SHORT_REPEATS
        return {f"{side}, seconds": mean for side, mean in seconds.items()}

    def learn(side: str, game: str, size: str, out: str) -> float:
        fill_cache(side, f"learn {game} --games 10 --no-report")
        shutil.rmtree(folder / out, ignore_errors=True)
        words = f"learn {game} {size} --out {out} {_MEASURING}"
        return float(json.loads(run(side, words)[1])["timing"]["play_seconds"])

    def seconds_to_strength(side: str, game: str) -> float:
        """Trainings double until one is strong enough. It lies between that and the one before."""
        wanted, rivals, judging, games = TRAININGS[game]
        others = [str(folder / name) if name == _THEIR_PLAYER else name for name in rivals]
        seconds, shares = [], []
        for doublings in range(_MOST_DOUBLINGS):
            size = f"--games {max(round(scale * games * 2**doublings), 10)}"
            seconds.append(learn(side, game, size, "learned"))
            shares.append(among(game, str(folder / "learned"), others, scale * judging)["% won"])
            if shares[-1] >= wanted:
                return float(np.exp(np.interp(wanted, shares[-2:], np.log(seconds[-2:]))))
        return math.inf

    def trainings(game: str) -> Figures:
        if _THEIR_PLAYER not in TRAININGS[game][1]:
            return {f"{side}, seconds": seconds_to_strength(side, game) for side in programs}
        minutes = f"--minutes {max(scale * _THEIR_MINUTES, 0.001)}"
        theirs = learn("theirs", game, minutes, _THEIR_PLAYER)
        return {"ours, seconds": seconds_to_strength("ours", game), "theirs, seconds": theirs}

    probes, targets = [], []
    for command, (size, must, aim) in LONG_RUNS.items():
        games, game = max(round(size * scale), 1), command.split()[1]
        probes.append(Probe(command, partial(speeds, command, games)))
        ours, theirs = (f"{command}, {side}, games/s" for side in programs)
        targets.append(Target(f"{command}, games/s", ours, theirs, must, aim))
        if command.endswith("random") and game in baselines:
            name = f"{command}, baseline"
            measure = partial(yardsticks.baseline, baselines[game], max(games // 3, 1))
            probes.append(Probe(name, measure))
            targets.append(Target(f"{command} / baseline", ours, f"{name}, games/s", 0.5, 1))
    for game in TRAININGS:
        probes.append(Probe(f"learn {game}", partial(trainings, game)))
        ours, theirs = (f"learn {game}, {side}, seconds" for side in programs)
        targets.append(Target(f"learn {game}, seconds to a strength", ours, theirs, 0.5, 0.25))
    for words in SHORT_COMMANDS:
        probes.append(Probe(words, partial(waits, words)))
        ours, theirs = (f"{words}, {side}, seconds" for side in programs)
        targets.append(Target(f"{words}, seconds", ours, theirs, 1.05, None, is_a_limit=True))
    return Suite(probes, targets)
