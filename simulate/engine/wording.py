"""Legal actions, positions, rules and exceptions, in words for a message."""

from pathlib import Path
from typing import Any

from simulate.core.failures import Frame, frames_of
from simulate.core.game import Setup
from simulate.core.origins import is_users_file
from simulate.core.parsing import as_text


def legal_actions(setup: Setup, view: Any) -> dict[str, int]:
    """By name."""
    space = setup.game.actions
    actions = (space.nth_legal(view, index) for index in range(space.count_legal(view)))
    return {setup.action_name(action): action for action in actions}


def legal_names(setup: Setup, view: Any) -> list[str]:
    return [*legal_actions(setup, view)]


def position_text(setup: Setup, state: Any) -> str:
    notation = setup.game.look.notation
    return "\n".join(notation.narrate(setup.layout, None, notation.scene(setup.layout, state)))


def rule_flags(given: dict[str, Any]) -> list[str]:
    return [word for n, v in given.items() for word in ("--rule", f"{n}={as_text(v)}")]


def raised(error: BaseException, frame: Frame | None = None) -> str:
    """As in "raised IndexError: too far (my.py, line 7)"."""
    text = f"raised {type(error).__name__}: {error}".removesuffix(": ")
    if frame := frame or users_frame(error):
        return f"{text} ({Path(frame.file).name}, line {frame.line})"
    return text


def users_frame(error: BaseException) -> Frame | None:
    return next((f for f in reversed(frames_of(error)) if is_users_file(f.file)), None)
