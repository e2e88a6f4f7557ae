"""A person's seat among strategies, and the games that they have played there."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from typing import Any

from simulate.core.errors import InputError
from simulate.core.parsing import whole_number
from simulate.core.wording import YOU
from simulate.engine.folder import Folder
from simulate.engine.match import Match
from simulate.engine.stepwise import Stepwise
from simulate.engine.wording import legal_actions
from simulate.experiments.run import Run
from simulate.experiments.shared.request import Request

MOVES = "moves.json"
STAND_IN = "random"  # the engine wants a strategy in every seat; the person's is never asked


class Seated:
    """A table with a person in one seat.

    The request's line-up has `STAND_IN` for the person first, and then the others in the order of
    their seats.
    """

    def __init__(self, request: Request) -> None:
        self.request, self.run = request, Run(request)
        self.setup = self.run.setup

    def begin(self, deal: int, seat: int) -> Stepwise:
        yours, *lineup = self.run.match.lineup(0)
        names = [player.name for player in lineup]
        lineup.insert(seat, yours)
        names.insert(seat, YOU)
        match = Match.of(self.setup, lineup, self.request.arguments["seed"], "fixed")
        return Stepwise(match, deal, names)

    def replayed(self, saved: Mapping[str, Any], folder: Folder | None = None) -> Stepwise:
        with folder.reading(MOVES) if folder else nullcontext():
            seat = whole_number(f"The seat in {MOVES}", saved["seat"], 0, self.setup.players - 1)
            game = self.begin(saved["deal"], seat)
            for step, name in enumerate(saved["moves"]):
                legal = legal_actions(self.setup, game.state)
                if name not in legal:
                    where = f" in {folder.path}" if folder else ""
                    raise InputError(
                        f"The game{where} cannot go on: its move {step}, {name}, is not "
                        "legal by the rules as they now are. Choose another --out."
                    )
                game.move(legal[name], game.state.seat != seat, step == saved["first_replaced"])
        return game


@dataclass(frozen=True)
class _SavedGame:
    deal: int
    seat: int
    moves: list[str]
    over: bool
    first_replaced: int | None = None  # see `Stepwise`


def played_games(folder: Folder) -> tuple[Seated, list[dict[str, Any]]]:
    """The table and the games of a folder of `play`."""
    manifest = folder.read_manifest()
    folder.require_unedited(manifest)
    seated = Seated(Request.from_manifest(manifest, folder.read_sources(manifest)))
    return seated, read_games(folder)["games"]


def read_games(folder: Folder) -> dict[str, Any]:
    from pydantic import TypeAdapter

    saved: dict[str, Any] = folder.read_json(MOVES)
    with folder.reading(MOVES):
        games = TypeAdapter(list[_SavedGame]).validate_python(saved["games"])
        saved["games"] = [asdict(game) for game in games]
        saved["games"][0], saved["table"]  # if one is missing, `reading` reports a damaged file
    return saved
