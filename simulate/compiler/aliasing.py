"""What the optimiser cannot see for itself, told to it on each load and store.

To LLVM a record is only an address, so any store might change any field, and each field is read
again and again. Tags for its type-based alias analysis (TBAA) say which accesses never meet, and
the fields can then stay in registers. An access without a tag may meet any other.
"""

from typing import Any

from simulate.compiler.lowerings import I64
from simulate.core.kinds import Repeated, Scalar

LENGTH_TAG = "length"  # of a zone


def field_tag(record: Any, offset: int) -> str | None:
    """Only for a record with an `_alias_group`, whose memory is never read as other fields."""
    return f"{record._alias_group} at {offset}" if record._alias_group else None


def item_tag(row: Repeated) -> str | None:
    """A row without a length may be a window on anything."""
    return f"item {row.item.code}" if row.length and isinstance(row.item, Scalar) else None


def set_tag(access: Any, tag: str | None) -> None:
    if tag:
        add = access.module.add_metadata
        kind = add([tag, add(["pomsim"]), I64(0)])
        access.set_metadata("tbaa", add([kind, kind, I64(0)]))


def mark_non_negative(loaded: Any, kind: Scalar) -> None:
    """A number that is never negative needs no care in a division, or as a set."""
    if kind.limits and kind.limits[0] >= 0:
        # LLVM's range leaves out its end, and wraps round: this is 0 to the largest number.
        least, beyond = loaded.type(0), loaded.type(-(2 ** (loaded.type.width - 1)))
        loaded.set_metadata("range", loaded.module.add_metadata([least, beyond]))
