"""A strategy's parameter that is an array: a run-time value, like any other."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from simulate.core.errors import InputError
from simulate.core.kinds import ArrayReference, Kind
from simulate.core.records import Record
from simulate.core.settings import Setting

CACHE_LINE = 64
_in_use: WeakValueDictionary[int, NDArray[Any]] = WeakValueDictionary()  # by address


def aligned_zeros(size: int, code: Any) -> NDArray[Any]:
    """They start on a cache line, where vector instructions read them quickest."""
    memory = np.zeros(size * np.dtype(code).itemsize + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    zeros: NDArray[Any] = memory[start : start + len(memory) - CACHE_LINE].view(code)
    return zeros


def aligned_copy(values: NDArray[Any]) -> NDArray[Any]:
    copy = aligned_zeros(values.size, values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def aligned(values: NDArray[Any]) -> NDArray[Any]:
    """The very array, if it starts on a cache line."""
    return aligned_copy(values) if values.ctypes.data % CACHE_LINE else values


class ArrayValue:
    """An array under the name that the user knows it by. It is read when it is first needed."""

    def __init__(self, name: str, read: Callable[[], NDArray[Any]]) -> None:
        """It makes no needless copy, so it sees a change to the array that `read` gives."""
        self._name, self._read = name, read

    @cached_property
    def values(self) -> NDArray[Any]:
        view = aligned(np.ascontiguousarray(self._read())).view()
        view.flags.writeable = False
        _in_use[view.ctypes.data] = view
        return view

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(as_file(self.values)).hexdigest()

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<array {self._digest}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ArrayValue) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)


class Parameters(Record):
    """Python may keep an array that it reads here, so it gets one that owns its memory."""

    __slots__ = ()

    def _read(self, kind: Kind, offset: int) -> Any:
        found = super()._read(kind, offset)
        if not isinstance(kind, ArrayReference):
            return found
        owner = _in_use.get(found.ctypes.data)
        if owner is not None and owner.shape == found.shape and owner.dtype == found.dtype:
            return owner.view()
        copy = found.copy()  # compiled code has made it, for this one call
        copy.flags.writeable = False
        return copy


@dataclass(frozen=True, kw_only=True)
class ArraySetting(Setting):
    """It takes any array with the default's kind of number and count of dimensions."""

    kind: ArrayReference

    @classmethod
    def starting_at(cls, name: str, default: NDArray[Any]) -> "ArraySetting":
        if default.dtype.kind not in "biuf" or default.dtype == np.float16 or not default.ndim:
            raise InputError(f"The parameter {name} must be an array of ints, floats or flags.")
        kind, copy = ArrayReference(default.dtype.str[1:], default.ndim), default.copy()
        label = f"an array of shape {default.shape}"
        return cls(name, ArrayValue(label, lambda: copy.astype(kind.code)), kind=kind)

    @property
    def allowed(self) -> str:
        return f"a .npy file with a {self.kind.dimensions}-dimensional array"

    def from_file(self, path: str, content: bytes) -> ArrayValue:
        if content.startswith(b"PK"):
            raise InputError(f"{path} is an archive, like a .npz. Save one array with numpy.save.")
        try:
            values = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
        except Exception as error:  # a damaged header raises all kinds
            cause = str(error).partition("\n")[0][:100]
            raise InputError(f"{path} is not an array as numpy.save writes it: {cause}") from None
        return self.fitted(path, values)

    def fitted(self, name: str, values: NDArray[Any]) -> ArrayValue:
        wanted = np.dtype(self.kind.code)
        if values.ndim != self.kind.dimensions:
            raise InputError(
                f"{name} has the shape {values.shape}, but {self.name} takes a "
                f"{self.kind.dimensions}-dimensional array."
            )
        is_number = values.dtype.kind in "biuf"
        with np.errstate(all="ignore"):
            converted = values.astype(wanted) if is_number else values
        if not is_number or _is_spoilt(values, converted):
            raise InputError(f"{name} holds {values.dtype} values that {wanted} cannot hold.")
        return ArrayValue(name, lambda: converted)


def _is_spoilt(values: NDArray[Any], converted: NDArray[Any]) -> bool:
    """Floats may be rounded, but must not overflow."""
    if converted.dtype.kind == "f":
        return bool((np.isinf(converted) != np.isinf(values)).any())
    return bool((converted != values).any())


def as_array(value: object) -> NDArray[Any] | None:
    """Of numbers in an array, in nested lists, or in another library's tensor; else None."""
    if not (isinstance(value, list | tuple) or hasattr(value, "__array__")):
        return None
    try:
        values = np.asarray(value)
    except ValueError:  # its rows differ in length
        return None
    return values if values.ndim and values.dtype.kind in "biuf" else None


def as_file(values: NDArray[Any]) -> bytes:
    content = io.BytesIO()
    np.save(content, values, allow_pickle=False)
    return content.getvalue()
