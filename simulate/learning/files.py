"""A learned player's file: NumPy's .npz with the weights, and JSON that says what they are for."""

import io
import json
import re
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from simulate.core.arrays import aligned, aligned_zeros
from simulate.core.errors import InputError
from simulate.core.game import GameSpec
from simulate.learning.briefing import briefed_among
from simulate.learning.inputs import Inputs, inputs_of
from simulate.learning.network import Shape, Weights

FORMAT = 1
MAX_UNPACKED_BYTES = 200_000_000
HORIZON, MAX_HORIZON = 5.0, 1000


@dataclass(frozen=True)
class TrainedTable:
    players: int
    rules: dict[str, Any]  # every option
    layout: str  # a hash of the board, or of the fields
    witness: str  # the digest of a few games of self-play, which a changed rule changes


@dataclass(frozen=True)
class About:
    lineage: list[str]  # the game's name, then that of what it is a variant of, and so on
    title: str
    position: list[str]  # this and the next two name the rows that depend on the game
    traits: list[str]
    actions: list[str]
    games: int = 0  # that it has learned from, those of the players it started from included
    decisions: int = 0  # in those
    temperature: float = 1.0
    # The network's points are a lead, or a score, less this centre and in this unit.
    centre: float = 0.0
    unit: float = 1.0
    seeks_points: bool = False  # and not the win
    horizon: float = HORIZON  # of its last training; see `learn`
    tables: list[TrainedTable] = field(default_factory=list)
    format: int = FORMAT

    @classmethod
    def of(cls, game: GameSpec, briefed: Sequence[str] = (), **details: Any) -> "About":
        inputs, lineage = inputs_of(game), [member.name for member in game.lineage()]
        names = [*inputs.position, *briefed], [*inputs.traits], [*inputs.actions]
        return cls(lineage, game.title, *names, **details)

    @property
    def briefed(self) -> list[str]:
        """The inputs that tell it of restrictions, if it has trained under any."""
        return briefed_among(self.position)

    @property
    def shape(self) -> Shape:
        return Shape(len(self.position), len(self.traits), len(self.actions))


def shape_of(inputs: Inputs, briefed: Sequence[str] = ()) -> Shape:
    return Shape(len(inputs.position) + len(briefed), len(inputs.traits), len(inputs.actions))


@dataclass(frozen=True, eq=False)
class PlayerFile:
    about: About
    weights: Weights

    def __bytes__(self) -> bytes:
        about = np.frombuffer(json.dumps(asdict(self.about)).encode(), np.uint8)
        content = io.BytesIO()
        np.savez_compressed(content, about=about, weights=np.asarray(self.weights, "<f4"))
        return content.getvalue()

    @classmethod
    def read(cls, content: bytes, name: str) -> "PlayerFile":
        try:
            about, weights = _unpacked(content, name)
        except InputError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
            raise InputError(
                f"{name} is damaged, or is no learned player ({cause[:100]})."
            ) from None
        if weights.shape != (about.shape.size,) or weights.dtype != "<f4":
            raise InputError(f"{name} is damaged: its weights do not fit its inputs.")
        if not np.isfinite(weights).all():
            raise InputError(f"{name} is damaged: some of its weights are not numbers.")
        return cls(about, aligned(weights))

    def require_plays(self, game: GameSpec, name: str) -> None:
        if self.about.lineage[-1] != [*game.lineage()][-1].name:
            raise InputError(f"{name} has learned {self.about.title}, not {game.title}.")

    def weights_for(self, game: GameSpec, briefed: Sequence[str] = ()) -> Weights:
        """Row by row, by name. An input that it has never met has no effect.

        Where all names agree, these are the file's own weights and no copy.
        """
        inputs, about = inputs_of(game), self.about
        shape = shape_of(inputs, briefed)
        names = {
            "first": (about.position, (*inputs.position, *briefed)),
            "traits": (about.traits, inputs.traits),
            "direct": (about.actions, inputs.actions),
        }
        if all(tuple(then) == now for then, now in names.values()):
            return self.weights
        weights = aligned_zeros(shape.size, np.float32)
        saved = about.shape.matrices(self.weights)
        for matrix, rows in shape.matrices(weights).items():
            if matrix not in names:
                rows[:] = saved[matrix]
                continue
            then = {label: row for row, label in enumerate(names[matrix][0])}
            sources = np.array([then.get(label, -1) for label in names[matrix][1]])
            rows[sources >= 0] = saved[matrix][sources[sources >= 0]]
        return weights


def _unpacked(content: bytes, name: str) -> tuple[About, Weights]:
    from pydantic import TypeAdapter

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes.")
    with np.load(io.BytesIO(content), allow_pickle=False) as stored:
        described, weights = json.loads(stored["about"].tobytes()), stored["weights"]
    if described["format"] > FORMAT:
        raise InputError(
            f"{name} has format {described['format']}, but this pomsim reads learned players up to "
            f"{FORMAT}. Upgrade pomsim to use it."
        )
    about = TypeAdapter(About).validate_python(described)
    witnesses = (re.fullmatch(r"\d\d? \d+ \w+", table.witness) for table in about.tables)
    is_in_range = 0 <= about.temperature <= 10 and 1 <= about.horizon <= MAX_HORIZON
    if not (all(witnesses) and about.lineage and is_in_range and about.unit > 0):
        raise ValueError("its description makes no sense")
    return about, weights
