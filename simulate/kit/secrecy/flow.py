"""Following the flow of secrets through a rule's statements.

Whether a move happened may hang on a secret, and then what a seat knows must not hang on it. That
cannot be told from the moves that did happen, so it is read from the source.
"""

import ast
import zlib
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any

from simulate.kit.rewriting import Correction, Definition, Same, Source, key_of
from simulate.kit.secrecy.effects import Effects, after_noting_branch, as_noted_replacement
from simulate.kit.secrecy.facts import (
    HIDDEN,
    OPEN,
    Fact,
    Point,
    Secrets,
    any_of,
    either,
    listing,
)

_MOST_ROUNDS = 8  # through a loop; what is known of its variables settles well before
_MOST_STATEMENTS = 200_000


class Unreadable(Exception):
    """The rules do something with the state that their source does not show."""


@dataclass
class Frame:
    function: FunctionType
    source: Source
    statement: ast.stmt | None = None
    mover: Hashable = None  # the identity of `state.seat` as that statement begins
    definition: Definition | None = None  # the function's own, or one that stands inside it
    results: list[Fact] = field(default_factory=list)
    exits: list[Point] = field(default_factory=list)
    outer: dict[str, Fact] = field(default_factory=dict)  # the variables of its caller
    returns: int = 0
    jumps: int = 0  # by `break` and `continue`


