"""Reading an author's functions for Python that would quietly mean something else.

To Python a card, a word and an action are all ints, and an array is a place in the state. So before
anything is played, the source is followed with what the declarations say of each value. Where the
author's meaning is plain, the function is corrected. Any other slip is refused, with its line.
"""

import ast
from collections.abc import Iterable
from typing import Any

from simulate.core.errors import InputError
from simulate.kit.proofreading.findings import Findings
from simulate.kit.proofreading.reader import Reading
from simulate.kit.proofreading.values import Declarations
from simulate.kit.rewriting import source_of

__all__ = ["Declarations", "proofread"]


def proofread(
    declarations: Declarations,
    functions: Iterable[tuple[Any, tuple[str, ...]]],
    compiled: bool,
    judge: Any = None,
) -> None:
    """Each function comes with its arguments, by their names in the manual: "state", "seat".

    `judge` is the function, if any, that has to tell rivals apart.
    """
    findings = Findings()
    if judge:
        _require_seat_is_read(judge, findings)
    reading = Reading(declarations, findings, compiled)
    for function, arguments in functions:
        reading.call(function, tuple(map(declarations.argument, arguments)))
    findings.correct_functions()
    if findings.slips:
        raise InputError(findings.account())


def _require_seat_is_read(judge: Any, findings: Findings) -> None:
    """With `state.seat` in the place of `seat`, every game would end in a tie."""
    if not (source := source_of(judge)):
        return
    seat = [parameter.arg for parameter in source.definition.args.args[1:]]
    nodes = list(ast.walk(source.definition))
    if not any(isinstance(node, ast.Name) and node.id in seat for node in nodes):
        for node in nodes:
            if isinstance(node, ast.Attribute) and node.attr == "seat":
                findings.refuse(
                    judge,
                    node,
                    f"{judge.__name__} gives every seat the same answer. Take (state, seat), and "
                    "use that `seat`; `state.seat` is only whoever was to move last.",
                )
