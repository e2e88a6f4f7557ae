"""A guide as a strategy file, with each rule's sentence above its code."""

import ast
import json
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from simulate.core.game import GameSpec
from simulate.experiments.guide.rules import AVOIDED, LARGE, Condition, Rule, RuleSet
from simulate.experiments.guide.vocabulary.spelling import Speller
from simulate.experiments.guide.wording import how_to_use, named_points, sentence
from simulate.kit.terms import Vocabulary
from simulate.loading.catalog import game_names
from simulate.loading.paths import seen_from

FILE, NAME = "guide.py", "guide"
_WIDTH = 100
_FACTORS = {1: "{} / 8", 2: "{} / 4", 4: "{} / 2", 8: "{}", 16: "2 * {}"}


def _test(condition: Condition, vocabulary: Vocabulary) -> str:
    quantity, number = vocabulary.quantities[condition.quantity], condition.number
    if quantity.sort == "flag":
        is_plain = " " not in quantity.code.replace(", ", "")
        negated = f"not {quantity.code}" if is_plain else f"not ({quantity.code})"
        return quantity.code if number else negated
    bound = quantity.values[number].code if quantity.sort == "choice" else str(number)
    if condition.other:
        part = _FACTORS[abs(condition.eighths)].format(condition.other)
        bound = f"{bound} {'+' if condition.eighths > 0 else '-'} {part}".removeprefix("0 + ")
    return f"{quantity.code} {condition.relation} {bound}"


def _amount(guide: RuleSet, place: int) -> str:
    rule = guide.rules[place]
    if rule.map:
        return f"MAP[{rule.per}]"
    sign = "+" if rule.times > 0 else "-"
    if guide.form == "list":
        rank = guide.base(place) // LARGE if rule.points > 0 else AVOIDED
        return f"{rank} {sign} {rule.per} / LARGE" if rule.per else str(rank)
    part = rule.per if abs(rule.times) == 1 else f"{abs(rule.times)} * {rule.per}"
    if not rule.points:
        return part if rule.times > 0 else f"-{part}"
    return f"{rule.points} {sign} {part}" if rule.per else str(rule.points)


def _wrapped(text: str, first: str, later: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=first, subsequent_indent=later)


def _branch(rule: Rule, vocabulary: Vocabulary) -> list[str]:
    kind = vocabulary.kinds[rule.kind]
    ordered = sorted(rule.conditions, key=lambda test: test.quantity not in kind.quantities)
    first, *others = kind.code, *(_test(condition, vocabulary) for condition in ordered)
    line = f"    if {' and '.join([first, *others])}:"
    if len(line) <= _WIDTH:
        return [line]
    return ["    if (", f"        {first}", *(f"        and {test}" for test in others), "    ):"]


def _body(guide: RuleSet, vocabulary: Vocabulary) -> Iterator[str]:
    is_list = guide.form == "list"
    yield from () if is_list else ["    points = 0"]
    for place, rule in enumerate(guide.rules):
        number = "" if rule.map else f"{place + 1}. "
        yield from _wrapped(number + sentence(guide, rule, vocabulary), "    # ", "    # ")
        yield from _branch(rule, vocabulary)
        yield f"        {'return' if is_list else 'points +='} {_amount(guide, place)}"
    yield f"    return {0 if is_list else 'points'}"


def _constants(guide: RuleSet, vocabulary: Vocabulary) -> Iterator[str]:
    if guide.form == "list" and any(rule.per for rule in guide.rules):
        yield f"LARGE = {LARGE:_}  # so that a quantity only ranks the moves of its own rule"
    for rule in (rule for rule in guide.rules if rule.map):
        points = named_points(rule, vocabulary)
        yield "POINTS = {"
        items = ", ".join(f"{json.dumps(name)}:\0{value}" for name, value in points.items())
        yield from (line.replace("\0", " ") for line in _wrapped(f"{items},", "    ", "    "))
        yield "}  # fmt: skip"
        yield "MAP = points_by_square(POINTS)"


def _is_importable(module: Mapping[str, Any], game: GameSpec) -> bool:
    """Whether any process can import it by its name, or else no file has it."""
    name = module["__name__"]
    is_installed = any(
        member.source.module is module and member.name in game_names() for member in game.lineage()
    )
    is_ours = name.partition(".")[0] == "simulate" and name in sys.modules
    return is_ours or (is_installed and name[0] != "_") or "__file__" not in module


def _imports(code: str, game: GameSpec, vocabulary: Vocabulary, folder: Path) -> list[str]:
    """A user's game is imported from where it lies, so that the guide follows an edit to it."""
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    by_module, by_file = defaultdict(list, simulate=["scorer"]), defaultdict(list)
    for name in sorted(used & vocabulary.homes.keys()):
        module = vocabulary.homes[name]
        if _is_importable(module, game):
            by_module[module["__name__"]].append(name)
        else:
            file = Path(module["__file__"]).resolve()
            by_file[seen_from(str(folder.resolve()), str(file))].append(name)
    by_module["simulate"] += ["imported"] * bool(by_file)
    lines = []
    for module_name, names in sorted(by_module.items()):
        listed = ", ".join(sorted(names))
        if len(line := f"from {module_name} import {listed}") <= _WIDTH:
            lines.append(line)
        else:
            lines += [f"from {module_name} import (", *(f"    {n}," for n in sorted(names)), ")"]
    for path, names in by_file.items():
        arguments = ", ".join(map(json.dumps, [path, *names]))
        lines += ["", f"[{', '.join(names)}] = imported({arguments})"]
    return lines


def source_of(
    guide: RuleSet,
    game: GameSpec,
    vocabulary: Vocabulary,
    folder: Path,
    defined: Sequence[str] = (),
) -> str:
    """For a file in this folder. `defined` has the lines of any further constants."""
    speller = Speller(game, vocabulary)
    if game.source.exported_as:
        named = game.source.exported_as
        vocabulary.homes[named] = {"__name__": "simulate"}
    else:
        named = speller.name_of(game.source.declaration) or "game"
    title = json.dumps(game.title, ensure_ascii=False)[1:-1]
    count = f"{guide.lines} rule{'s' * (guide.lines != 1)}"
    meaning = "The move with the highest number is played, and among equals any."
    constants = [*defined, *_constants(guide, vocabulary)]
    lines = [
        *([*constants, "", ""] if constants else [""]),
        f"@scorer({named})",
        f"def {NAME}(view, action, params, rng):",
        f'    """Follows a guide of {count}.',
        "",
        f"    {meaning}",
        '    """',
        *_body(guide, vocabulary),
    ]
    imports = _imports("\n".join(lines), game, vocabulary, folder)
    heading = [
        f'"""How to play {title}, in {count}.',
        "",
        *_wrapped(how_to_use(guide, vocabulary), "", ""),
        '"""',
    ]
    return "\n".join([*heading, "", *imports, "", *lines, ""])
