"""TOML, as people type it and as editors save it."""

import io
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from simulate.core.errors import InputError
from simulate.core.parsing import MAX_NESTING, is_too_deep

MAX_BYTES = 1_000_000
_WIDEST_LINE = 100
# Strings and comments come first, so that nothing within them is taken for a slip. A string that is
# left open runs to the end, which keeps the scan linear.
_PARTS = re.compile(
    r"""
    "{3} (?: \\. | [^\\] )*? (?: "{3,5} | \Z ) | '{3} .*? (?: '{3,5} | \Z )
    | " (?: \\. | [^"\\\n] )*+ " | ' [^'\n]*+ ' | \# [^\n]*
    | [“”„]{3} (?P<lines> .*? ) (?: [“”"]{3} | \Z )
    | [“”„"] (?P<double> [^“”„"\\\n]*+ ) [“”"]
    | [‘’'] (?P<single> [^‘’'\n]*+ ) [‘’']
    | ["'] [^\n]*
    | (?P<truth> (?<! [\w-] ) (?: true | false ) (?! [\w.-] | [ ]*= ) )
    | [\u00a0−]
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_QUOTES = {"lines": '"""', "double": '"', "single": "'"}
_SIGNS = {"\u00a0": " ", "−": "-"}
_LONG_KEY = re.compile(rf"(?:\.[\w\- \t]++){{{MAX_NESTING}}}")
_TOO_DEEP = f"lists and tables are nested deeper than the limit of {MAX_NESTING}."


def require_shallow(values: object) -> None:
    if is_too_deep(values):
        raise InputError(f"The position's {_TOO_DEEP}")


def _mended(part: re.Match[str]) -> str:
    """Curly quotes around a string, `True`, and a word processor's space and minus sign."""
    if quote := _QUOTES.get(part.lastgroup or ""):
        return f"{quote}{part[part.lastgroup or 0]}{quote}"
    return part[0].lower() if part["truth"] else _SIGNS.get(part[0], part[0])


def _decoded(content: bytes, name: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it with the encoding UTF-8.") from None


def read_toml(content: bytes, name: str) -> dict[str, Any]:
    typed = _decoded(content, name)
    text, too_deep = _PARTS.sub(_mended, typed), InputError(f"{name}: its {_TOO_DEEP}")
    if _LONG_KEY.search(_PARTS.sub("_", text)):  # tomllib takes quadratic memory for a.b.c...
        raise too_deep
    try:
        values = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        curly = " Use straight quotes around a name, not curly ones." * bool(
            re.search("[“”„‘’]", text)
        )
        raise InputError(
            f'{name} is not TOML: {error}. Each line is like seat = 0 or hand = ["a", "b"], '
            f"with names in quotes.{curly}"
        ) from None
    if not values:
        raise InputError(f"{name} is empty.")
    if is_too_deep(values):
        raise too_deep
    return values


def as_toml(values: Mapping[str, Any]) -> str:
    return "".join(f"{_key(name)} = {_long_value(value)}\n" for name, value in values.items())


def _key(name: object) -> str:
    return str(name) if re.fullmatch(r"[A-Za-z0-9_-]+", str(name)) else _quoted(str(name))


def _quoted(text: str) -> str:
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if character.isprintable():
        return character
    code = ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_key(name)} = {_value(item)}" for name, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, bool | int | float):
        return repr(value).lower()
    return _quoted("." if value is None else str(value))


def _long_value(value: Any) -> str:
    """A board, or a long list of lists, gets a line for each item."""
    line = _value(value)
    if not (isinstance(value, list) and len(value) > 1):
        return line
    is_board = all(isinstance(item, str) and item.count(" ") > 1 for item in value)
    is_long = len(line) > _WIDEST_LINE and all(isinstance(item, list) for item in value)
    if is_board or is_long:
        return "[\n" + "".join(f"    {_value(item)},\n" for item in value) + "]"
    return line
