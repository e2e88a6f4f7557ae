"""A real game, typed from one seat: the position that it starts from, and a line for each move."""

import re
from collections import Counter
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from simulate.core.errors import InputError, suggestion
from simulate.core.parsing import whole_number
from simulate.core.wording import YOU
from simulate.engine.match import Match
from simulate.engine.position_codec import PositionCodec, require_sampled
from simulate.engine.trace import Trace
from simulate.experiments.review.ending import note_ending
from simulate.experiments.review.retracing import Line, Retracer
from simulate.experiments.seated import STAND_IN
from simulate.experiments.shared.position_files import blamed_on, pop_key, table_for
from simulate.experiments.shared.request import Request
from simulate.kit.positions.forms import Draft, refuse
from simulate.kit.positions.text import MAX_BYTES, read_toml
from simulate.kit.positions.values import spelling
from simulate.loading.catalog import is_game_file
from simulate.loading.sources import Sources

_LINE = re.compile(r"(?:seat\s*)?(\d+|me|you|i)\s*[:.)]?\s+([^>]*?)\s*(?:-?>(.*))?", re.IGNORECASE)
# Where a mark of the notation is part of a name, a private character stands in for it.
_MARKS = "#>,;=?"
_STAND_INS = "".join(chr(0xF0000 + place) for place in range(len(_MARKS)))
_MASK, _UNMASK = str.maketrans(_MARKS, _STAND_INS), str.maketrans(_STAND_INS, _MARKS)
_EXAMPLE = '"1: draw > frost" or "0: roll > at_risk = 4"'


def read_typed(path: str) -> tuple[Request, Trace, int]:
    """Each state of the trace is a world that agrees with what the seat saw at that step."""
    typed = read_toml(Sources().read(path, MAX_BYTES), path)
    with blamed_on(path):
        game, moves, seat, scores, winners = (
            pop_key(typed, key) for key in ("game", "moves", "seat", "scores", "winners")
        )
        for name, value in {"game": game, "moves": moves, "seat": seat}.items():
            if value is None:
                refuse(name, "it is missing. A typed game names its game, your seat and the moves.")
        request = Request.new("review", _beside(path, str(game)), {})
        require_sampled(request.game)
        codec = table_for(request.game, typed, None, {}, request.sources)
        setup = replace(codec.setup, named=request.game_text)
        seat = whole_number("seat", seat, 0, setup.players - 1)
        lines = _Reader(codec, seat).lines(moves)
        opening = codec.read_draft(typed | {"seat": lines[0].seat}, watcher=seat)
        retracer = Retracer(codec, seat)
        states, actions = retracer.retrace(opening, lines)
        match = Match.of(setup, [request.roster().player(STAND_IN)] * setup.players, 0, "fixed")
        names = [YOU if place == seat else "rival" for place in range(setup.players)]
        trace = Trace(match, 0, 0, states, actions, names=names)
        note_ending(trace, retracer.endings, scores, winners)
    return request, trace, seat


def _beside(path: str, game: str) -> str:
    """A game's file is looked for beside the record first."""
    near = Path(path).parent / game
    return (
        near.as_posix()
        if is_game_file(game) and Path(str(near).partition("::")[0]).exists()
        else game
    )


def _choices_in(field: dict[str, Any]) -> list[str]:
    """The words that a field of the layout can hold."""
    return _choices_in(field["item"]) if "item" in field else list(field.get("names", ()))


class _Reader:
    def __init__(self, codec: PositionCodec, seat: int) -> None:
        self._codec, self._seat = codec, seat
        setup = codec.setup
        self._names = {setup.action_name(a): a for a in setup.game.actions.every}
        self._by_spelling = {spelling(name): action for name, action in self._names.items()}
        self._cards = [cards for form in codec.forms for cards in form.cards]
        choices = (name for field in setup.layout.get("fields", ()) for name in _choices_in(field))
        names = {*self._names, *choices, *(n for each in self._cards for n in each.names.values())}
        marked = sorted((name for name in names if {*name} & {*_MARKS}), key=len, reverse=True)
        self._marked = re.compile("|".join(map(re.escape, marked)), re.IGNORECASE)

    def _masked(self, text: str) -> str:
        return self._marked.sub(lambda name: name[0].translate(_MASK), text)

    def lines(self, moves: Any) -> list[Line]:
        texts = map(str, moves) if isinstance(moves, list) else str(moves).split("\n")
        found: list[Line] = []
        for text in filter(None, (self._masked(text).partition("#")[0].strip() for text in texts)):
            label = f'move {len(found)}, "{text.translate(_UNMASK)}"'
            with blamed_on(label):
                found.append(self._line(text, label))
        if not found:
            refuse("moves", f"there are none. Each is a line like {_EXAMPLE}.")
        return found

    def _line(self, text: str, label: str) -> Line:
        if not (parts := _LINE.fullmatch(re.sub(r"^(\w+)\s*:", r"\1: ", text))):
            raise InputError(f"write a seat, its move, and what came into sight, like {_EXAMPLE}.")
        last = self._codec.setup.players - 1
        seat = whole_number("seat", parts[1], 0, last) if parts[1].isdigit() else self._seat
        cards, fields = Counter[str](), {}
        draft: Draft = self._codec.draft(self._codec.setup.start)
        for item in filter(None, map(str.strip, re.split("[,;]", parts[3] or ""))):
            name, equals, value = item.partition("=")
            if equals:
                entry = draft.entry_named(name.strip())
                fields[entry.name] = draft.parsed(entry, value.strip().translate(_UNMASK))
            else:
                cards.update(self._cards_in(item.translate(_UNMASK)))
        return Line(label, seat, self._actions(parts[2], seat), cards, fields)

    def _actions(self, masked: str, seat: int) -> set[int]:
        """A rival's move may have "?" for what could not be seen."""
        text = masked.translate(_UNMASK)
        if "?" in masked and seat != self._seat:
            known = " ".join(masked.lower().split()).split("?")
            pattern = ".+".join(re.escape(part.translate(_UNMASK)) for part in known)
            found = {a for name, a in self._names.items() if re.fullmatch(pattern, name.lower())}
        else:
            action = self._names.get(text, self._by_spelling.get(spelling(text)))
            found = set() if action is None else {action}
        if not found:
            message = "there is no such move."
            if get_close_matches(text.lower(), self._names, n=1):  # all moves are too many to list
                message += f" {suggestion(text, self._names)}"
            raise InputError(message)
        return found

    def _cards_in(self, item: str) -> list[str]:
        for cards in self._cards:
            words = [item] if cards.find(item) is not None else item.split()
            if all(cards.find(word) is not None for word in words):
                return [cards.names[cards.number(word)] for word in words]
        if not self._cards:
            raise InputError(f"this game has no cards. Name the field, like {_EXAMPLE}.")
        return [self._cards[0].names[self._cards[0].number(item)]]
