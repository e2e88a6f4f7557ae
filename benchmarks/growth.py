"""The time and memory of whole commands at their usual size, and at ten times that."""

import shutil
from functools import partial
from pathlib import Path

from benchmarks.commands import seconds_and_memory
from benchmarks.measures import Figures, Probe, Suite, Target

_RIVALS = " ".join([*4 * ["--against expert"], "--against itself"])
# Each command, and its usual number of games. That of `learn` takes about its default two minutes.
COMMANDS = {
    "whatif place": ("whatif pompeji place expert", 2_000),
    "learn": (f"learn pompom --from master {_RIVALS} --vary players=4,4,4,4,4,4,2,3,5,6", 800_000),
    "--keep-decisions": ("run pompom greedy --keep-decisions", 10_000),
    "balance": ("balance pompom expert --vary start_points --train 0", 50_000),
}
_LIMITS = {"seconds": 12, "MB": 1.25}


def suite(scale: float, folder: Path) -> Suite:
    def measure(command: str, games: int) -> Figures:
        out = folder / f"{command.split()[0]}-{games}"
        shutil.rmtree(out, ignore_errors=True)
        options = "--games", str(games), "--seed", "1", "--no-report", "--out", str(out)
        return seconds_and_memory(folder, *command.split(), *options)

    def both_sizes(command: str, games: int) -> Figures:
        measure(command, max(games // 100, 4))  # compiles
        sizes = {"usual": games, "tenfold": 10 * games}
        return {
            f"{size}, {unit}": value
            for size, count in sizes.items()
            for unit, value in measure(command, count).items()
        }

    probes, targets = [], []
    for name, (command, games) in COMMANDS.items():
        probes.append(Probe(name, partial(both_sizes, command, max(round(games * scale), 4))))
        for unit, limit in _LIMITS.items():
            ratio = f"{name}, tenfold, {unit}", f"{name}, usual, {unit}"
            targets.append(Target(f"{name}, {unit}", *ratio, limit, None, is_a_limit=True))
    return Suite(probes, targets)
