"""The run folder. docs/run-folder.md describes the format; every later version must open it."""

import hashlib
import io
import json
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from simulate.core.errors import InputError, PomsimError
from simulate.core.files import Content, retry_while_busy, write_atomically
from simulate.core.shell import quoted
from simulate.engine.job import Progress

FORMAT = 1
MANIFEST, SUMMARY, TALLIES = "manifest.json", "summary.json", "tallies.npz"
REPORT, WORDS, RECORDINGS = "report.html", "words.json", "films.json"
GAMES, DECISIONS = "games", "decisions"  # the folders of kept rows
_LOCK = ".lock"
_COUNTERS = {  # the fields of a `Progress`, by the names that they are stored under
    "_deals": "deals",
    "_play_seconds": "play_seconds",
    "_witness_deals": "reference_deals",
    "_witness_digest": "reference_digest",
}


def fresh_path(label: str) -> Path:
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{label}"
    for attempt in count(1):
        path = Path("runs", stem if attempt == 1 else f"{stem}-{attempt}")
        with suppress(FileExistsError):  # making it is what claims the name
            if path.parent.is_file():
                raise NotADirectoryError(0, "Not a directory")
            path.mkdir(parents=True)
            break
    return path


def _checksum(manifest: dict[str, Any]) -> str:
    """Of what decides which games are played. Order counts, as it does for a sweep's axes."""
    files = {path: entry["sha256"] for path, entry in manifest["files"].items()}
    decisive = [manifest[key] for key in ("command", "arguments", "objects", "data")]
    return hashlib.sha256(json.dumps([*decisive, sorted(files.items())]).encode()).hexdigest()


