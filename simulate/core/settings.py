"""Rule options, strategy parameters and other values, parsed as people type them."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from simulate.core.errors import InputError, suggestion, unknown
from simulate.core.failures import Failure

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTH |= dict.fromkeys(("false", "no", "off", "0"), False)
_SUFFIXES = {"k": "e3", "m": "e6", "b": "e9", "g": "e9", "t": "e12", "%": "e-2"}
_GROUPED = re.compile(r"[+-]?\d{1,3}([, '\u00a0\u202f]\d{3})+")


@dataclass(frozen=True)
class Setting:
    """A named value with the type of its default."""

    name: str
    default: Any
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    help: str = ""

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        if self.choices:
            return ", ".join(self.choices)
        if self.low is not None:
            return f"{self.low:,} to {self.high:,}"
        names = {int: "a whole number", float: "a number", str: "a file"}
        return names.get(type(self.default), "a strategy")

    def out_of_range(self, owner: str) -> Failure:
        """For a value that one strategy gives to a parameter of another, its `owner`."""
        return Failure(ValueError, f"{self.name} of {owner} must be from {self.allowed}, not {{0}}")

    def parse(self, value: object) -> Any:
        text = str(value).strip()
        if isinstance(self.default, bool):
            if text.lower() not in _TRUTH:
                raise InputError(f"{self.name} must be true or false, not {text!r}.")
            return _TRUTH[text.lower()]
        if self.choices:
            if text.lower() not in self.choices:
                hint = suggestion(text, self.choices)
                raise InputError(f"{self.name} cannot be {text!r}. {hint}")
            return text.lower()
        if isinstance(self.default, int):
            low, high = (-(2**62), 2**62) if self.low is None else (self.low, self.high)
            return whole_number(self.name, value, int(low), int(high or 0))
        if isinstance(self.default, float):
            return real_number(self.name, value, self.low, self.high)
        return text


class SeatSetting(Setting):
    """A value for each seat, as in 0/1/2/2, or one for all."""

    @property
    def allowed(self) -> str:
        return f"{super().allowed} for each seat"

    def parse(self, value: object) -> Any:
        values = self._values(value)
        texts = [f"{v:g}" if isinstance(v, float) else as_text(v) for v in values]
        return "/".join(texts) if len(values) > 1 else values[0]

    def _values(self, value: object) -> list[Any]:
        parts = value if isinstance(value, list | tuple) else str(value).split("/")
        if not parts:
            raise InputError(f"{self.name} needs a value for each seat, as in 0/1/2/2.")
        return [Setting.parse(self, str(part).replace("½", ".5")) for part in parts]

    def by_seat(self, value: object, players: int) -> list[Any]:
        values = self._values(value)
        if len(values) not in (1, players):
            raise InputError(
                f"{self.name}={value} has {len(values)} values, but there are {players} players. "
                "Give one for each seat, or one for all."
            )
        return values * (players // len(values))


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


def find_setting(what: str, name: str, settings: Mapping[str, Setting]) -> Setting:
    """Letter case and hyphens for underscores are forgiven."""
    plain = name.strip().lower().replace("-", "_")
    matches = [settings[name]] if name in settings else []
    matches += [setting for key, setting in settings.items() if key.lower() == plain]
    if not matches:
        raise unknown(what, name, settings)
    return matches[0]
