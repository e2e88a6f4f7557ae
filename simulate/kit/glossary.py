"""What an author has written about a game's fields and actions, for those who play or watch it.

It is kept apart from the layout, by which a learned player knows its table, so that rewording a
comment changes nothing else.
"""

import ast
import io
import linecache
import re
import tokenize
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from simulate.compiler.reach import globals_read, reach
from simulate.core.game import GameSpec, Setup
from simulate.kit.actions import Values
from simulate.kit.cards import Cards
from simulate.kit.fields import Array
from simulate.kit.names import SEATS, names_of

Glossary = dict[str, Any]
_FOR_TOOLS = re.compile(r"#\s*(noqa|type:|fmt:|isort:|pylint:|pyright:|TODO|FIXME).*")
_LABEL = re.compile(r'["“]([^"”]+)["”](?::\s*(.*))?')


def meanings_in(game: GameSpec) -> dict[tuple[bool, str], str]:
    """Of its fields, features and kinds of action: by whether it is an action, and its name."""
    meanings: dict[tuple[bool, str], str] = {}
    for one in reversed([*game.lineage()]):
        module = one.source.module
        meanings |= _meanings("".join(linecache.getlines(module.get("__file__") or "", module)))
    return meanings


def glossary_of(setup: Setup) -> Glossary:
    """As JSON: each field's meaning, each kind of action's meaning and arguments."""
    game, meanings = setup.game, meanings_in(setup.game)
    shown = (field["name"] for field in setup.layout.get("fields", ()))
    fields = {name: meanings[False, name] for name in shown if (False, name) in meanings}
    labelled = {name: found for name, text in fields.items() if (found := _LABEL.fullmatch(text))}
    return {
        "fields": fields | {name: found[2] or "" for name, found in labelled.items()},
        "labels": {name: found[1] for name, found in labelled.items()},
        "actions": {
            kind.name: {
                "meaning": meanings.get((True, kind.name), ""),
                "arguments": [_argument(*pair) for pair in kind.declared.arguments.items()],
            }
            for kind in game.actions.stretches
        },
        "cards": (counted := _counted_cards(setup)),
        "only_for_setup": _only_for_setup(game, [*setup.layout.get("cards", ()), *counted]),
        **_written_numbers(setup),
    }


def _only_for_setup(game: GameSpec, decks: list[list[dict[str, Any]]]) -> list[str]:
    """The attributes of cards that nothing reads once play has begun."""
    attributes = {attribute for cards in decks for card in cards for attribute in card}
    return sorted(attributes & _read_only_by_setup(game)) if attributes else []


@lru_cache(maxsize=16)
def _read_only_by_setup(game: GameSpec) -> frozenset[str]:
    early, late = set[str](), set[str]()
    for role, hook in game.source.functions.items():
        for function in reach(hook, into_libraries=False).functions:
            (early if role == "setup" else late).update(
                globals_read(function.__code__, "LOAD_ATTR")
            )
    return frozenset(early - late)


def _written_numbers(setup: Setup) -> Glossary:
    """By card and attribute, those that an option has changed, if any."""
    written: dict[str, dict[str, Any]] = {}
    for number, _ in setup.game.cards.changes(setup.given):
        name = names_of(number.cards)[number.card]
        written.setdefault(name, {})[number.attribute] = number.default
    return {"written": written} if written else {}


def _counted_cards(setup: Setup) -> list[list[dict[str, Any]]]:
    """The layout lacks the cards that lie in no zone, and are only counted, as in a supply."""
    shapes = (part for field in setup.game.records.readable.values() for part in field.parts())
    labels = dict.fromkeys(shape.names for shape in shapes if isinstance(shape, Array))
    counted = (cards for cards in labels if isinstance(cards, Cards))
    described = (setup.game.cards.described(cards, setup.given) for cards in counted)
    return [cards for cards in described if cards not in setup.layout["cards"]]


def _argument(name: str, values: Values) -> dict[str, Any]:
    if isinstance(values, range) or values is SEATS:
        return {"name": name, "type": "seat" if values is SEATS else "number"}
    kind = "card" if isinstance(values, Cards) else "choice"
    return {"name": name, "type": kind, "names": list(names_of(values))}


@lru_cache(maxsize=16)
def _meanings(source: str) -> dict[tuple[bool, str], str]:
    """By whether it is an action, and its name: the docstring below it, or else its comment."""
    try:
        module = ast.parse(source)
    except SyntaxError:  # the file has changed since it was imported
        return {}
    comments = {
        token.start[0]: _FOR_TOOLS.sub("", token.string).lstrip("#")
        for token in tokenize.generate_tokens(io.StringIO(source).readline)
        if token.type == tokenize.COMMENT
    }
    found = {}
    for statement, following in _declarations(module):
        words = (_docstring(following) or comments.get(statement.end_lineno or 0, "")).split()
        called = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
        is_action = any(ast.unparse(function).endswith("action") for function in called)
        names = [name.rstrip("_") if is_action else name for name in _assigned(statement)]
        # A comment on a line that declares several is about those that it names, if any.
        for name in [name for name in names if name in words] or names:
            found[is_action, name] = " ".join(words)
    return {key: meaning for key, meaning in found.items() if meaning}


def _declarations(module: ast.Module) -> Iterator[tuple[ast.stmt, ast.stmt | None]]:
    """Each assignment in a class, with the statement after it."""
    for node in ast.walk(module):
        if isinstance(node, ast.ClassDef) and node.bases:
            pairs = zip_longest(node.body, node.body[1:])
            yield from (pair for pair in pairs if isinstance(pair[0], ast.Assign | ast.AnnAssign))


def _assigned(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _docstring(statement: ast.stmt | None) -> str:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
        return statement.value.value if isinstance(statement.value.value, str) else ""
    return ""
