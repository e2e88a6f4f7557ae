"""Machine code, which runs without the GIL, for a function of addresses: cached, or compiled."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from llvmlite import binding
from numba.core import config
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from simulate.compiler import cache as store
from simulate.compiler import switchboard, tracebacks
from simulate.compiler.convention import Kernel, machine_kernel, require_known_convention
from simulate.compiler.reach import Reach
from simulate.core.listener import listener

_loaded: dict[str, Kernel] = {}


def is_switched_off() -> bool:
    """Whether the user has told numba to compile nothing, as people do to debug."""
    return bool(config.DISABLE_JIT)


@dataclass(frozen=True)
class LinkedStrategy:
    """A compiled strategy, for a tailored kernel to take in. Equal to any with the same code."""

    entry: Any = field(compare=False)
    reach: Reach = field(compare=False)
    address: int


def load_kernel(entry: Any, reached: Reach) -> Kernel:
    """Machine code for `entry`, which takes and returns ints. `reached` is `reach(entry)`."""
    key = store.key_for(reached.fingerprint)
    with global_compiler_lock:
        tracebacks.know(reached.functions)
        if not _load_if_cached(key):
            require_known_convention()
            listener().compiling()
            _register(key, _compile(entry, reached, key, {}, switchboard.ANY_PLAYERS))
        return _loaded[key]


def load_tailored(
    entry: Any,
    reached: Reach,
    strategies: Sequence[LinkedStrategy],
    players: int,
    may_compile: bool,
) -> Kernel | None:
    """As `load_kernel`, for these strategies and so many players. None if not yet compiled."""
    whole = reached.joined(strategy.reach for strategy in strategies)
    key = store.key_for(f"{whole.fingerprint} for {players}")
    with global_compiler_lock:
        entries = {
            switchboard.name_address(s.reach.fingerprint, s.address): s.entry for s in strategies
        }
        if not _load_if_cached(key) and may_compile:
            _register(key, _compile(entry, whole, key, entries, players))
        return _loaded.get(key)


def _load_if_cached(key: str) -> bool:
    """Whether the kernel is loaded, or could be from the cache."""
    if key not in _loaded:
        rtsys.initialize(cpu_target.target_context)
        if (result := _restore(key)) is not None:
            _register(key, result)
    return key in _loaded


def _register(key: str, result: Any) -> None:
    address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    _loaded[key] = machine_kernel(result.entry_point, address)


def _compile(entry: Any, reached: Reach, key: str, strategies: dict[str, Any], players: int) -> Any:
    from simulate.compiler.linking import build_kernel  # slow to import, and most runs need none

    return build_kernel(entry, reached, key, strategies, players)


def _restore(key: str) -> Any:
    """The cached kernel, or None if there is none or it cannot be used."""
    if (content := store.read(key)) is None:
        return None
    context = cpu_target.target_context
    try:
        needed, parts = pickle.loads(content)
        # Loading all of numba's libraries takes longer than a short run, so only do it on need.
        if not all(map(binding.address_of_symbol, needed)):
            context.refresh()
        # LLVM would end the process over a symbol that it cannot find.
        if not all(map(binding.address_of_symbol, needed)):
            return None
        return CompileResult._rebuild(context, *parts)
    except Exception:
        return None
