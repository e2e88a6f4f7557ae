"""Work that typer is spared, so that a command starts sooner."""

import inspect
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, get_type_hints

import typer
from typer.models import CommandInfo

_TEXT = (str, str | None, list[str], list[str] | None)


def narrowed(app: typer.Typer, words: list[str]) -> typer.Typer:
    """The app, in which only commands that the words name have their options built."""
    narrow = copy(app)
    narrow.registered_commands = [
        command if _may_be_needed(command, words) else _without_options(command)
        for command in app.registered_commands
    ]
    return narrow


def _name_of(command: CommandInfo) -> str:
    assert command.callback
    return command.name or command.callback.__name__


def _may_be_needed(command: CommandInfo, words: list[str]) -> bool:
    """There are no words when a shell asks how to complete a line."""
    return not words or _name_of(command) in words


def _without_options(command: CommandInfo) -> CommandInfo:
    help = command.help or inspect.getdoc(command.callback)
    return CommandInfo(_name_of(command), callback=lambda: None, help=help)


def pass_text_through(command: Any, context: Any) -> None:
    """Typer would import pydantic to find that text is text, which takes a tenth of a short run."""
    kinds = get_type_hints(command.callback)
    for parameter in command.get_params(context):
        is_text = kinds.get(parameter.name) in _TEXT
        parameter.process_value = partial(_processed, parameter, is_text, parameter.process_value)


def _processed(
    parameter: Any, is_text: bool, by_typer: Callable[[Any, Any], Any], context: Any, value: Any
) -> Any:
    if parameter.required and not value:
        return by_typer(context, value)  # which says what is missing
    if value is None or value is False:  # it was not given
        return () if parameter.multiple else value
    return value if is_text else by_typer(context, value)
