"""The game to review, from wherever it was played, as plain data for a request."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simulate.core.errors import InputError
from simulate.core.parsing import whole_number
from simulate.engine.folder import Folder
from simulate.engine.outlook import has_chance
from simulate.engine.position_codec import PositionCodec, require_sampled
from simulate.engine.trace import Trace
from simulate.experiments.replay import opened_run
from simulate.experiments.review.typed import read_typed
from simulate.experiments.seated import played_games
from simulate.experiments.shared.request import Request, StrategyName
from simulate.experiments.shared.result import LIVE_GAMES

RECORD = "reviewed-game.json"
MAX_STEPS = 2000


@dataclass(frozen=True)
class GameRecord:
    request: Request  # that knows the game and its files
    trace: Trace
    seat: int | None  # whose decisions are judged, if not everybody's
    words: list[str]  # that name it in a command
    is_whole: bool = True  # or else only that seat's views are true
    number: int | None = None  # among a person's games

    def _decisions(self, codec: PositionCodec) -> list[dict[str, Any]]:
        return [
            {
                "step": step,
                "seat": state.seat,
                "turn": state.turn,
                "action": codec.setup.action_name(action),
                "position": codec.write(state),
            }
            for step, (state, action) in enumerate(
                zip(self.trace.states, self.trace.actions, strict=False)
            )
            if self.is_whole or state.seat == self.seat
        ]

    def as_request(self, player: StrategyName | None, options: Mapping[str, Any]) -> Request:
        trace, setup = self.trace, self.trace.match.setup
        require_sampled(setup.game)
        if len(trace.actions) > MAX_STEPS:
            raise InputError(
                f"This game has {len(trace.actions):,} steps; the limit is {MAX_STEPS:,}."
            )
        decisions = self._decisions(PositionCodec(setup.usual or setup))
        if not any(self.seat in (None, decision["seat"]) for decision in decisions):
            raise InputError("There is no decision to review yet.")
        recording = trace.as_recording(self.seat) | {"typed": not self.is_whole}
        if self.number is not None:
            recording["index"] = self.number
        content = {
            "seat": self.seat,
            "is_whole": self.is_whole,
            "words": self.words,
            "decisions": decisions,
            "recording": recording,
            "has_chance": has_chance(setup.usual or setup, trace.states if self.is_whole else []),
        }
        table = {"players": setup.players, "rules": setup.given}
        request = self.request.continued("review", {**options, **table}, player=player)
        request.sources.files[RECORD] = json.dumps(content).encode()
        return request


def read_record(source: str | os.PathLike[str], index: object, seat: object) -> GameRecord:
    path, words = Path(source).expanduser(), [os.fspath(source)]
    if not path.exists():
        raise InputError(
            f"There is no {source}. Give a folder of `play` or `run`, or a typed game."
        )
    if not path.is_dir():
        if index is not None or seat is not None:
            raise InputError("A typed game takes no INDEX and no --seat: it names its own seat.")
        request, trace, own = read_typed(os.fspath(source))
        return GameRecord(request, trace, own, words, is_whole=False)
    folder = Folder(path)
    manifest = folder.read_manifest()
    if manifest["command"] == LIVE_GAMES:
        request, trace, usual, index = _played(folder, index)
    elif index is None and manifest["command"] == "run":
        raise InputError(f"Say which game of the run, as in: pomsim review {source} 17")
    else:
        run, game_at = opened_run(folder, "review", [str(index)], only_one=True)
        request, trace, usual = run.request, next(game_at), None
    if trace.fault:
        raise trace.fault
    words.append(str(index))
    if seat is not None:
        usual = whole_number("seat", seat, 0, trace.match.setup.players - 1)
        words += ["--seat", str(usual)]
    number = int(str(index)) if manifest["command"] == LIVE_GAMES else None
    return GameRecord(request, trace, usual, words, number=number)


def _played(folder: Folder, index: object) -> tuple[Request, Trace, int, int]:
    """By default the last game that was finished."""
    seated, games = played_games(folder)
    finished = [number for number, game in enumerate(games) if game["over"]]
    if index is None and not finished:
        raise InputError(f"No game in {folder.path} has been finished yet.")
    number = finished[-1] if index is None else whole_number("INDEX", index, 0, len(games) - 1)
    if number not in finished:
        raise InputError(f"Game {number} of {folder.path} has not been finished.")
    return (
        seated.request,
        seated.replayed(games[number], folder).trace,
        games[number]["seat"],
        number,
    )
