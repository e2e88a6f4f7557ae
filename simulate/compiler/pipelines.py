"""The compiler's passes for each kind of function. Users' code gets the most care."""

from contextlib import suppress
from functools import cache
from typing import Any

import numba
from llvmlite import ir as llvm
from numba.core import compiler, errors, ir, lowering
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering, NopythonTypeInference, type_inference_stage
from numba.core.untyped_passes import InlineClosureLikes, IRProcessing

from simulate.compiler import fidelity, idioms
from simulate.compiler.references import RecordReference, require_storable
from simulate.compiler.tracebacks import emit_place
from simulate.core.errors import PomsimError
from simulate.core.origins import is_trusted

INSERTED = *fidelity.INSERTED, *idioms.INSERTED  # functions that the passes add calls to


# Passes for parts of Python that our own code does without. Each costs time even so.
_UNUSED_BY_US = {
    *("with_lifting", "rewrite_semantic_constants", "Rewrite dynamic raises", "dead_branch_prune"),
    *("make_function_op_code_to_jit_function", "inline_inlinables", "find_literally"),
    *("literal_unroll", "LiteralPropagation", "nopython_rewrites", "dump_parfor_diagnostics"),
}


class _LowerWithLines(lowering.Lower):
    _line = 0

    def lower_inst(self, statement: Any) -> None:
        function = self.func_ir.func_id.func
        if statement.loc.filename == function.__code__.co_filename:
            self._line = statement.loc.line or self._line
        if isinstance(statement, ir.SetAttr):
            self._check_assignment(statement)
        current, known = self.builder.block, len(self.function.blocks)
        super().lower_inst(statement)
        if not isinstance(statement, ir.Return):
            # Any other statement returns only to pass an exception on.
            for block in (current, *self.function.blocks[known:]):
                if isinstance(block.terminator, llvm.Ret):
                    builder = llvm.IRBuilder(block)
                    builder.position_before(block.terminator)
                    emit_place(self.context, builder, function, self._line)

    def _check_assignment(self, statement: Any) -> None:
        """Only here is the value's type still known, before numba casts it to the field's."""
        record = self.typeof(statement.target.name)
        if isinstance(record, RecordReference) and statement.attr in record.kind._fields:
            kind, _ = record.kind._fields[statement.attr]
            require_storable(kind, self.typeof(statement.value.name))


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringWithLines(NativeLowering):
    _name = "pomsim_lowering_with_lines"

    @property
    def lowering_class(self) -> Any:
        return _LowerWithLines


@register_pass(mutates_CFG=True, analysis_only=False)
class _TypingAllLines(NopythonTypeInference):
    """Numba raises a function's first error alone. This gives it the others as `siblings`."""

    _name = "pomsim_typing_all_lines"

    def run_pass(self, state: Any) -> bool:
        try:
            super().run_pass(state)
        except errors.TypingError as error:
            contexts = state.typingctx, state.targetctx
            with suppress(errors.NumbaError):  # as when a global has no type, which ends all typing
                error.siblings = type_inference_stage(
                    *contexts, state.func_ir, state.args, state.return_type, raise_errors=False
                ).typing_errors
            raise
        fidelity.refuse_text_for_numbers(state.func_ir, state.typemap)
        return True


def _drop(manager: Any, names: set[str]) -> None:
    if missing := names - {step.name() for step, _ in manager.passes}:
        raise PomsimError(
            f"numba {numba.__version__} lacks compiler passes that pomsim expects: "
            f"{', '.join(sorted(missing))}. Install a version that pomsim allows."
        )
    manager.passes = [(step, text) for step, text in manager.passes if step.name() not in names]


def _replace(manager: Any, theirs: Any, ours: Any) -> None:
    manager.add_pass_after(ours, theirs)  # which raises if numba no longer has that pass
    manager.passes = [(step, text) for step, text in manager.passes if step is not theirs]


@cache
def _pipeline(*, faithful: bool, with_lines: bool) -> Any:
    class Pipeline(compiler.CompilerBase):
        def define_pipelines(self) -> list[Any]:
            manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            if faithful:
                manager.add_pass_after(idioms.RewriteIdioms, IRProcessing)
                manager.add_pass_after(fidelity.GuardIntegers, InlineClosureLikes)
            else:
                _drop(manager, _UNUSED_BY_US)
            _replace(manager, NopythonTypeInference, _TypingAllLines)
            if with_lines:
                _replace(manager, NativeLowering, _LoweringWithLines)
            manager.finalize()
            return [manager]

    return Pipeline


def pipeline_for(function: Any) -> Any:
    is_users = not is_trusted(function)
    return _pipeline(faithful=is_users, with_lines=is_users or "rule" in vars(function))
