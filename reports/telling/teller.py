"""The story of a game, step by step."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from reports.telling.cards import Passage, Traffic
from reports.telling.history import MOST_SPREAD, History, Seats
from reports.telling.moves import Move, MoveReader
from reports.telling.naming import CardTitles, labelled_fields
from reports.telling.places import Place, Scene, whose
from reports.telling.table import Table
from reports.telling.values import changes_in_words, value_in_words
from reports.wording import capitalised

_ON_A_BOARD = "row", "col", "column"  # the arguments that name a square


@dataclass(frozen=True)
class Told:
    move: str
    changes: list[str]  # sentences
    # For each open zone that the step has cleared: its `cards`, and where they went `to`.
    cleared: dict[str, dict[str, Any]] = field(default_factory=dict)
    laid_by: dict[str, Seats] = field(default_factory=dict)  # for zones on the open table
    idle: list[str] = field(default_factory=list)  # the fields that are not worth drawing
    is_handed_over: bool = False  # the numbers in the middle are now those of the next player


def _is_laid_out(changed: Sequence[Place], before: Scene, after: Scene) -> bool:
    """Whether the next player's hand is laid out already, and counted in the middle."""
    seat = after.get("seat")
    hands = (p for p in changed if p.owner == seat and p.field["visibility"] == "private")
    return (
        seat != before.get("seat")
        and any(p.holds_cards and p.cards(before) and not p.cards(after) for p in hands)
        and any(p.owner is None and p.shape["type"] == "number" for p in changed)
    )


