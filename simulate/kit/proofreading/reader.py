"""Following a function's statements, and its calls of other functions."""

import ast
import builtins
import inspect
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from types import FunctionType
from typing import Any

from simulate.core.origins import is_users_file
from simulate.core.records import methods_of
from simulate.kit.actions import ActionKind, Argument
from simulate.kit.proofreading import corrections
from simulate.kit.proofreading.calls import TAKING_OUT, Call
from simulate.kit.proofreading.checks import Checks, Term
from simulate.kit.proofreading.expressions import Effects, Expressions
from simulate.kit.proofreading.findings import Findings
from simulate.kit.proofreading.values import (
    NOTHING,
    Array,
    Constant,
    Declarations,
    Given,
    Items,
    Method,
    Number,
    Several,
    Value,
    either,
    item_of,
)
from simulate.kit.rewriting import Definition, source_of

_MOST_READINGS = 50  # of one function, each with other arguments


class Reading:
    """One pass over the functions of a game, or over a strategy."""

    def __init__(self, declarations: Declarations, findings: Findings, compiled: bool) -> None:
        self.declarations, self.findings, self.compiled = declarations, findings, compiled
        self._results: dict[object, tuple[Value, Effects]] = {}
        self._times_read = Counter[FunctionType]()

    def call(self, function: Any, arguments: tuple[Value, ...]) -> tuple[Value, Effects]:
        """What a function gives for these arguments, and what it does."""
        if not (
            isinstance(function, FunctionType) and is_users_file(function.__code__.co_filename)
        ):
            return None, Effects()
        key = function, arguments, self.findings.is_muted
        if key not in self._results:
            self._results[key] = None, Effects()  # for a function that calls itself
            self._times_read[function] += 1
            if self._times_read[function] <= _MOST_READINGS and (source := source_of(function)):
                reader = _Reader(self, function)
                self._results[key] = reader.body(source.definition, arguments), reader.effects
        return self._results[key]


