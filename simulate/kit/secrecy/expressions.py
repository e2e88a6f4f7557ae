"""The values of a rule's expressions, as far as secrets go. `reading` adds those of calls."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType
from typing import Any

from simulate.core.errors import InputError
from simulate.core.namespaces import Namespace
from simulate.core.records import methods_of
from simulate.kit.actions import ActionKind, Actions, Argument, Stretch
from simulate.kit.layout import Records
from simulate.kit.rewriting import Same, outer_value
from simulate.kit.secrecy.effects import MOVING
from simulate.kit.secrecy.facts import (
    CONSTANT,
    HIDDEN,
    OPEN,
    Fact,
    Part,
    Secrets,
    any_of,
    listing,
    role,
    scalar,
)
from simulate.kit.secrecy.flow import Flow, Unreadable

_MAKING = ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_MOST_OBJECTS = 1000


class Expressions(Flow):
    """`of_X` gives the value of an expression of the type X."""

    def __init__(self, records: Records, stretches: tuple[Stretch, ...]) -> None:
        super().__init__(records)
        self._methods, self._stretches = methods_of(records.state), stretches  # type: ignore[arg-type]

    def value(self, node: ast.expr) -> Fact:
        found: Fact = getattr(self, f"of_{type(node).__name__}", self._of_any)(node)
        is_new = found.is_list and isinstance(node, (*_MAKING, ast.Call))
        return replace(found, lists=found.lists | {node}) if is_new else found

    def _of_any(self, node: ast.AST) -> Fact:
        """Arithmetic and the like. Lists that are added or repeated keep what they hold."""
        parts = [self.value(p) for p in ast.iter_child_nodes(node) if isinstance(p, ast.expr)]
        secrets = OPEN.union(*map(self.content, parts))
        lists = [part for part in parts if part.is_list]
        return replace(any_of(lists), identity=None).under(secrets) if lists else scalar(secrets)

    def of_Constant(self, node: ast.Constant) -> Fact:
        return Fact(identity=(CONSTANT, node.value))

    def of_Name(self, node: ast.Name) -> Fact:
        if node.id in self.point.variables:
            return self.point.variables[node.id]
        return next(map(constant, outer_value(self.frames[-1].function, node.id)), Fact())

    def of_NamedExpr(self, node: ast.NamedExpr) -> Fact:
        self.assign(node.target, self.value(node.value))
        return self.value(node.target)

    def of_Lambda(self, node: ast.Lambda) -> Fact:
        return Fact(objects=frozenset({Same(node)}))

    def of_Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Fact:
        items = [self.value(part) for part in node.elts]
        spread = [
            self.extent(i) for i, n in zip(items, node.elts, strict=True) if type(n) is ast.Starred
        ]
        item = any_of(items)
        return listing(item, OPEN.union(*spread, item.secrets if type(node) is ast.Set else OPEN))

    of_List = of_Set = of_Tuple

    def of_Dict(self, node: ast.Dict) -> Fact:
        item = any_of(self.value(part) for part in (*node.keys, *node.values) if part)
        return listing(item, item.secrets)

    def of_Starred(self, node: ast.Starred) -> Fact:
        items = self.value(node.value)
        return self.item(items, Fact()).under(self.extent(items))

    def of_Yield(self, node: ast.Yield) -> Fact:
        item = self.value(node.value) if node.value else Fact()
        self.frames[-1].results.append(listing(item).under(self.point.context))
        return Fact()

    def of_YieldFrom(self, node: ast.YieldFrom) -> Fact:
        raise Unreadable

    def of_ListComp(self, node: Any) -> Fact:
        def from_loop(loops: list[ast.comprehension]) -> tuple[Fact, Secrets]:
            if not loops:
                parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
                return any_of(map(self.value, parts)), OPEN
            extent = self.bind_item(loops[0].target, loops[0].iter)
            with self.under(extent):
                extent = extent.union(*(self.extent(self.value(test)) for test in loops[0].ifs))
                with self.under(extent):
                    item, further = from_loop(loops[1:])
            return item, extent | further

        outer = dict(self.point.variables)
        for _ in range(2):  # what one round does to the zones bears on the next
            item, extent = from_loop(node.generators)
        self.point.variables |= outer
        is_set = isinstance(node, ast.SetComp | ast.DictComp)
        return listing(item.under(extent), extent | (item.secrets if is_set else OPEN))

    of_SetComp = of_DictComp = of_GeneratorExp = of_ListComp

    def of_IfExp(self, node: ast.IfExp) -> Fact:
        secrets = self.extent(self.value(node.test))
        with self.under(secrets):
            return any_of(map(self.value, (node.body, node.orelse))).under(secrets)

    def of_BoolOp(self, node: ast.BoolOp) -> Fact:
        secrets, values = OPEN, []
        for part in node.values:
            with self.under(secrets):
                values.append(self.value(part).under(secrets))
            secrets |= self.extent(values[-1])
        return any_of(values).under(secrets)

    def of_UnaryOp(self, node: ast.UnaryOp) -> Fact:
        operand = self.value(node.operand)
        return scalar(
            self.extent(operand) if isinstance(node.op, ast.Not) else self.content(operand)
        )

    def of_Compare(self, node: ast.Compare) -> Fact:
        """Everybody sees what kind of action one seat takes, whatever its arguments."""
        sides = list(map(self.value, (node.left, *node.comparators)))
        secrets = OPEN.union(*map(self.content, sides))
        is_of_kind = {side.roles for side in sides} == {frozenset({"action"}), frozenset({"kind"})}
        is_order = not isinstance(
            node.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn | ast.Is | ast.IsNot
        )
        if is_of_kind and not is_order:
            chosen = (side.secrets for side in sides if "kind" in side.roles)
            return scalar((secrets & HIDDEN).union(*chosen))
        return scalar(secrets)

    def of_Subscript(self, node: ast.Subscript) -> Fact:
        found = self.value(node.value)
        if isinstance(node.slice, ast.Slice):
            return found.under(self._of_any(node.slice).secrets)
        for index in getattr(node.slice, "elts", [node.slice]):
            found = self.item(found, self.value(index))
        return found

    def of_Attribute(self, node: ast.Attribute) -> Fact:
        return self._attribute(self.value(node.value), node.attr)

    def _attribute(self, owner: Fact, name: str) -> Fact:
        if "state" in owner.roles:
            if name in self.fields:
                return self.part(Part(name))
            if name in self._methods:
                raise Unreadable  # a method that is not called here could be called anywhere
            return Fact(identity=self.mover() if name == "seat" else None)
        if (owner.parts and name in MOVING) or "chance" in owner.roles:
            raise Unreadable
        found = [fact for held in owner.objects for fact in self._attributes_of(held.value, name)]
        rest = replace(owner, objects=frozenset(), identity=None)
        return any_of(found).under(owner.secrets) if found else rest.under(self.content(owner))

    def _attributes_of(self, holder: Any, name: str) -> Iterator[Fact]:
        if not isinstance(holder, ModuleType | Namespace | ActionKind | type):
            return
        try:
            value = getattr(holder, name)
        except (AttributeError, InputError):
            return
        if isinstance(value, Argument):
            kinds = (s.name for s in self._stretches if s.first == value.first)
            yield replace(constant(value), identity=(next(kinds, ""), name))
        elif isinstance(holder, type(Actions)) and type(value) is int:
            yield role("kind")
        else:
            yield constant(value)


def constant(value: Any) -> Fact:
    """A constant. A table of functions or of actions stands for all that it holds."""
    if isinstance(value, tuple | list | dict):
        items = list(value.values() if isinstance(value, dict) else value)[:_MOST_OBJECTS]
        return listing(
            any_of(constant(item) for item in items if not isinstance(item, int | float | str))
        )
    if isinstance(value, int | float | str):
        return Fact(identity=(CONSTANT, value))
    roles = frozenset({"kind"} if isinstance(value, ActionKind) else ())
    return Fact(objects=frozenset({Same(value)}), roles=roles)
