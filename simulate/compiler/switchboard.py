"""Calls to strategies, and the number of players. Both are settled only when a kernel is linked.

All calls to strategies go through one function, the switchboard. In a shared kernel it calls an
address. A kernel that is tailored to a line-up has those strategies' code linked in, and the
address only picks among them, so the optimiser can merge them with the loop. Such a kernel also
has the number of players as a constant, which unrolls the loops over seats.
"""

from collections.abc import Mapping
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target

from simulate.compiler.convention import ADDRESSES
from simulate.compiler.lowerings import I64
from simulate.core.policy import Policy

_SWITCHBOARD, _PLAYERS = "pomsim_switchboard", "pomsim_known_players"
SYMBOLS = _SWITCHBOARD, _PLAYERS
ANY_PLAYERS = 0
_NOT_LINKED = "this kernel was tailored to other strategies"
_ARGUMENTS = (*ADDRESSES, types.int64)  # those of a strategy, and then its address
_exported: dict[str, Policy] = {}  # compiled callers may outlive the strategy that they name


def _function_type(arguments: tuple[Any, ...]) -> Any:
    return cpu_target.target_context.call_conv.get_function_type(types.int64, arguments)


def emit_call(context: Any, builder: Any, address: Any, arguments: list[Any]) -> Any:
    """Call the strategy at `address`, pass on what it raises, and give its action."""
    switchboard = cgutils.get_or_insert_function(
        builder.module, _function_type(_ARGUMENTS), _SWITCHBOARD
    )
    status, action = context.call_conv.call_function(
        builder, switchboard, types.int64, _ARGUMENTS, [*arguments, address]
    )
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status.code)):
        context.call_conv.return_status_propagate(builder, status)
    return action


def emit_players(builder: Any, stored: Any) -> Any:
    """The number of players: the kernel's own if it has one, or else that of a record."""
    module = builder.module
    known = builder.load(module.globals.get(_PLAYERS) or ir.GlobalVariable(module, I64, _PLAYERS))
    return builder.select(builder.icmp_signed("==", known, I64(ANY_PLAYERS)), stored, known)


def name_address(fingerprint: str, address: int) -> str:
    """A symbol for a strategy's address, since the number itself is no use to another process."""
    symbol = f"pomsim_address_{fingerprint}"
    binding.add_symbol(symbol, address)
    return symbol


def export_policy(symbol: str, policy: Policy) -> None:
    """Give compiled callers a strategy's policy with its defaults."""
    binding.add_symbol(symbol, _exported.setdefault(symbol, policy)._address)


def module_for(linked_in: Mapping[str, str], players: int) -> Any:
    """`linked_in` maps the symbols of strategies' addresses to those of their copies."""
    module, strategy_type = (
        cpu_target.target_context.create_module(_SWITCHBOARD),
        _function_type(ADDRESSES),
    )
    switchboard = ir.Function(module, _function_type(_ARGUMENTS), _SWITCHBOARD)
    switchboard.attributes.add("alwaysinline")
    builder = ir.IRBuilder(switchboard.append_basic_block())
    *passed_on, address = switchboard.args
    for address_symbol, copy in linked_in.items():
        known = builder.ptrtoint(ir.GlobalVariable(module, I64, address_symbol), I64)
        with builder.if_then(builder.icmp_unsigned("==", address, known), likely=True):
            callee = cgutils.get_or_insert_function(module, strategy_type, copy)
            builder.ret(builder.call(callee, passed_on))
    if linked_in:
        cpu_target.target_context.call_conv.return_user_exc(builder, RuntimeError, (_NOT_LINKED,))
    else:
        builder.ret(builder.call(builder.inttoptr(address, strategy_type.as_pointer()), passed_on))
    known_players = ir.GlobalVariable(module, I64, _PLAYERS)
    known_players.initializer, known_players.global_constant = I64(players), True
    return module
