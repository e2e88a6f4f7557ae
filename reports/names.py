"""Users' names, made fit to show: harmless, and short enough for a sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reports.wording import counted, visible
from simulate.core.wording import YOU

_SEARCHES = "ismcts", "flatmc"
_LONGEST_NAME = 48
_LONGEST_STEM = 28
_PARAMETER = re.compile(r"(?<!:)[:,]\w+=")
_MULTILINE_KEYS = ("message", "position")


def short_names(names: Iterable[str]) -> dict[str, str]:
    """A distinct stand-in, such as "expert (35 parameters)", for each name that is too long."""
    short = {name: _abbreviated(name) for name in map(visible, names) if len(name) > _LONGEST_NAME}
    alike, seen = Counter(short.values()), Counter[str]()
    for name, label in short.items():
        seen[label] += 1
        short[name] = f"{label} #{seen[label]}" if alike[label] > 1 else label
    return short


def is_search(name: str) -> bool:
    return _PARAMETER.split(name)[0] in _SEARCHES


def seat_names(names: Sequence[str]) -> dict[str, str]:
    """As `short_names`. A person's rivals also lose any parameters that do not tell them apart."""
    short = short_names(names)
    if YOU not in names:
        return short
    plain = {
        name: "computer" if is_search(name) else _abbreviated(_PARAMETER.split(name)[0])
        for name in map(visible, names)
    }
    alike = Counter(plain.values())
    return short | {name: label for name, label in plain.items() if alike[label] == 1}


def _abbreviated(name: str) -> str:
    stem, *values = _PARAMETER.split(name)
    if len(stem) > _LONGEST_STEM:
        stem = f"…{stem[-_LONGEST_STEM:]}"  # a path ends with what tells it apart
    return f"{stem} ({counted(len(values), 'parameter')})" if values else stem


def renamed(value: Any, short: Mapping[str, str], key: str = "") -> Any:
    """A copy of JSON data with the short names, in which all text is `visible`."""
    if isinstance(value, str):
        text = visible(value, multiline=key in _MULTILINE_KEYS)
        return short.get(text, text)
    if isinstance(value, dict):
        return {renamed(name, {}): renamed(item, short, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [renamed(item, short) for item in value]
    return value


def presentable(summary: Mapping[str, Any]) -> dict[str, Any]:
    """The summary `renamed`, with `full_names` to say what each short name stands for."""
    rows = summary["strategies"] if "strategies" in summary else [summary["strategy"]]
    opponents = filter(None, map(summary.get, ("against", "field")))
    short = short_names([*(row["name"] for row in rows), *opponents])
    full_names = {label: name for name, label in short.items()}
    return {**renamed(summary, short), "full_names": full_names}