class Folder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()

    @property
    def how_to_resume(self) -> str:
        return f"To finish the run: pomsim resume {quoted(str(self.path))}"

    def require_empty(self) -> None:
        with self.creating():
            if not self.path.exists():
                return
            if self.path.is_dir() and all(f.name.startswith(_LOCK) for f in self.path.iterdir()):
                return
        if self._is_unfinished():
            raise InputError(f"{self.path} holds an unfinished run. {self.how_to_resume}")
        raise InputError(f"{self.path} already holds something. Choose another --out.")

    def _is_unfinished(self) -> bool:
        try:
            self.read_manifest()
            if not (self.path / SUMMARY).exists():
                return True
            summary = self.read_json(SUMMARY)
            with self.reading(SUMMARY):
                # A run that was killed while it grew still has its earlier summary.
                return bool(summary["partial"] or summary["deals"] < self.read_progress().deals)
        except InputError:
            return False

    @classmethod
    def create(cls, path: Path | None, label: str) -> "Folder":
        """At `path`, or else under runs/."""
        with cls(path or "runs").creating():
            folder = cls(path or fresh_path(label))
            folder.path.mkdir(parents=True, exist_ok=True)
        return folder

    @contextmanager
    def creating(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"Cannot use {self.path} as a folder: {error.strerror}.") from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        from simulate.engine.locks import sole_writer

        with ExitStack() as stack:
            with self.creating():
                stack.enter_context(sole_writer(self.path / _LOCK))
            yield

    def empty_out(self) -> None:
        """Take back what a run wrote that failed before it saved anything."""
        for name in ("source", GAMES, DECISIONS):
            shutil.rmtree(self.path / name, ignore_errors=True)
        with suppress(OSError):
            for name in (MANIFEST, WORDS, _LOCK):
                (self.path / name).unlink(missing_ok=True)
            self.path.rmdir()

    def write(self, name: str, content: Content) -> None:
        path = self.path / name
        try:
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, content)
        except OSError as error:
            raise PomsimError(f"Cannot write {path}: {error.strerror}.") from None

    def set_aside(self, name: str, replacement: bytes) -> Path | None:
        """Copy a file that differs from its replacement to a free name, and give that."""
        path = self.path / name
        if not path.is_file() or (content := path.read_bytes()) == replacement:
            return None
        names = (path.with_stem(f"{path.stem}_earlier_{number}") for number in count(1))
        free = next(other for other in names if not other.exists())
        self.write(str(free.relative_to(self.path)), content)
        return free

    def write_json(self, name: str, content: Any, indent: int | None = None) -> None:
        if name == MANIFEST:
            content = content | {"checksum": _checksum(content)}
        self.write(name, json.dumps(content, indent=indent, allow_nan=False).encode() + b"\n")

    @contextmanager
    def reading(self, name: str) -> Iterator[Path]:
        """Whatever goes wrong inside is blamed on this file."""
        path = self.path / name
        try:
            yield path
        except PomsimError:
            raise
        except FileNotFoundError:
            raise InputError(f"{path} is missing.") from None
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
            raise InputError(f"{path} is damaged ({cause[:100]}).") from None

    def read_json(self, name: str) -> Any:
        with self.reading(name) as path:
            return json.loads(path.read_bytes())

    def save_manifest(self, manifest: dict[str, Any], files: dict[str, bytes]) -> None:
        listed: dict[str, dict[str, str]] = {}
        for given, content in files.items():
            name = Path(given).name
            if any(entry["saved_as"].lower() == name.lower() for entry in listed.values()):
                name = f"{len(listed)}-{name}"
            self.write(f"source/{name}", content)
            listed[given] = {"saved_as": name, "sha256": hashlib.sha256(content).hexdigest()}
        self.write_json(MANIFEST, {"format": FORMAT} | manifest | {"files": listed}, indent=2)

    def read_manifest(self) -> dict[str, Any]:
        from simulate.engine.manifest import validated

        if not (self.path / MANIFEST).is_file():
            raise InputError(
                f"{self.path} is not a run folder: there is no {self.path / MANIFEST}."
            )
        manifest = self.read_json(MANIFEST)
        with self.reading(MANIFEST) as path:
            if manifest["format"] > FORMAT:
                raise InputError(
                    f"{path} has format {manifest['format']}, but this pomsim reads formats up to "
                    f"{FORMAT}. Upgrade pomsim to open it."
                )
            return validated(manifest, path)

    def require_unedited(self, manifest: dict[str, Any]) -> None:
        if manifest["checksum"] not in (None, _checksum(manifest)):
            raise InputError(
                f"{self.path / MANIFEST} has been edited, so it no longer describes the games that "
                "were played. Undo the edit, or start a new run. To add games: resume --games N"
            )

    def read_sources(self, manifest: dict[str, Any]) -> dict[str, bytes]:
        files = {}
        for given, entry in manifest["files"].items():
            with self.reading(f"source/{Path(entry['saved_as']).name}") as path:
                files[given] = path.read_bytes()
            if hashlib.sha256(files[given]).hexdigest() != entry["sha256"]:
                raise InputError(f"{path} has changed since the run saved it.")
        return files

    def save_progress(self, progress: Progress) -> None:
        counters = {key: getattr(progress, name) for key, name in _COUNTERS.items()}
        arrays: dict[str, Any] = counters | progress.tallies
        self.write(TALLIES, lambda file: np.savez_compressed(file, **arrays))

    @property
    def has_progress(self) -> bool:
        return (self.path / TALLIES).exists()

    def read_progress(self) -> Progress:
        if not self.has_progress and not (self.path / SUMMARY).exists():
            return Progress()
        with self.reading(TALLIES) as path, np.load(io.BytesIO(path.read_bytes())) as stored:
            tallies = {name: stored[name] for name in stored if not name.startswith("_")}
            counters = {name: stored[key].item() for key, name in _COUNTERS.items()}
            return Progress(tallies=tallies, **counters)

    def save_rows(self, first_deal: int, parquet: bytes, kind: str = GAMES) -> None:
        self.write(f"{kind}/{first_deal:013}.parquet", parquet)

    def row_files(self, deals: int, kind: str = GAMES) -> list[Path]:
        """Those that the first `deals` deals wrote. A kill can leave later ones behind."""
        files = sorted(self.path.glob(f"{kind}/*.parquet"))
        return [file for file in files if file.stem.isdigit() and int(file.stem) < deals]

    def require_rows(self, deals: int, expected: int, kind: str = GAMES) -> None:
        from simulate.engine.row_files import count_rows

        found = 0
        for file in self.row_files(deals, kind):
            with self.reading(f"{kind}/{file.name}"):
                found += count_rows(file)
        if found != expected:
            raise InputError(
                f"{self.path / kind} has {found:,} rows, not {expected:,}: a file is missing."
            )

    def decision_names(self) -> dict[str, list[str]]:
        """Of the places in a kept observation, and in a legal mask."""
        from simulate.engine.row_files import read_names

        with self.reading(f"{DECISIONS}/{0:013}.parquet") as path:
            return read_names(path)

    def drop_unsaved(self, deals: int) -> None:
        """Remove what was written after the last save, as it is about to be played again."""
        unsaved = set(self.path.rglob(".*.draft"))
        for kind in (GAMES, DECISIONS):
            ours = set(self.path.glob(f"{kind}/{'[0-9]' * 13}.parquet"))
            unsaved |= ours.difference(self.row_files(deals, kind))
        for file in unsaved:
            retry_while_busy(file.unlink)
