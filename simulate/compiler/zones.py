"""Finding a card among a few, and closing its gap, on all of their places at once.

A loop over a hand ends at a place that the processor cannot predict. A vector needs no loop.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba.core import types

from simulate.compiler.lowerings import I1, I64, Lowering, lowers, reject_write
from simulate.compiler.references import address_in

_CARD, _LANE = ir.IntType(16), ir.IntType(32)


def _places(builder: Any, zone: Any, value: Any, first: int, lanes: int) -> Any:
    offset = zone.kind.start + first * _CARD.width // 8
    address = builder.gep(address_in(builder, value), [I64(offset)])
    return builder.bitcast(address, ir.VectorType(_CARD, lanes).as_pointer())


def _vector(kind: Any, numbers: Iterable[int]) -> Any:
    values = list(numbers)
    return ir.Constant(ir.VectorType(kind, len(values)), values)


def _repeated(builder: Any, number: Any, lanes: int) -> Any:
    empty = _vector(_CARD, [0] * lanes)
    first = builder.insert_element(empty, builder.trunc(number, _CARD), _LANE(0))
    return builder.shuffle_vector(first, empty, _vector(_LANE, [0] * lanes))


@lowers("find among few")
def _find(few: int, zone: Any, card: Any) -> Lowering | None:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        cards = builder.load(_places(builder, zone, values[0], 0, few), align=2)
        matches = builder.icmp_signed("==", cards, _repeated(builder, values[1], few))
        return builder.cttz(builder.zext(builder.bitcast(matches, ir.IntType(few)), I64), I1(0))

    return (types.int64(zone, types.int64), emit) if zone.kind.length >= few else None


@lowers("close gap among few")
def _close_gap(few: int, zone: Any, index: Any) -> Lowering | None:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        own, above = (_places(builder, zone, values[0], first, few) for first in range(2))
        gap = _repeated(builder, values[1], few)
        stays = builder.icmp_signed("<", _vector(_CARD, range(few)), gap)
        cards = builder.select(stays, builder.load(own, align=2), builder.load(above, align=2))
        builder.store(cards, own, align=2)
        return context.get_dummy_value()

    if not zone.writable:
        raise reject_write()
    return (types.none(zone, types.int64), emit) if zone.kind.length > few else None
