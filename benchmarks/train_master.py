"""The recipe for the shipped `master` players: `python -m benchmarks.train_master GAME FOLDER`.

Each step trains the player of the step before. Most go by the clock, so a new run gives another
player of about the same strength.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import simulate

_LEAST_MINUTES = 0.001


class GameName(StrEnum):
    POMPOM = "pompom"
    POMPEJI = "pompeji"


@dataclass(frozen=True)
class Step:
    """The arguments of one `learn`. What is listed twice gets twice the games."""

    against: list[str] = field(default_factory=list)
    vary: dict[str, list[Any]] = field(default_factory=dict)
    core_minutes: float = 0
    games: int = 0
    seed: int | None = None
    horizon: float | None = None

    def length(self, scale: float, threads: int) -> dict[str, Any]:
        if self.games:
            return {"games": max(round(scale * self.games), 1)}
        return {"minutes": max(scale * self.core_minutes / threads, _LEAST_MINUTES)}


def _rivals(expert: int, itself: int = 0) -> list[str]:
    return expert * ["expert"] + itself * ["itself"]


def _pompom_tables(fours: int) -> dict[str, list[Any]]:
    return {"players": [*fours * [4], 2, 3, 5, 6]}


def _pompeji_tables(usual: int) -> dict[str, list[Any]]:
    return {
        "players": [*usual * [4], 2, 3],
        "edition": [*usual * ["basic"], "amigo-2004", "mayfair-2013"],
    }


RECIPES = {
    GameName.POMPOM: [
        Step(core_minutes=15),
        Step(_rivals(4, itself=1), _pompom_tables(6), core_minutes=38),
        Step(_rivals(4, itself=1), _pompom_tables(6), games=8_000_000, seed=1),
        Step(_rivals(1), _pompom_tables(16), core_minutes=156, seed=1),
        Step(_rivals(1), _pompom_tables(24), core_minutes=156, seed=2),
        Step(_rivals(1), _pompom_tables(32), core_minutes=120, seed=3),
    ],
    GameName.POMPEJI: [
        Step(_rivals(3, itself=1), core_minutes=13),
        Step(_rivals(2, itself=1), _pompeji_tables(4), core_minutes=16),
        Step(_rivals(1), _pompeji_tables(6), core_minutes=9),
        Step(["itself", "itself", "itself", "expert"], core_minutes=25),
        Step(_rivals(3, itself=2), _pompeji_tables(6), core_minutes=22),
        Step(_rivals(1), _pompeji_tables(6), core_minutes=2.5),
        Step(_rivals(1, itself=1), _pompeji_tables(6), core_minutes=150, seed=1),
        Step(vary=_pompeji_tables(16), games=6_216_264, seed=1, horizon=16),
    ],
}


def main(
    game: GameName,
    folder: Annotated[Path, typer.Argument(help="It gets a run folder for each step.")],
    scale: Annotated[float, typer.Option(min=1e-6, help="A factor on each step's length.")] = 1,
    threads: Annotated[int, typer.Option(min=1, help="They share each step's minutes.")] = 2,
    first_step: Annotated[
        int, typer.Option(min=1, help="Go on from here, once the steps before it are finished.")
    ] = 1,
) -> None:
    """Train a new master for Pom Pom or Pompeji."""
    steps = RECIPES[game]
    if first_step > len(steps):
        raise typer.BadParameter(f"there are {len(steps)} steps.", param_hint="--first-step")
    for number, step in enumerate(steps[first_step - 1 :], first_step):
        typer.echo(f"Step {number} of {len(steps)}")
        try:
            simulate.learn(
                game.value,
                start=str(folder / f"step-{number - 1}") if number > 1 else None,
                against=[*step.against] or None,
                vary=step.vary,
                seed=step.seed,
                horizon=step.horizon,
                threads=threads,
                out=folder / f"step-{number}",
                **step.length(scale, threads),
            )
        except simulate.PomsimError as error:
            raise SystemExit(str(error)) from None
    player = folder / f"step-{len(steps)}" / "player.npz"
    typer.echo(f"To ship it, copy {player} to strategies/{game}/master.npz.")


if __name__ == "__main__":
    typer.run(main)
