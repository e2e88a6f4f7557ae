"""One function's LLVM code, with all that it calls, as it waits to be linked into kernels."""

from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary

_unpacked: list["Unoptimised"] = []


class Unoptimised(JITCodeLibrary):
    """Between kernels it is kept as bitcode. A game's modules would take hundreds of megabytes."""

    _module: Any = None
    _bitcode = b""

    @property
    def _final_module(self) -> Any:
        if self._module is None:
            self._final_module = binding.parse_bitcode(self._bitcode)
        return self._module

    @_final_module.setter
    def _final_module(self, module: Any) -> None:
        self._module = module
        _unpacked.append(self)

    def _pack(self) -> None:
        if self._finalized and self._module is not None:
            self._bitcode = self._bitcode or self._module.as_bitcode()
            self._module.close()
            self._module = None

    def _get_module_for_linking(self) -> Any:
        """As numba's, but on the module itself, which is never run, and not on a copy."""
        self._ensure_finalized()
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = "linkonce_odr"
        return self._final_module

    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def pack_all() -> None:
    while _unpacked:
        _unpacked.pop()._pack()
