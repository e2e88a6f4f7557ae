"""This pomsim against another installed one, through their command lines, on one core."""

import json
import shutil
from functools import cache, partial
from pathlib import Path

from benchmarks import yardsticks
from benchmarks.commands import POMSIM, timed
from benchmarks.measures import Figures, Probe, Suite, Target

# Each command, its games for about 15 seconds, and what the ratio must be and aims at.
LONG_RUNS = {
    "run pompom random": (7_000_000, 1.25, None),
    "run pompeji random": (1_800_000, 1.1, None),
    "run pompom expert": (900_000, 1.3, 2),
    "run pompeji expert": (300_000, 1.3, 2),
    "run pompom ismcts": (12, 1.3, 2),
    "run pompeji ismcts": (6, 1.3, 2),
    "whatif pompeji place expert": (1_100, 1.3, 2),
}
SHORT_COMMANDS = (
    "run pompom greedy --games 1000 --no-report",
    "run pompeji greedy --games 1000 --no-report",
    "--help",
)
_SHORT_REPEATS = 5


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
        words = f"{command} --games {games} --seed 1 --threads 1 --no-report --json"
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
    for words in SHORT_COMMANDS:
        probes.append(Probe(words, partial(waits, words)))
        ours, theirs = (f"{words}, {side}, seconds" for side in programs)
        targets.append(Target(f"{words}, seconds", ours, theirs, 1.1, None, is_a_limit=True))
    return Suite(probes, targets)