class _Reader(Expressions):
    """`do_X` reads a statement of the type X."""

    def __init__(self, reading: Reading, function: FunctionType) -> None:
        super().__init__(Checks(function, reading.declarations, reading.findings, reading.compiled))
        self.reading = reading
        self.result: Value = NOTHING

    def body(self, definition: Definition, arguments: tuple[Value, ...]) -> Value:
        outer = self.variables, self.result
        self.variables, self.result = dict(self.variables), NOTHING
        for node in ast.walk(definition.args):
            if isinstance(node, ast.arg):
                self.variables[node.arg] = None
        parameters = (*definition.args.posonlyargs, *definition.args.args)
        self.variables |= {p.arg: value for p, value in zip(parameters, arguments, strict=False)}
        if isinstance(definition, ast.Lambda):
            self.result = self.value(definition.body)
        else:
            self.run(definition.body)
        result, (self.variables, self.result) = self.result, outer
        is_generator = any(isinstance(node, ast.Yield) for node in ast.walk(definition))
        return None if result == NOTHING or is_generator else result

    def run(self, statements: Iterable[ast.AST]) -> None:
        for statement in statements:
            getattr(self, f"do_{type(statement).__name__}", self._do_parts)(statement)

    def _do_parts(self, node: ast.AST) -> None:
        """For all that has no method of its own: whatever it assigns is then unknown."""
        for part in ast.iter_child_nodes(node):
            if isinstance(getattr(part, "ctx", None), ast.Store):
                self._assign(part, Term(part, None))  # type: ignore[arg-type]
            elif isinstance(part, ast.expr):
                self.value(part)
            else:
                self.run([part])
        for name in (getattr(node, key, None) for key in ("name", "asname", "rest")):
            if isinstance(name, str):
                self.variables[name] = None

    def _branches(self, *branches: list[Any]) -> None:
        """Read each from the same start, and keep what holds after any of them."""
        start, before = self.variables, self.effects.overwritten
        ends, written = [], before
        for branch in branches:
            self.variables, self.effects.overwritten = dict(start), before
            self.run(branch)
            ends.append(self.variables)
            written += self.effects.overwritten[len(before) :]
        self.variables, self.effects.overwritten = {}, written
        for end in ends:
            for name, value in end.items():
                self.variables[name] = either(self.variables.get(name, NOTHING), value)

    def _loop(self, round: list[Any]) -> None:
        before = self.effects.overwritten
        with self.checks.findings.muted():
            self._branches(round, [])
        self.effects.overwritten = before
        self._branches(round, [])

    def do_If(self, node: ast.If) -> None:
        self.test(node.test)
        self._branches(node.body, node.orelse)

    def do_While(self, node: ast.While) -> None:
        self._loop([ast.Assert(node.test, None), *node.body])
        self.run(node.orelse)

    def do_Assert(self, node: ast.Assert) -> None:
        self.test(node.test)

    def do_For(self, node: ast.For) -> None:
        items = self.value(node.iter)
        item = item_of(items)
        if isinstance(items, Array):
            item = self._part(item, (*items.place, ast.unparse(node.target)))
        elsewhere, self.effects.shrunk = self.effects.shrunk, set()
        self._loop([_Binding(node.target, item), *node.body])
        wrapped = node.iter.args if isinstance(node.iter, ast.Call) else []
        is_lazy = wrapped and ast.unparse(node.iter.func) in ("enumerate", "zip")  # type: ignore[attr-defined]
        for source in wrapped if is_lazy else [node.iter]:
            zone = self.value(source)
            if isinstance(zone, Array) and zone.is_zone and {*zone.place[:1]} & self.effects.shrunk:
                self.checks.correct(source, corrections.over_a_copy)
        self.effects.shrunk |= elsewhere
        self.run(node.orelse)

    def do__Binding(self, binding: "_Binding") -> None:
        self._assign(binding.target, Term(binding.target, self._taken_now(binding.value)))

    def do_Match(self, node: ast.Match) -> None:
        subject = self.term(node.subject)
        for case in node.cases:
            for pattern in ast.walk(case.pattern):
                is_whole = pattern is case.pattern or isinstance(case.pattern, ast.MatchOr)
                if isinstance(pattern, ast.MatchValue) and is_whole:
                    self.checks.equality(subject, self.term(pattern.value))
        self._branches(*([case] for case in node.cases), [])

    def do_Return(self, node: ast.Return) -> None:
        self.result = either(self.result, self.value(node.value) if node.value else None)

    def do_Expr(self, node: ast.Expr) -> None:
        term = self.term(node.value)
        if isinstance(node.value, ast.Compare):
            self.checks.refuse(node, "this comparison does nothing. To set a field, write `=`.")
        elif isinstance(node.value, ast.Attribute | ast.Name):
            self.checks.called(term)

    def do_FunctionDef(self, node: ast.FunctionDef) -> None:
        self.variables[node.name] = Constant(node)
        self.body(node, ())

    def do_Assign(self, node: ast.Assign) -> None:
        term = self.term(node.value)
        for target in node.targets:
            self._assign(target, term)

    def do_AugAssign(self, node: ast.AugAssign) -> None:
        result = self._arithmetic(self.term(node.target), node.op, self.term(node.value))
        if isinstance(node.target, ast.Name):
            self.variables[node.target.id] = result

    def _assign(self, target: ast.expr, term: Term) -> None:
        if isinstance(target, ast.Name):
            self.variables[target.id] = term.value
        elif isinstance(target, ast.Tuple | ast.List):
            self._unpack(target.elts, term)
        elif isinstance(target, ast.Starred):
            self._assign(target.value, Term(term.node, None))
        elif isinstance(target, ast.Attribute | ast.Subscript):
            self._store(target, term)

    def _unpack(self, targets: list[ast.expr], term: Term) -> None:
        is_listed = isinstance(term.value, Several) and len(term.value.items) == len(targets)
        values = term.value.items if is_listed else [item_of(term.value)] * len(targets)  # type: ignore[union-attr]
        is_spelt = is_listed and isinstance(term.node, ast.Tuple)
        nodes = term.node.elts if is_spelt else targets  # type: ignore[attr-defined]
        for target, node, value in zip(targets, nodes, values, strict=True):
            self._assign(target, self._still_there(Term(node, value)))

    def _store(self, target: ast.Attribute | ast.Subscript, term: Term) -> None:
        self._add_item(target.value, term.value)
        place = self.value(target)
        if isinstance(place, Number) and place.is_stored and place.sort == "flag":
            self.checks.flag(term)
        elif isinstance(place, Number) and place.is_stored:
            self.checks.number(term, place, is_put=True)
        elif isinstance(place, Array) and place.place and not place.is_zone:
            self.effects.overwritten += (place.place,)

    def _add_item(self, holder: ast.expr, item: Value) -> None:
        """A list in a variable gets a further item."""
        if isinstance(holder, ast.Name) and isinstance(
            held := self.variables.get(holder.id), Items
        ):
            self.variables[holder.id] = Items(either(held.item, item))

    def of_Call(self, node: ast.Call) -> Value:
        callee = self.term(node.func)
        terms = list(map(self.term, node.args))
        keywords = {word.arg or "": self.term(word.value) for word in node.keywords}
        if any(isinstance(argument, ast.Starred) for argument in node.args):
            terms = []
        self._read_lambdas(terms, keywords)
        call, target = Call(self.checks, terms, keywords), callee.value
        if isinstance(target, Method):
            return self._call_method(node, target, call, terms, keywords)
        if isinstance(target, Given):
            return call.of_given(target.role, "")
        function = callee.constant
        if isinstance(function, ActionKind):
            return call.of_kind(function)
        if isinstance(function, Argument):
            return call.of_argument(function)
        if isinstance(function, Definition):
            self.variables, outer = (
                {n: v for n, v in self.variables.items() if v != target},
                self.variables,
            )
            result = self.body(function, tuple(term.value for term in terms))
            self.variables = outer
            return result
        if isinstance(function, FunctionType) and is_users_file(function.__code__.co_filename):
            return self._call_function(function, [], terms, keywords)
        self._forget_lists(terms, unless=function in vars(builtins).values())
        return call.of_library(function) if callable(function) else None

    def _read_lambdas(self, terms: list[Term], keywords: dict[str, Term]) -> None:
        for name, term in (*(("", term) for term in terms), *keywords.items()):
            if isinstance(term.node, ast.Lambda):
                is_key = name == "key" and len(terms) == 1
                self.body(term.node, (item_of(terms[0].value),) if is_key else ())

    def _forget_lists(self, terms: Iterable[Term], unless: bool = False) -> None:
        """A function may put anything into a list that it is given."""
        for term in () if unless else terms:
            self._add_item(term.node, None)

    def _call_method(
        self,
        node: ast.Call,
        method: Method,
        call: Call,
        terms: list[Term],
        keywords: dict[str, Term],
    ) -> Value:
        owner = Term(getattr(node.func, "value", node.func), method.owner)
        if isinstance(owner.value, Array):
            if method.name in TAKING_OUT:
                self.effects.shrunk.update(owner.value.place[:1])
            return call.of_array(owner, method.name)
        if isinstance(owner.value, Items):
            if method.name in ("append", "add", "insert", "extend") and terms:
                last = terms[-1].value
                self._add_item(owner.node, item_of(last) if method.name == "extend" else last)
            return owner.value.item if method.name == "pop" else None
        if not isinstance(owner.value, Given):
            if method.name == "get" and terms:
                self.checks.key(terms[0], owner)
            return None
        if owner.value.role not in ("state", "view"):
            return call.of_given(owner.value.role, method.name)
        function = methods_of(self.checks.declarations.record(owner.value.role))[method.name]
        return self._call_function(function, [owner.value], terms, keywords)

    def _call_function(
        self,
        function: FunctionType,
        first: list[Value],
        terms: list[Term],
        keywords: dict[str, Term],
    ) -> Value:
        self._forget_lists([*terms, *keywords.values()])
        values = [*first, *map(self._handed_over, terms)]
        for name in [*inspect.signature(function).parameters][len(values) :]:
            values.append(self._handed_over(keywords[name]) if name in keywords else None)
        result, effects = self.reading.call(function, tuple(values))
        self.effects.overwritten += effects.overwritten
        self.effects.shrunk |= effects.shrunk
        return self._taken_now(result)

    def _handed_over(self, term: Term) -> Value:
        """Without what would only make a function be read again, or holds only in the caller."""
        value = term.value
        if isinstance(value, Array):
            return replace(value, overwritten=())
        if isinstance(value, Number):
            return replace(value, is_stored=False, value=value.value if value.names else None)
        return None if isinstance(term.constant, Definition) else value


class _Binding(ast.AST):
    """Stands at the start of a loop's body, for the assignment to its variable."""

    def __init__(self, target: ast.expr, value: Value) -> None:
        self.target, self.value = target, value
