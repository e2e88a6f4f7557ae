"""Reading a game's rules for their secrets: the values of expressions, and calls of all kinds."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any

from simulate.core.errors import InputError
from simulate.core.namespaces import Namespace
from simulate.core.origins import is_trusted, is_users_file
from simulate.core.records import methods_of
from simulate.kit.actions import ActionKind, Actions, Argument, Stretch
from simulate.kit.hooks import ARGUMENTS, Hooks
from simulate.kit.layout import Records
from simulate.kit.rewriting import Definition, correct_function, outer_value, source_of
from simulate.kit.secrecy.effects import MOVING, as_noted, as_noted_mixing
from simulate.kit.secrecy.facts import (
    CONSTANT,
    HIDDEN,
    OPEN,
    Fact,
    Part,
    Point,
    Same,
    Secrets,
    any_of,
    listing,
    role,
    scalar,
)
from simulate.kit.secrecy.findings import Secrecy
from simulate.kit.secrecy.flow import Flow, Frame, Unreadable, name_under

_STEPS = "setup", "head_start", "apply", "reveal"
_KEEP_LENGTH = list, tuple, reversed, enumerate, zip, iter, sorted
_HARMLESS = "builtins", "collections", "itertools", "math", "numpy", "simulate", "statistics"
_PRYING = "getattr", "setattr", "vars", "eval", "exec", "shuffle"
_ADDING = "append", "add", "insert", "extend", "update", "setdefault", "appendleft"
_LOOKING = "count", "index", "get", "copy", "keys", "values", "items", "any", "all", "sum", "tolist"
_TELLING = "show", "show_at", "show_card", "lacks", "lacks_card", "tell"
_MAKING = ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_MOST_OBJECTS = 1000


def secrecy_of(records: Records, stretches: tuple[Stretch, ...], hooks: Hooks) -> Secrecy:
    """Read the rules, and rewrite them so that they note what they do with cards."""
    concealed = {deck.cards for deck in records.decks}
    arguments = {(s.name, n): (s, v) for s in stretches for n, v in s.declared.arguments.items()}
    declared = Secrets(key for key, (stretch, _) in arguments.items() if stretch.declared.secret)
    cards = Secrets(k for k, (_, v) in arguments.items() if any(v is c for c in concealed))
    secrecy = Secrecy(secret_arguments=declared)
    try:
        if records.decks:
            # A card that an action names is secret if the rules may keep it out of sight.
            kept = _Reader(records, stretches, cards).read(hooks, _STEPS)
            reader = _Reader(records, stretches, declared | (kept & cards))
            reader.read(hooks, _STEPS)
            secrecy = replace(reader.secrecy, secret_arguments=reader.secret_arguments)
            reader.rewrite()
    except Unreadable:
        secrecy = Secrecy(secret_arguments=declared | cards, can_be_followed=False)
    try:
        sampler = _Reader(records, stretches, OPEN)
        sampler.read(hooks, ("sample",))
        secrecy.sampled = None if sampler.has_lost_sight else frozenset(sampler.changed)
    except Unreadable:
        secrecy.sampled = None
    return secrecy


class _Reader(Flow):
    """`of_X` gives the value of an expression of the type X."""

    def __init__(self, records: Records, stretches: tuple[Stretch, ...], secret: Secrets) -> None:
        super().__init__(records)
        self._methods, self._stretches = methods_of(records.state), stretches  # type: ignore[arg-type]
        self.secret_arguments, self.has_lost_sight = secret, False
        self._on_zones: dict[int, bool] = {}  # by site: whether its method is a zone's

    def read(self, hooks: Hooks, roles: tuple[str, ...]) -> Secrets:
        """Gives the arguments of the action that may stay out of sight."""
        given = {
            "state": role("state"),
            "chance": role("chance"),
            "action": role("action", self.secret_arguments),
            "actions": listing(role("action", HIDDEN)),
        }
        kept, self.point = OPEN, Point()
        for name in roles:
            if name != "head_start":  # which goes on from the set-up
                self.point = Point()
            if hook := getattr(hooks, name):
                self._call(hook, [given.get(argument, Fact()) for argument in ARGUMENTS[name]], {})
                kept |= self.point.kept
        return kept

    def rewrite(self) -> None:
        self.note_branches()
        self.flag_single_cards()
        for function, corrections in self.corrections.items():
            correct_function(function, corrections)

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
        return next(map(_known, outer_value(self.frames[-1].function, node.id)), Fact())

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
            yield replace(_known(value), identity=(next(kinds, ""), name))
        elif isinstance(holder, type(Actions)) and type(value) is int:
            yield role("kind")
        else:
            yield _known(value)

    def of_Call(self, node: ast.Call) -> Fact:
        method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
        owner = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else Fact()
        given = [self.value(argument).named() for argument in node.args]
        named = {word.arg or "": self.value(word.value).named() for word in node.keywords}
        secrets = OPEN.union(*map(self.content, (*given, *named.values())))
        if "state" in owner.roles and method in self._methods:
            self.point.mover = None if method == "end_turn" else self.point.mover
            return self._call(self._methods[method], [owner, *given], named)
        if "chance" in owner.roles:
            if method == "shuffle":
                self._shuffle(
                    [*node.args, *(word.value for word in node.keywords)][0],
                    *given,
                    *named.values(),
                )
            return scalar(HIDDEN)
        if self.zones(owner) and method in MOVING:
            return self._move(
                node, method, owner, dict(zip(MOVING[method], given, strict=False)) | named
            )
        if method in MOVING:
            self._require_one_sort(node, is_zone=False)
        if owner.parts and not owner.is_list:
            return self._of_part(node, method, owner, given).under(secrets)
        callee = self._attribute(owner, method) if method else self.value(node.func)
        functions = [
            held.value
            for held in callee.objects
            if callable(held.value) or isinstance(held.value, Definition)
        ]
        if method and not (functions and not owner.is_list):
            return self._of_list(node, method, owner, [*given, *named.values()])
        if any(isinstance(argument, ast.Starred) for argument in node.args) or not functions:
            return self._call(None, given, named)
        with self.under(callee.secrets):
            if isinstance(functions[0], Argument) and given:
                return self._argument(callee.identity, given[0]).under(callee.secrets)
            return any_of(self._call(f, given, named) for f in functions).under(callee.secrets)

    def _argument(self, argument: Any, action: Fact) -> Fact:
        if action.roles != {"action"} or not argument:
            return scalar(self.content(action))
        return scalar(
            action.secrets & (HIDDEN | {argument}),
            identity=argument if action.secrets - HIDDEN else None,
        )

    def _require_one_sort(self, node: ast.Call, is_zone: bool) -> int:
        """A call cannot be rewritten if it is sometimes a zone's, and sometimes a list's."""
        site = self.site_of(node, self.frames[-1])
        if self._on_zones.setdefault(site, is_zone) != is_zone:
            raise Unreadable
        return site

    def _move(self, node: ast.Call, method: str, zone: Fact, given: dict[str, Fact]) -> Fact:
        if zone.is_plain or "" in given:
            raise Unreadable
        site, frame = self._require_one_sort(node, is_zone=True), self.frames[-1]
        choices = (given[name].secrets for name in ("to", "other", "cards") if name in given)
        is_dropped = isinstance(frame.statement, ast.Expr) and frame.statement.value is node
        with self.under(zone.secrets.union(*choices)):
            if method == "sort":
                self.mix(zone, is_by_chance=False)
                self.secrecy.flags[site], result = 0, Fact()
            else:
                result = self.move(site, method, zone, given, is_dropped)
        if method == "remove" and node.args and isinstance(card := node.args[0], ast.Name):
            removed = self.point.variables.get(card.id, Fact())
            self.point.variables[card.id] = replace(
                removed, taken_from=result.taken_from, is_held=False
            )
        if self.followed(zone):
            self.correct(node, as_noted, site)
        return result

    def _shuffle(self, node: ast.expr, items: Fact) -> None:
        if self.zones(items) and items.is_plain:
            raise Unreadable
        with self.under(items.secrets if items.parts else OPEN):
            self.mix(items, is_by_chance=True)
        if self.followed(items):
            self.correct(node, as_noted_mixing)
        elif not self.zones(items):
            self.put_into(node, items, scalar(HIDDEN), Fact())
        self._require_one_sort(node, is_zone=bool(self.zones(items)))  # type: ignore[arg-type]

    def _of_part(self, node: ast.Call, method: str, owner: Fact, given: list[Fact]) -> Fact:
        """Any other method of a zone or an array."""
        assert isinstance(node.func, ast.Attribute)
        self.secrecy.tells_places |= method == "tell"
        if method in _TELLING:
            self.tell_of(owner)
        if method in ("fill", "swap") and given:
            self.put_into(node.func.value, owner, given[0], Fact())
            self.store({part.field for part in given[0].parts}, owner, Fact())
        return self.item(owner, Fact()) if method == "top" else scalar(self.content(owner))

    def _of_list(self, node: ast.Call, method: str, owner: Fact, given: list[Fact]) -> Fact:
        """A method of a list, a dict or a NumPy array, or of something that cannot be read."""
        assert isinstance(node.func, ast.Attribute)
        is_handed_over = any(fact.parts for fact in given) and not owner.is_list
        if "unreadable" in owner.roles or is_handed_over or any("state" in f.roles for f in given):
            return self._call(None, [owner, *given], {})
        secrets = OPEN.union(*map(self.content, given), *map(self._read_inner, given))
        holder = node.func.value
        is_variable = isinstance(holder, ast.Name) and holder.id in self.point.variables
        if method in _ADDING and given and is_variable:
            added = given[-1] if method in ("extend", "update") else listing(given[-1])
            self.grow(
                owner, added.under(OPEN if method == "append" else secrets), name_under(holder)
            )
        elif method in _ADDING and given:
            self.put_into(holder, owner, given[-1], scalar(secrets))
        elif method not in _LOOKING and owner.is_list:
            self.stir(owner, secrets, name_under(holder))
        elif not owner.is_list:
            self._hand_over(given, HIDDEN)
        is_whole = method in ("copy", "values", "items", "keys")
        return (owner if is_whole else self.item(owner, Fact())).under(secrets)

    def _hand_over(self, given: list[Fact], secrets: Secrets) -> None:
        """Code that cannot be read may change any list that it is given."""
        for fact in given:
            self.stir(fact, secrets)

    def _read_inner(self, function: Fact) -> Secrets:
        """A function that a library is given, such as a key, and calls with anything."""
        inner = [
            h.value for h in function.objects if isinstance(h.value, Definition | FunctionType)
        ]
        with self.under(HIDDEN if inner else OPEN):
            return OPEN.union(*(self.content(self._call(f, [], {})) for f in inner))

    def _call(self, function: Any, given: list[Fact], named: Mapping[str, Fact]) -> Fact:
        if written := vars(function).get("written") if isinstance(function, FunctionType) else None:
            function, given = written, given[: written.__code__.co_argcount]
        if isinstance(function, Definition):
            frame = self.frames[-1]
            inner = Frame(frame.function, frame.source, frame.statement, frame.mover)
            named = {**self._defaults(function.args, len(given)), **named}
            return self._enter(inner, function, dict(self.point.variables), given, named)
        is_own = isinstance(function, FunctionType) and is_users_file(function.__code__.co_filename)
        if is_own and (source := source_of(function)):
            return self._enter(Frame(function, source), source.definition, {}, given, named)
        return self._call_library(None if is_own else function, [*given, *named.values()])

    def _defaults(self, declared: ast.arguments, given: int) -> dict[str, Fact]:
        """Those of an inner function, which may be made from the state."""
        left = [*declared.posonlyargs, *declared.args][given:]
        pairs = (
            *zip(reversed(left), reversed(declared.defaults), strict=False),
            *zip(declared.kwonlyargs, declared.kw_defaults, strict=True),
        )
        return {argument.arg: self.value(default) for argument, default in pairs if default}

    def _enter(
        self,
        frame: Frame,
        definition: Definition,
        variables: dict[str, Fact],
        given: list[Fact],
        named: Mapping[str, Fact],
    ) -> Fact:
        if sum(other.definition is definition for other in self.frames) > 1:
            return scalar(HIDDEN)  # it calls itself, and two rounds have shown what it does
        frame.definition, declared = definition, definition.args
        if declared.vararg or declared.kwarg:
            return self._call_library(None, [*given, *named.values()])
        names = [argument.arg for argument in (*declared.posonlyargs, *declared.args)]
        variables |= dict.fromkeys((*names, *(a.arg for a in declared.kwonlyargs)), Fact())
        variables |= {**dict(zip(names, given, strict=False)), **named}
        return self.body(frame, definition, variables)

    def _call_library(self, function: Any, given: list[Fact]) -> Fact:
        secrets = OPEN.union(*map(self.content, given), *map(self._read_inner, given))
        module = str(getattr(function, "__module__", type(function).__module__)).partition(".")[0]
        is_harmless = function is not None and (
            module in _HARMLESS or (inspect.isfunction(function) and is_trusted(function))
        )
        has_access = any(f.parts or {"state", "unreadable", "chance"} & f.roles for f in given)
        is_prying = getattr(function, "__name__", "") in _PRYING
        if function in (map, filter):  # cards that they hand on can do no harm, but zones can
            is_prying = any(f.roles or self.item(f, Fact()).parts for f in given)
        if is_prying or not is_harmless:
            self._hand_over(given, HIDDEN)
        elif function is next:
            self._hand_over(given[:1], OPEN)
        if has_access and (is_prying or not is_harmless):
            self.has_lost_sight = True
            if not self.frames:
                raise Unreadable
            self.cannot_follow()
            return role("unreadable", HIDDEN)
        if function in (len, bool) and given:
            return scalar(self.extent(given[0]))
        if function is int and given:
            return given[0] if not given[0].parts else scalar(secrets)
        if function in _KEEP_LENGTH or function in (max, min, next):
            item = any_of(
                self.item(fact, Fact()) for fact in given if not fact.objects or fact.is_list
            )
            if function in (max, min, next):
                return any_of(
                    [item, *(fact for fact in given if len(given) > 1 and self.zones(fact))]
                ).under(secrets)
            item = listing(item) if function in (enumerate, zip) else item
            extent = OPEN.union(*map(self.extent, given))
            return listing(item.under(secrets if function is sorted else OPEN), extent)
        is_maker = module == "numpy" or function in (set, dict) or module == "collections"
        return scalar(secrets if is_harmless else HIDDEN, is_list=is_maker)


def _known(value: Any) -> Fact:
    """A constant. A table of functions or of actions stands for all that it holds."""
    if isinstance(value, tuple | list | dict):
        items = list(value.values() if isinstance(value, dict) else value)[:_MOST_OBJECTS]
        return listing(
            any_of(_known(item) for item in items if not isinstance(item, int | float | str))
        )
    if isinstance(value, int | float | str):
        return Fact(identity=(CONSTANT, value))
    roles = frozenset({"kind"} if isinstance(value, ActionKind) else ())
    return Fact(objects=frozenset({Same(value)}), roles=roles)
