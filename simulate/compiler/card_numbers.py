"""Machine code for `core.card_numbers`.

Constant numbers let LLVM unroll and fold a rule to half its time. So a function that reads them
has a *twin*, made from its LLVM code, which is called only for a position with a table. The twin
finds that table in Python's thread-specific storage, which needs no GIL.
"""

import ctypes
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils

from simulate.compiler.aliasing import field_tag, set_tag
from simulate.compiler.lowerings import BYTES, I64
from simulate.core.card_numbers import BLOCKS, FIRST_KEY, VIEW_FIELDS

_FINDER = "pomsim_block_in_force"  # from a key to the address of that block, or to null
_FINDER_SHAPE = ir.FunctionType(BYTES, [I64])

_storage = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
if ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_storage)):
    raise OSError("there is no thread-specific storage left")
binding.add_symbol("pomsim_storage", _storage)
for _verb in "get", "set":
    _function = ctypes.pythonapi[f"PyThread_tss_{_verb}"]
    binding.add_symbol(f"pomsim_storage_{_verb}", ctypes.cast(_function, ctypes.c_void_p).value)


def _call_storage(builder: Any, verb: str, returns: Any, *values: Any) -> Any:
    module, name = builder.module, "pomsim_storage"
    storage = module.globals.get(name) or ir.GlobalVariable(module, BYTES.pointee, name)
    shape = ir.FunctionType(returns, [BYTES] * (1 + len(values)))
    callee = cgutils.get_or_insert_function(module, shape, f"pomsim_storage_{verb}")
    return builder.call(callee, [storage, *values])


def load_table(builder: Any, kind: Any, position: Any) -> Any:
    """`position` is the address of a view or a state of this kind."""
    offset = kind._fields[next(iter(VIEW_FIELDS))][1]
    field = builder.gep(position, [I64(offset)], inbounds=True)
    table = builder.load(builder.bitcast(field, BYTES.as_pointer()))
    set_tag(table, field_tag(kind, offset))
    return table


def put_in_force(builder: Any, table: Any) -> None:
    _call_storage(builder, "set", ir.IntType(32), table)


def _finder_of_nothing(module: Any) -> Any:
    finder = cgutils.get_or_insert_function(module, _FINDER_SHAPE, _FINDER)
    if finder.is_declaration:
        finder.linkage = "linkonce_odr"
        finder.attributes.add("alwaysinline")
        ir.IRBuilder(finder.append_basic_block()).ret(BYTES(None))
    return finder


def _module_with_finder() -> Any:
    module = ir.Module()
    finder = ir.Function(module, _FINDER_SHAPE, _FINDER)
    # A table's keys never change, so LLVM may take a call out of a loop, or make one of two.
    for attribute in "inaccessiblememonly", "readonly", "nounwind", "noinline":
        finder.attributes.add(attribute)
    builder = ir.IRBuilder(finder.append_basic_block())
    table = _call_storage(builder, "get", BYTES)

    def word(index: Any) -> Any:
        return builder.load(builder.gep(builder.bitcast(table, I64.as_pointer()), [index]))

    with cgutils.for_range(builder, word(I64(BLOCKS))) as loop:
        place = builder.add(I64(FIRST_KEY), builder.mul(loop.index, I64(2)))
        with builder.if_then(builder.icmp_signed("==", word(place), finder.args[0])):
            builder.ret(builder.gep(table, [word(builder.add(place, I64(1)))]))
    builder.ret(BYTES(None))
    return module


def twin_of(module: Any, entry: str, name: str) -> Any:
    """Of an LLVM module that holds the function `entry` and all that it calls. In the twin, that
    has another name. None if it reads no number of a card.
    """
    if not any(function.name == _FINDER for function in module.functions):
        return None
    twin, finder = module.clone(), _module_with_finder()
    finder.triple, finder.data_layout = module.triple, module.data_layout
    twin.link_in(binding.parse_assembly(str(finder)))
    for function in twin.functions:
        if function.name == entry:
            function.name, function.linkage = name, "external"  # or linking would drop it
        elif function.name.startswith(("_ZN", _FINDER)) and not function.is_declaration:
            function.linkage = "internal"
    twin.get_function(_FINDER).name = f"{_FINDER}_of_twin"
    return twin


def row_in_force(builder: Any, place: tuple[int, int], written: Any) -> Any:
    """The address of a row's items. A function looks for each block once, as it starts."""
    key, offset = place
    blocks = vars(builder.function).setdefault("blocks_in_force", {})
    if key not in blocks:
        with builder.goto_entry_block():
            blocks[key] = builder.call(_finder_of_nothing(builder.module), [I64(key)])
    changed = builder.gep(blocks[key], [I64(offset)])
    is_changed = cgutils.is_not_null(builder, blocks[key])
    return builder.select(is_changed, changed, builder.bitcast(written, BYTES))
