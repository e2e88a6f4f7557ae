"""Rule options and strategy parameters: their defaults, and the values that they take."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simulate.core.errors import InputError, suggestion, unknown
from simulate.core.failures import Failure
from simulate.core.parsing import (
    as_text,
    real_number,
    whole_number,
)

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTH |= dict.fromkeys(("false", "no", "off", "0"), False)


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


def find_setting(what: str, name: str, settings: Mapping[str, Setting]) -> Setting:
    """Letter case and hyphens for underscores are forgiven."""
    plain = name.strip().lower().replace("-", "_")
    matches = [settings[name]] if name in settings else []
    matches += [setting for key, setting in settings.items() if key.lower() == plain]
    if not matches:
        raise unknown(what, name, settings)
    return matches[0]