class Teller:
    """Follows one game, as it notes where the card of each kind of move is usually laid.

    A game of a `family` words its own moves, in `reports/games/FAMILY/telling.py`. `you` is the
    seat that is spoken to, if any.
    """

    def __init__(
        self,
        family: str | None,
        layout: Mapping[str, Any],
        glossary: Mapping[str, Any],
        you: int | None = None,
    ) -> None:
        module = f"reports.games.{family}"
        self._own = import_module(f"{module}.telling") if family and find_spec(module) else None
        self.table, self._you = Table(labelled_fields(layout, glossary)), you
        self.titled, self._history = CardTitles(layout, glossary), History(self.table)
        self.read = MoveReader(glossary).read
        self._landings: dict[str, Place] = {}  # by kind of move

    def move(self, action: str, scene: Scene, seat: int) -> str:
        """In lower case, as an order: "play Q♠". The scene is that before it."""
        words: str = self._own.move_in_words(action, scene, seat) if self._own else ""
        return words or self.titled(self.read(action).words)

    @property
    def columns(self) -> Mapping[str, tuple[str, int]]:
        """A family's results that can tell why a move is better: words, and 1 if more is good."""
        return self._own.COLUMNS if self._own else {}

    def opening(self, scene: Scene) -> Told:
        """With the words that the set-up has settled for all, such as a trump suit."""
        settled = [
            f"{capitalised(one['label'])}: {value_in_words(scene[one['key']], one)}."
            for one in self.table.fields
            if (one["type"], one["visibility"]) == ("choice", "public") and scene[one["key"]]
        ]
        return Told("", settled, idle=self._history.idle(scene, scene))

    def tell(self, before: Scene, after: Scene, seat: int, action: str) -> Told:
        """What the step did to the fields. A family's own drawing tells of its own table."""
        move, traffic = self.read(action), self.table.traffic(before, after)
        card = None if before.get("together") else move.card
        usual = self._usual_landing(move, before, seat)
        is_swept_up = bool(card and usual and self.table.is_cleared(usual, before, after))
        if card and usual and is_swept_up:
            traffic.pass_through(usual, card, seat)
        passages = traffic.passages()
        laid = next((one for one in passages if [*one.cards] == [card]), None)
        if laid and laid.target and not is_swept_up:
            self._landings[move.kind] = laid.target
        is_as_usual = laid and usual and laid.target is usual and laid.cards.total() == 1
        news = [one for one in passages if not (one is laid and is_as_usual)]
        changed = list(self.table.changed(before, after))
        # What lies in the middle, such as the coins to spend, may be the next player's by now.
        is_made_ready = traffic.is_muddled(passages) and any(p.owner is None for p in changed)
        is_made_ready = is_made_ready or _is_laid_out(changed, before, after)
        next_turn = self._next_turn(after, seat) if is_made_ready else []
        sentences = [
            *next_turn,
            *self._cards(traffic, passages, news, move.is_secret),
            *changes_in_words(changed, before, after, card, self._you, bool(next_turn)),
        ]
        cleared = self._cleared(traffic, passages, before, after)
        if traffic.is_muddled(passages):
            self._history.forget()
        return Told(
            self.move(action, before, seat),
            [*map(self.titled, sentences)],
            cleared,
            self._history.laid_by(before, after, seat, card, usual if is_swept_up else None),
            self._history.idle(before, after),
            bool(next_turn),
        )

    def effects(self, before: Scene, after: Scene, action: str) -> list[str]:
        """All that a move does, but for moving its own card, filling its square or a reshuffle."""
        move, traffic = self.read(action), self.table.traffic(before, after)
        if move.card:
            traffic.leave_out(move.card)
        traffic.leave_out_reshuffles()
        passages = traffic.passages()
        square = [value for name, value in move.arguments.items() if name in _ON_A_BOARD]
        changed = self.table.changed(before, after)
        is_handed_over = _is_laid_out(changed, before, after)
        values = [
            place
            for place in changed
            if not any(label.rpartition(" ")[2] in square for label in place.labels[-1:])
            and not (is_handed_over and place.owner is None)
        ]
        sentences = [
            *(self._own.changes(before, after, self._you) if self._own else ()),
            *self._cards(traffic, passages, passages, is_secret=False),
            *changes_in_words(values, before, after, move.card, self._you),
        ]
        return [*map(self.titled, sentences)]

    def choice(
        self, action: str, scene: Scene, seat: int, homes: Sequence[Place]
    ) -> dict[str, Any]:
        """A move, for a page to mark. Its `card` lies in the first of its `homes` that has one."""
        move, words = self.read(action), self.move(action, scene, seat)
        where = {"arguments": move.arguments, "card": move.card, "homes": [p.key for p in homes]}
        return {"name": action, "words": words} | where

    def _next_turn(self, after: Scene, seat: int) -> list[str]:
        """A family's own scene need not say whose turn it is."""
        if after.get("over") or after.get("together") or after.get("seat", seat) == seat:
            return []
        return [f"{capitalised(whose(after['seat'], self._you))} turn begins."]

    def _usual_landing(self, move: Move, scene: Scene, seat: int) -> Place | None:
        """Where the last card of this kind of move went, or this seat's own such place."""
        last = self._landings.get(move.kind)
        if not last or last.owner is None:
            return last
        alike = self.table.places(last.field, scene)
        return next(place for place in alike if place.indexes == (seat, *last.indexes[1:]))

    def _cleared(
        self, traffic: Traffic, passages: Sequence[Passage], before: Scene, after: Scene
    ) -> dict[str, dict[str, Any]]:
        cleared = {}
        for zone, cards in traffic.lost.items():
            if 0 < cards.total() <= MOST_SPREAD and self.table.is_cleared(zone, before, after):
                lain = zone.cards(before)
                target, *others = [one.target for one in passages if one.source is zone]
                cleared[zone.key] = {
                    "cards": [*lain, *(cards - Counter(lain)).elements()],
                    "to": target.words(self._you) if target and not others else "",
                }
        return cleared

    def _cards(
        self, traffic: Traffic, passages: list[Passage], news: list[Passage], is_secret: bool
    ) -> list[str]:
        """A card that is laid in secret is told by the move itself."""
        if traffic.is_muddled(passages):
            return list(traffic.contents(self._you))
        growth = traffic.growth(passages, self._you, least=2 if is_secret else 1)
        return [*(one.words(self._you) for one in news), *growth]
