"""The values of a sweep's axis: lists such as `a,b`, and ranges such as `0..6` or `0..1:0.25`."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import product

from simulate.core.errors import InputError
from simulate.core.parsing import as_text, join_commas, split_commas

MAX_SETTINGS = 400
_NUMBER = r"\s*([+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d\d?)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def parse_range(name: str, text: str) -> tuple[Decimal, Decimal, Decimal | None] | None:
    """The ends and step of `LOW..HIGH[:STEP]`, or None if the text is no range."""
    found = _RANGE.fullmatch(text)
    if not found:
        return None
    low, high = Decimal(found[1]), Decimal(found[2])
    step = Decimal(found[3]) if found[3] else None
    if high < low or (step is not None and step <= 0):
        raise InputError(f"The range {name}={text} is empty. Write it from low to high.")
    return low, high, step


def axis_values(name: str, given: object) -> list[str]:
    parts = [as_text(v) for v in given] if isinstance(given, list) else split_commas(as_text(given))
    values = []
    for part in parts:
        if not (ends := parse_range(name, part)):
            values.append(part)
            continue
        low, high, step = ends
        if step is None and (low != int(low) or high != int(high)):
            raise InputError(f"The range {name}={part} needs a step, as in {part}:0.1.")
        steps = int((high - low) / (step or 1)) + 1
        require_small_grid(steps)
        values += [str(low + index * (step or 1)) for index in range(steps)]
    if not values:
        raise InputError(f"--vary {name} has no values. Write {name}=A,B or {name}=LOW..HIGH.")
    return values


def require_small_grid(settings: int) -> None:
    if settings > MAX_SETTINGS:
        raise InputError(f"That makes {settings:,} settings, and the limit is {MAX_SETTINGS}.")


def grid(axes: Mapping[str, list[str]], times: int = 1) -> list[dict[str, str]]:
    """Every combination of the axes' values. Each is to be played so many `times`."""
    require_small_grid(math.prod(map(len, axes.values())) * times)
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def axis_texts(axes: Mapping[str, list[str]]) -> list[str]:
    """As --vary takes them."""
    return [f"{key}={join_commas(values)}" for key, values in axes.items()]
