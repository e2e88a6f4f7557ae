"""Fixed-size records that plain Python and compiled code read alike.

A record is a class whose annotations are its fields, laid out as an aligned NumPy dtype. Python
reads it through ctypes and so gets Python ints; `native.references` gives numba the same fields.
"""

from __future__ import annotations

import ctypes
import inspect
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

T = TypeVar("T")
WORD = 2**64 - 1


@dataclass(frozen=True)
class Scalar:
    """A number as stored. Whatever its width, an integer is read as a 64-bit one."""

    code: str

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self.code)


@dataclass(frozen=True)
class Repeated:
    item: Kind
    length: int  # 0: as long as the memory behind a pointer, unchecked

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype((self.item.dtype.base, (self.length, *self.item.dtype.shape)))


@dataclass(frozen=True)
class Pointer:
    target: Kind
    dtype: ClassVar[np.dtype[Any]] = np.dtype("i8")


INT8, INT16, INT64 = Scalar("i1"), Scalar("i2"), Scalar("i8")
FLOAT, BOOL = Scalar("f8"), Scalar("?")
WIDE = Scalar("2u8")  # a set of up to 127 members, low word first
SCALARS: dict[type, Scalar] = {int: INT64, float: FLOAT, bool: BOOL}


def array(item: Kind, *shape: int) -> Any:
    """Declare a field as an array of `item`."""
    for length in reversed(shape):
        item = Repeated(item, length)
    return item


def pointer(target: Kind) -> Any:
    """Declare a field as the address of a `target` that something else keeps alive."""
    return Pointer(target)


def wide() -> Any:
    """Declare a field as a 128-bit set."""
    return WIDE


class Memory:
    """An address, and the object that keeps it valid."""

    __slots__ = ("_address", "_owner", "_writable")
    _address: int
    _owner: object
    _writable: bool

    def _read(self, kind: Kind, offset: int) -> Any:
        address = self._address + offset
        if isinstance(kind, Scalar):
            cell = _cell_type(kind).from_address(address)
            return cell[0] | cell[1] << 64 if kind is WIDE else cell.value
        if isinstance(kind, Pointer):
            kind, address = kind.target, ctypes.c_int64.from_address(address).value
        if isinstance(kind, Repeated):
            return Row(kind, address, self._owner, self._writable)
        assert isinstance(kind, type)
        return kind._at(address, self._owner, self._writable)

    def _write(self, kind: Kind, offset: int, value: Any) -> None:
        if not self._writable:
            raise TypeError(READ_ONLY)
        address = self._address + offset
        if kind is WIDE:
            _cell_type(WIDE).from_address(address)[:] = value & WORD, value >> 64
        elif isinstance(kind, Scalar):
            _cell_type(kind).from_address(address).value = value
        elif isinstance(kind, Pointer):
            target = value.ctypes.data if isinstance(value, np.ndarray) else value._address
            ctypes.c_int64.from_address(address).value = target
        else:
            ctypes.memmove(address, value._address, kind.dtype.itemsize)


READ_ONLY = "the view and the parameters are read-only"


@cache
def _cell_type(kind: Scalar) -> Any:
    return np.ctypeslib.as_ctypes_type(kind.dtype)


class Row(Memory, Generic[T]):
    """An array field. Indexes run from 0; a negative one is a mistake, not a count from the end."""

    __slots__ = ("_kind",)

    def __init__(self, kind: Repeated, address: int, owner: object, writable: bool) -> None:
        self._kind, self._address, self._owner, self._writable = kind, address, owner, writable

    def _offset(self, index: int) -> int:
        index = operator.index(index)
        if index < 0 or 0 < self._kind.length <= index:
            raise IndexError(out_of_range(self._kind))
        return index * self._kind.item.dtype.itemsize

    def __getitem__(self, index: int) -> T:
        item: T = self._read(self._kind.item, self._offset(index))
        return item

    def __setitem__(self, index: int, value: T) -> None:
        self._write(self._kind.item, self._offset(index), value)

    def __len__(self) -> int:
        return self._kind.length

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return repr(list(self))


def out_of_range(kind: Repeated) -> str:
    return f"index out of range 0 to {kind.length - 1}"


class Record(Memory):
    """Subclass and annotate. A subclass's fields follow its parent's, so the parent is a prefix."""

    __slots__ = ()
    dtype: ClassVar[np.dtype[Any]] = np.dtype([])
    fields: ClassVar[dict[str, tuple[Kind, int]]] = {}

    def __init_subclass__(cls) -> None:
        # Start after the parent's padding too, or hidden fields could lie within a view's bytes.
        size, cls.fields = cls.dtype.itemsize, dict(cls.fields)
        for name, annotation in inspect.get_annotations(cls, eval_str=True).items():
            kind: Any = vars(cls).get(name) or SCALARS.get(annotation, annotation)
            size += -size % kind.dtype.alignment
            cls.fields[name] = kind, size
            size += kind.dtype.itemsize
        layout = {
            "names": list(cls.fields),
            "formats": [kind.dtype for kind, _ in cls.fields.values()],
            "offsets": [offset for _, offset in cls.fields.values()],
            "itemsize": size + -size % 8,
        }
        cls.dtype = np.dtype(layout, align=True)  # type: ignore[call-overload]
        for name, (kind, offset) in cls.fields.items():
            setattr(cls, name, _accessor(kind, offset))

    def __init__(self, **values: Any) -> None:
        memory = np.zeros(self.dtype.itemsize // 8 + 1, np.int64)
        # `values` rides along, so that what a pointer field was given outlives the record.
        self._address, self._owner, self._writable = memory.ctypes.data, (memory, values), True
        for name, value in values.items():
            setattr(self, name, value)

    @classmethod
    def _at(cls, address: int, owner: object = None, writable: bool = False) -> Self:
        record = object.__new__(cls)
        record._address, record._owner, record._writable = address, owner, writable
        return record

    @classmethod
    def _copied_from(cls, address: int) -> Self:
        record = cls()
        ctypes.memmove(record._address, address, cls.dtype.itemsize)
        record._writable = False
        return record

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.fields and name not in Memory.__slots__:
            raise TypeError(READ_ONLY)
        object.__setattr__(self, name, value)

    def __bytes__(self) -> bytes:
        return ctypes.string_at(self._address, self.dtype.itemsize)

    def __repr__(self) -> str:
        shown = (name for name, (kind, _) in self.fields.items() if not isinstance(kind, Pointer))
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)}' for n in shown)})"


def _accessor(kind: Kind, offset: int) -> property:
    return property(
        lambda self: self._read(kind, offset), lambda self, value: self._write(kind, offset, value)
    )


def as_numpy(record: Record) -> Any:
    """A copy of the record as a NumPy structured scalar, for reading whole arrays at once."""
    return np.frombuffer(bytes(record), record.dtype)[0]


Kind = Scalar | Repeated | Pointer | type[Record]