class Flow(Effects):
    """`do_X` reads a statement of the type X. A subclass reads expressions."""

    def __init__(self, records: Any) -> None:
        super().__init__(records)
        self.frames: list[Frame] = []
        self.corrections: dict[FunctionType, dict[Any, Correction]] = {}
        self.anchors: dict[int, tuple[FunctionType, ast.stmt, str]] = {}  # of branches, by site
        self._statements = 0

    def value(self, node: ast.expr) -> Fact:
        raise NotImplementedError

    def site_of(self, node: Any, frame: Frame) -> int:
        """The same number in every game that uses the function, wherever it moves in its file."""
        code, line = frame.function.__code__, node.lineno - frame.source.definition.lineno
        place = code.co_qualname, line, key_of(node)[2:], zlib.crc32(ast.dump(node).encode())
        return zlib.crc32(repr(place).encode()) >> 1

    def correct(self, node: ast.AST, *correction: Any) -> None:
        made = self.corrections.setdefault(self.frames[-1].function, {})
        made[key_of(node), "noted"] = correction

    def _anchor(self) -> tuple[int, Hashable]:
        """The site and the mover of the innermost statement under way with the state at hand."""
        variables = self.point.variables
        for frame in reversed(self.frames):
            states = (n for n, f in variables.items() if f.roles == {"state"} and not f.is_list)
            if frame.statement and (state := next(states, None)):
                site = self.site_of(frame.statement, frame)
                self.anchors[site] = frame.function, frame.statement, state
                return site, frame.mover
            variables = frame.outer
        raise Unreadable

    def note_branches(self) -> None:
        for site, (function, statement, state) in self.anchors.items():
            if self.secrecy.branches[site].matters:
                made = self.corrections.setdefault(function, {})
                made[key_of(statement), "then branch"] = after_noting_branch, state, site

    @contextmanager
    def under(self, secrets: Secrets) -> Iterator[None]:
        """Round what happens, or does not, by these secrets. A jump out of it carries them on."""
        if not secrets:
            yield
            return
        frame, outside = self.frames[-1], (self.point.context, self.point.branches)
        exits = frame.returns, frame.jumps
        self.point.context |= secrets
        self.enter_branch(*self._anchor())
        inside = self.point.context, self.point.branches
        yield
        self.compare_arrivals([self.point, *frame.exits[exits[0] :]])
        if exits == (frame.returns, frame.jumps):
            self.point.context, self.point.branches = outside
        else:
            self.point.context |= inside[0]
            self.point.branches |= inside[1]

    def cannot_follow(self) -> None:
        """Each seat loses track in any step that comes here, or might have."""
        with self.under(HIDDEN):
            self.lose_track()

    def body(self, frame: Frame, definition: Definition, variables: dict[str, Fact]) -> Fact:
        """Read a function from its start, and go on in its caller."""
        frame.outer, outside = self.point.variables, (self.point.context, self.point.branches)
        self.frames.append(frame)
        self.point.variables = variables
        if isinstance(definition, ast.Lambda):
            frame.results.append(self.value(definition.body))
        else:
            self.run(definition.body)
        for point in frame.exits:
            self.point = self.point.joined(point)
        self.frames.pop()
        self.point.variables, self.point.has_returned = frame.outer, False
        self.point.context, self.point.branches = outside
        return any_of(frame.results) if frame.results else Fact()

    def run(self, statements: Iterable[ast.stmt]) -> None:
        frame = self.frames[-1]
        outer = frame.statement, frame.mover
        for frame.statement in statements:
            self._statements += 1
            if self._statements > _MOST_STATEMENTS:
                raise Unreadable
            if not self.point.has_returned:
                frame.mover = self.mover()
                getattr(self, f"do_{type(frame.statement).__name__}", self._do_any)(frame.statement)
        frame.statement, frame.mover = outer

    def branches(self, secrets: Secrets, *ways: list[ast.stmt]) -> None:
        with self.under(secrets):
            start, ends = self.point, []
            for way in ways:
                self.point = start.copy()
                self.run(way)
                ends.append(self.point)
            for end in ends[:-1]:
                self.point = self.point.joined(end)

    def _do_any(self, node: Any) -> None:
        """`try`, `with` and the like. Whether a part of one runs may hang on anything."""
        for part in ast.iter_child_nodes(node):
            if isinstance(part, ast.expr | ast.withitem):
                self.value(part.context_expr if isinstance(part, ast.withitem) else part)
        blocks = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]
        blocks += [handler.body for handler in getattr(node, "handlers", [])]
        for block in filter(None, blocks):
            self.branches(HIDDEN, block, [])

    def do_If(self, node: ast.If) -> None:
        self.branches(self.extent(self.value(node.test)), node.body, node.orelse)

    def do_Match(self, node: ast.Match) -> None:
        subject = self.value(node.subject)
        patterns = [part for case in node.cases for part in ast.walk(case.pattern)]
        for name in filter(None, (getattr(pattern, "name", None) for pattern in patterns)):
            self.point.variables[name] = subject
        tests = [
            ast.Compare(node.subject, [ast.Eq()], [pattern.value])
            for pattern in patterns
            if isinstance(pattern, ast.MatchValue)
        ]
        secrets = OPEN if tests else self.content(subject)
        for test in (*tests, *filter(None, (case.guard for case in node.cases))):
            secrets |= self.extent(self.value(test))
        self.branches(secrets, *(case.body for case in node.cases), [])

    def do_While(self, node: ast.While) -> None:
        self._loop(node, lambda: self.extent(self.value(node.test)))

    def do_For(self, node: ast.For) -> None:
        self._loop(node, lambda: self.bind_item(node.target, node.iter))

    def _loop(self, node: ast.For | ast.While, begin_round: Any) -> None:
        frame, outside = self.frames[-1], (self.point.context, self.point.branches)
        returns, jumps = frame.returns, frame.jumps
        for _ in range(_MOST_ROUNDS):
            before = self.point.copy()
            self.branches(begin_round(), node.body, [])
            self.point = self.point.joined(before)
            if self.point == before:
                break
        else:
            raise Unreadable
        self.run(node.orelse)
        frame.jumps = jumps
        if frame.returns == returns:
            self.point.context, self.point.branches = outside

    def bind_item(self, target: ast.expr, source: ast.expr) -> Secrets:
        """Give a loop's variables their values. Gives the secrets on which its length hangs."""
        is_call = isinstance(source, ast.Call) and isinstance(target, ast.Tuple)
        function = self.value(source.func).objects if is_call else frozenset()  # type: ignore[attr-defined]
        arguments, targets = getattr(source, "args", []), getattr(target, "elts", [])
        if function == {Same(enumerate)} and len(targets) == 2 and len(arguments) == 1:
            index = Fact().named()
            items = self.value(arguments[0])
            self.assign(targets[0], index)
            self.assign(targets[1], self.item(items, index))
            return self.extent(items)
        if function == {Same(zip)} and len(targets) == len(arguments):
            return OPEN.union(*map(self.bind_item, targets, arguments))
        items = self.value(source)
        self.assign(target, self.item(items, Fact().named()))
        return self.extent(items)

    def do_Break(self, node: ast.stmt) -> None:
        self.frames[-1].jumps += 1

    do_Continue = do_Break

    def do_Return(self, node: ast.Return) -> None:
        frame = self.frames[-1]
        result = self.value(node.value) if node.value else Fact(is_plain=False)
        frame.results.append(result.under(self.point.context))
        frame.returns += 1
        frame.exits.append(self.point.copy())
        self.point.has_returned = True

    def do_FunctionDef(self, node: ast.FunctionDef) -> None:
        self.point.variables[node.name] = Fact(objects=frozenset({Same(node)}))

    def do_Nonlocal(self, node: ast.stmt) -> None:
        raise Unreadable

    do_Global = do_ClassDef = do_Nonlocal

    def do_Assign(self, node: ast.Assign) -> None:
        (target, *others), given = node.targets, node.value
        targets, values = (n.elts if isinstance(n, ast.Tuple) else [] for n in (target, given))
        if targets and len(targets) == len(values) and not others:
            for part, value in zip(targets, [*map(self.value, values)], strict=True):
                self.assign(part, value)
            return
        value = self.value(given)
        if isinstance(target, ast.Attribute) and isinstance(given, ast.Call) and value.taken_from:
            is_field = "state" in self.value(target.value).roles
            self.name_taken_card(
                self.site_of(given, self.frames[-1]), target.attr if is_field else ""
            )
        if isinstance(target, ast.Subscript) and not others and self._replace(node, target, value):
            return
        for target in node.targets:
            self.assign(target, value)

    def _replace(self, node: ast.Assign, target: ast.Subscript, card: Fact) -> bool:
        """`row[index] = card` can be followed where everybody sees it happen."""
        if any(isinstance(part, ast.Call) for part in ast.walk(target)):
            return False
        zone, index = self.value(target.value), self.value(target.slice)
        is_seen = not (self.point.context or self.content(zone) or index.secrets or zone.is_plain)
        if not (is_seen and self.followed(zone)) or isinstance(target.slice, ast.Tuple):
            return False
        site = self.site_of(node, self.frames[-1])
        self.move(site, "replace", zone, {"card": card, "index": index}, is_dropped=True)
        self.correct(node, as_noted_replacement, site)
        return True

    def do_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))

    def do_AugAssign(self, node: ast.AugAssign) -> None:
        result = self.value(ast.BinOp(node.target, node.op, node.value))
        if isinstance(node.target, ast.Name) and (holder := self.value(node.target)).is_list:
            self.grow(holder, result)
        self.assign(node.target, result)

    def do_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                holder, index = self.value(target.value), self.value(target.slice)
                self.stir(holder, self.content(index), name_under(target))

    def assign(self, target: ast.expr, value: Fact) -> None:
        if isinstance(target, ast.Name):
            self.point.variables[target.id] = value.under(self.point.context).named()
        elif isinstance(target, ast.Tuple | ast.List):
            for part in target.elts:
                self.assign(part, self.item(value, Fact()))
        elif isinstance(target, ast.Starred):
            self.assign(target.value, listing(value))
        elif isinstance(target, ast.Attribute):
            self._set_field(target, value)
        elif isinstance(target, ast.Subscript):
            holder, index = self.value(target.value), self.value(target.slice)
            for position in getattr(target.slice, "elts", [])[:-1]:
                holder = self.item(holder, self.value(position))
            self.put_into(target.value, holder, value, index)

    def _set_field(self, target: ast.Attribute, value: Fact) -> None:
        if "state" not in self.value(target.value).roles:
            self.put_into(target.value, Fact(), value, Fact())
        elif target.attr == "seat":
            self.point.mover = value.identity
        elif target.attr in self.fields:
            self.store([target.attr], value, Fact())

    def put_into(self, node: ast.expr, holder: Fact, value: Fact, index: Fact) -> None:
        """A value goes into an array, a zone or a list of the function's own."""
        if self.followed(holder):
            self.cannot_follow()
        self.store({part.field for part in holder.parts}, value, index.under(holder.secrets))
        if holder.is_plain or holder.is_list:
            name = name_under(node)
            if name not in self.point.variables:
                raise Unreadable  # it lies outside the state, and outlasts the step
            chosen = OPEN if isinstance(node, ast.Name) else holder.secrets
            self.grow(holder, listing(value).under(index.secrets | chosen), name)

    def grow(self, holder: Fact, more: Fact, name: str = "") -> None:
        """A list gets more in it. So may any other, here or in a caller, which is the same list,
        holds it or lies in it. Which of those it is hangs on the list's own secrets.
        """
        variables, more = self.point.variables, more.under(self.point.context)
        for scope in (variables, *(frame.outer for frame in self.frames)):
            for other, fact in scope.items():
                if scope is variables and other == name:
                    scope[other] = replace(either(fact, more), identity=fact.identity)
                elif fact.lists & holder.lists:
                    grown = either(fact, more.under(holder.secrets))
                    scope[other] = replace(grown, identity=fact.identity)

    def stir(self, holder: Fact, secrets: Secrets, name: str = "") -> None:
        """A list loses items or changes its order, by these secrets and by its own."""
        nothing_new = listing(Fact(is_plain=False))
        self.grow(holder, nothing_new.under(secrets | self.content(holder)), name)


def name_under(node: ast.expr) -> str:
    """The variable that a chain of indexes and attributes starts from, if any."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return getattr(node, "id", "")
