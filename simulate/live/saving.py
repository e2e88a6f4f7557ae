"""The folder of `play`, which the same command finds again."""

import hashlib
import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from simulate.core.errors import InputError
from simulate.engine.folder import MANIFEST, Folder
from simulate.experiments.seated import MOVES, Seated, read_games
from simulate.experiments.shared.execution import save_manifest
from simulate.experiments.shared.result import LIVE_GAMES

Out = str | os.PathLike[str] | bool


def _table_hash(seated: Seated, is_seeded: bool) -> str:
    """Of all that was asked for, with the content of the user's files."""
    request = seated.request
    asked = request.arguments | {"rules": seated.setup.given} | ({} if is_seeded else {"seed": 0})
    files = {path: hashlib.sha256(data).hexdigest() for path, data in request.sources.files.items()}
    return hashlib.sha256(json.dumps([asked, files], sort_keys=True).encode()).hexdigest()[:8]


class SavedGames:
    """If the folder has games already, the request takes their seed. `stack` holds its lock."""

    def __init__(self, seated: Seated, out: Out, is_seeded: bool, stack: ExitStack) -> None:
        request = seated.request
        request.gather_files()
        self._table = _table_hash(seated, is_seeded)
        usual = Path("runs", f"play-{request.game.name}-{self._table}")
        folder = Folder(usual if isinstance(out, bool) else Path(out))
        is_begun = (folder.path / MOVES).exists()
        if not is_begun and not _is_of_play(folder):
            folder.require_empty()
        self.folder = folder = Folder.create(folder.path, LIVE_GAMES)
        stack.enter_context(folder.locked())
        self.games: list[dict[str, Any]] = []
        if not is_begun:
            save_manifest(seated.run, folder)
            return
        saved = read_games(folder)
        if saved["table"] != self._table:
            raise InputError(
                f"{folder.path} holds games with other players, rules or files. "
                "Choose another --out."
            )
        self.games = saved["games"]
        request.arguments["seed"] = folder.read_manifest()["arguments"]["seed"]

    def save(self, games: list[dict[str, Any]]) -> None:
        self.folder.write_json(MOVES, {"table": self._table, "games": games})


def _is_of_play(folder: Folder) -> bool:
    """As after a start that failed before its first game."""
    return (folder.path / MANIFEST).exists() and folder.read_manifest()["command"] == LIVE_GAMES
