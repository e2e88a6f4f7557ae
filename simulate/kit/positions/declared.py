"""The form that the kit derives from a game's declared fields."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from random import Random
from typing import Any

from simulate.core.game import Setup
from simulate.core.header import bare_copy
from simulate.core.rng import Rng
from simulate.kit.cards import Cards
from simulate.kit.fields import Array, CardZone, Field, Number, Shape
from simulate.kit.layout import sizes_of
from simulate.kit.names import SEATS, names_of
from simulate.kit.positions import values
from simulate.kit.positions.forms import Draft, Entry, Form, refuse
from simulate.kit.positions.stocks import Stock
from simulate.kit.positions.values import Value, Vocabulary
from simulate.kit.views import publisher

_OPENINGS = 16  # set-ups that must agree on a value, for it not to be a matter of chance
MAX_TURN = 10**9


class DeclaredForm(Form):
    """With `is_whole` its fields are all of the game's, and not only a variant's."""

    def __init__(self, setup: Setup, is_whole: bool) -> None:
        self._setup, self._records = setup, setup.game.records
        self._fields = self._records.shown
        zones = (field.zone for field in self._fields.values())
        self._decks = {z.cards: Vocabulary("card", names_of(z.cards)) for z in zones if z}
        self.cards = list(self._decks.values())
        self.entries = [*(self._of_every_game() if is_whole else ()), *self._of_the_fields()]

    def _of_every_game(self) -> list[Entry]:
        seat = values.Whole(0, self._setup.players - 1)
        is_together = lambda view: bool(view.together)  # noqa: E731
        return [
            Entry("together", values.Flag(), partial(self._as_set_up, "together")),
            Entry("seat", seat, partial(self._as_set_up, "seat"), always=True),
            Entry("turn", values.Whole(1, MAX_TURN), self._first_turn),
            Entry("_first_seat", seat, matters=is_together),
        ]

    def _of_the_fields(self) -> Iterator[Entry]:
        for name, field in self._fields.items():
            if field.visibility != "hidden":
                seen, shape = _as_seen(name, field)
                default = None if field.zone else partial(self._as_set_up, seen)
                yield Entry(seen, self._value(shape), default, always=True)
            if field.zone and field.visibility != "public":
                sizes = self._value(sizes_of(field.shape), lowest=0)
                yield Entry(f"{name}_size", sizes, always=True)

    def _value(self, shape: Shape, lowest: int | None = None, in_grid: bool = False) -> Value:
        players = self._setup.players
        if isinstance(shape, CardZone):
            return values.Listing(self._decks[shape.cards], self._copies(shape.cards).total())
        if isinstance(shape, Array):
            kind = values.Board if shape.is_grid else values.Line if in_grid else values.Each
            what = "row" if shape.is_grid else "column" if in_grid else "place"
            places = (
                Vocabulary(what, names_of(shape.names))
                if shape.names
                else values.numbered(what if shape.length else "seat", shape.length or players)
            )
            return kind(self._value(shape.item, lowest, shape.is_grid), places)
        assert isinstance(shape, Number)
        if not (bounds := shape.kind.bounds):
            return values.Flag() if shape.kind.dtype.kind == "b" else values.Real()
        if shape.names is SEATS:
            return values.Named(values.numbered("seat", players), bounds[0] < 0)
        if shape.names:
            return values.Named(Vocabulary("name", names_of(shape.names)), bounds[0] < 0)
        return values.Whole(bounds[0] if lowest is None else lowest, bounds[1])

    def _copies(self, cards: Cards) -> Counter[int]:
        return Counter(dict(enumerate(self._records.copies_in_play(cards, self._setup.start))))

    @cached_property
    def openings(self) -> list[Any]:
        states = [bare_copy(self._setup.start) for _ in range(_OPENINGS)]
        for number, state in enumerate(states):
            self._setup.game.rules.deal(state, Rng(number))
        return states

    def _set_ups(self, name: str, draft: Draft) -> list[Any]:
        """An entry's plain value in each of some openings, as the draft's seat sees them."""
        publish, view = publisher(self._records), self._setup.game.view
        for state in self.openings:
            publish(state, draft.owner)
        seen = (view._at(state._address, state) for state in self.openings)
        return [draft.entries[name].value.plain(getattr(each, name)) for each in seen]

    def _as_set_up(self, name: str, draft: Draft) -> Any:
        first, *others = self._set_ups(name, draft)
        if any(other != first for other in others):
            refuse(name, "it is missing, and the set-up leaves it to chance.")
        return first

    def _first_turn(self, draft: Draft) -> int:
        """The seat's first, if turns go round."""
        opening = self.openings[0]
        later = 0 if draft.view.together else (draft.view.seat - opening.seat) % opening.players
        return int(opening.turn + later)

    def inspect(self, draft: Draft) -> None:
        roles, together = self._setup.game.source.functions, draft.view.together
        if "together" in draft.typed and ("reveal" if together else "apply") not in roles:
            how_often = "never" if together else "always"
            refuse("together", f"in {self._setup.game.title} the seats {how_often} choose at once.")

    def complete(self, draft: Draft) -> None:
        for cards, words in self._decks.items():
            fields = {n: f for n, f in self._fields.items() if f.zone and f.zone.cards is cards}
            as_set_up = partial(self._as_set_up, draft=draft)
            first = lambda name: self._set_ups(name, draft)[0]  # noqa: E731
            Stock(draft, fields, words, self._copies(cards), as_set_up, first).settle()

    def in_sight(self, view: Any) -> Counter[str]:
        seen = Counter[str]()
        for name, field in self._fields.items():
            if field.zone and field.visibility != "hidden":
                names, (own_name, shape) = names_of(field.zone.cards), _as_seen(name, field)
                zones = _zones_in(getattr(view, own_name), shape)
                seen.update(names[card] for zone in zones for card in zone)
        return seen

    def trade(self, state: Any, seat: int, first: str, second: str, chance: Random) -> None:
        for cards, words in self._decks.items():
            pair = words.find(first), words.find(second)
            unseen = list(self._unseen_zones(state, seat, cards))
            places = [
                [(zone, at) for zone in unseen for at, held in enumerate(zone) if held == card]
                for card in pair
            ]
            if all(places):
                for (zone, at), card in zip(map(chance.choice, places), pair[::-1], strict=True):
                    zone[at] = card

    def _unseen_zones(self, state: Any, seat: int, cards: Cards) -> Iterator[Any]:
        for name, field in self._fields.items():
            if field.zone and field.zone.cards is cards and field.visibility == "hidden":
                yield from _zones_in(getattr(state, name), field.shape)
            elif field.zone and field.zone.cards is cards and field.visibility != "public":
                assert isinstance(field.shape, Array)
                for owner, part in enumerate(getattr(state, name)):
                    if not field.is_seen_by(seat, (owner,)):
                        yield from _zones_in(part, field.shape.item)


def _as_seen(name: str, field: Field) -> tuple[str, Shape]:
    """The name and the shape that the view has of a field that is not hidden."""
    if field.visibility != "private":
        return name, field.shape
    assert isinstance(field.shape, Array)
    return field.mine or name, field.shape.item


def _zones_in(stored: Any, shape: Shape) -> Iterator[Any]:
    if isinstance(shape, Array):
        yield from (zone for item in stored for zone in _zones_in(item, shape.item))
    else:
        yield stored
