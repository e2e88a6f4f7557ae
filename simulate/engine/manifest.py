"""The shape of manifest.json. Only reading a folder needs it, so pydantic loads only then."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from simulate.core.errors import InputError


class SavedFile(BaseModel):
    saved_as: str
    sha256: str


class SavedObject(BaseModel):
    file: str
    name: str
    guarded: bool | None = None
    line: int | None = None


class Manifest(BaseModel):
    format: int
    command: str
    arguments: dict[str, Any]
    objects: dict[str, SavedObject | None]
    directory: str
    rules_version: int
    fingerprints: dict[str, str]
    versions: dict[str, str]
    files: dict[str, SavedFile]
    data: list[str] = []
    checksum: str | None = None


def validated(manifest: Any, path: Path) -> dict[str, Any]:
    try:
        # The checksum covers the objects with just the keys that they were written with.
        return Manifest.model_validate(manifest).model_dump() | {"objects": manifest["objects"]}
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"{path} is damaged ({where}: {first['msg']}).") from None
