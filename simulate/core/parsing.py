"""Numbers, lists and NAME=VALUE, read as people type them."""

import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal, InvalidOperation

from simulate.core.errors import InputError

MAX_NESTING = 32
_SUFFIXES = {"k": "e3", "m": "e6", "b": "e9", "g": "e9", "t": "e12", "%": "e-2"}
_GROUPED = re.compile(r"[+-]?\d{1,3}([, '\u00a0\u202f]\d{3})+")


def _decimal(name: str, value: object) -> Decimal:
    text = str(value).strip().lower().replace("−", "-")
    if _GROUPED.fullmatch(text):
        text = re.sub(r"[^\d+-]", "", text)
    if text[-1:] in _SUFFIXES:
        text = text[:-1].rstrip() + _SUFFIXES[text[-1]]
    try:
        number = Decimal(text)
    except InvalidOperation:
        number = Decimal("nan")
    if not number.is_finite():
        raise InputError(f"{name} must be a number, not {str(value)!r}.")
    return number


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """Read 1000000, 1e6, 1M, 1_000_000 or 1,000,000."""
    number = _decimal(name, value)
    if re.fullmatch(r"[1-9]\d{0,2}\.000", str(value).strip()):
        raise InputError(f"{name} could mean {int(number)} or {int(number)}000. Leave out the dot.")
    if not low <= number <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}, not {value}.")
    if number != int(number):
        raise InputError(f"{name} must be a whole number, not {value}.")
    return int(number)


def real_number(name: str, value: object, low: float | None, high: float | None) -> float:
    """Read 0.001, 1e-3 or 0.1%."""
    number = float(_decimal(name, value))
    if not math.isfinite(number):
        raise InputError(f"{name} is too large: {value}.")
    if low is not None and high is not None and not low <= number <= high:
        raise InputError(f"{name} must be from {low:g} to {high:g}, not {value}.")
    return number


def is_too_deep(value: object) -> bool:
    """Whether lists and tables nest beyond MAX_NESTING. Walking them could exhaust the stack."""
    level = [value]
    for _ in range(MAX_NESTING + 1):
        # By identity, as a list may hold another many times over, or itself.
        nests = {id(item): item for item in level if isinstance(item, list | tuple | Mapping)}
        if not nests:
            return False
        level = [
            item
            for nest in nests.values()
            for item in (nest.values() if isinstance(nest, Mapping) else nest)
        ]
    return True


def as_text(value: object) -> str:
    """The value as a user would type it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def split_commas(text: str) -> list[str]:
    """Split at commas outside brackets, dropping blanks."""
    parts, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def join_commas(parts: Iterable[str]) -> str:
    """For `split_commas` to read: a part with commas of its own goes in brackets."""
    return ",".join(map(_bracketed, parts))


def join_assignments(texts: Mapping[str, str]) -> str:
    """As in `a=1,b=(c:d=2,e=3)`."""
    return ",".join(f"{name}={_bracketed(text)}" for name, text in texts.items())


def _bracketed(text: str) -> str:
    return f"({text})" if len(split_commas(text)) > 1 else text


def assignments(what: str, texts: Iterable[str]) -> dict[str, str]:
    """Read texts of the form NAME=VALUE."""
    found: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise InputError(f"Write each {what} as NAME=VALUE, not {text!r}.")
        if found.setdefault(name, value) != value:
            raise InputError(f"The {what} {name} is given twice, as {found[name]} and {value}.")
    return found
