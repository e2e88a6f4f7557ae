"""Accounting for one set of cards in a typed position, and deriving the zones left out."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from simulate.kit.fields import Array, Field
from simulate.kit.positions.forms import Draft, refuse
from simulate.kit.positions.values import Vocabulary

Cards = list[int]


def _zones(plain: Any, depth: int) -> Iterator[Cards]:
    if depth:
        yield from (zone for item in plain for zone in _zones(item, depth - 1))
    else:
        yield plain


def _sizes(plain: Any, depth: int) -> Any:
    return [_sizes(item, depth - 1) for item in plain] if depth else len(plain)


def _total(sizes: Any) -> int:
    return sum(map(_total, sizes)) if isinstance(sizes, list) else int(sizes)


def _is_by_seat(field: Field) -> bool:
    return isinstance(field.shape, Array) and field.shape.length is None


class Stock:
    """`as_set_up` gives an entry's value if chance has no part in it, and `at_first` always."""

    def __init__(
        self,
        draft: Draft,
        fields: Mapping[str, Field],
        words: Vocabulary,
        copies: Counter[int],
        as_set_up: Callable[[str], Any],
        at_first: Callable[[str], Any],
    ) -> None:
        self._draft, self._words, self._copies = draft, words, copies
        self._as_set_up, self._at_first = as_set_up, at_first
        public = {name: f for name, f in fields.items() if f.visibility == "public"}
        self._private = {name: f for name, f in fields.items() if f.visibility == "private"}
        self._blind = {name: f for name, f in fields.items() if f.visibility == "blind"}
        self._hidden = [f"{name}_size" for name, f in fields.items() if f.visibility == "hidden"]
        self._sizes = [*self._hidden, *(f"{name}_size" for name in self._private | self._blind)]
        # How many arrays lie round the zones of each entry that names cards.
        self._visible = {name: f.depth for name, f in (public | self._blind).items()} | {
            f.mine or name: f.depth - 1 for name, f in self._private.items()
        }
        self._by_seat = [name for name, f in public.items() if _is_by_seat(f) and f.depth == 1]
        self._left_out = [name for name in public if name not in draft.typed]

    def _cards(self, name: str, plain: Any = None) -> Counter[int]:
        zones = _zones(self._draft[name] if plain is None else plain, self._visible[name])
        return Counter(card for zone in zones for card in zone)

    def _seen(self, names: Any) -> Counter[int]:
        return sum(map(self._cards, names), Counter())

    def settle(self) -> None:
        draft = self._draft
        typed = [name for name in self._visible if name in draft.typed]
        self._refuse_surplus(typed)
        for name in self._visible:
            if name not in typed:
                draft[name] = self._without_named(name, typed)
                typed.append(name)
        for size in self._sizes:
            if size not in draft.typed:
                draft[size] = self._at_first(size)
        for name, field in self._private.items():
            own, sizes = field.mine or name, draft[f"{name}_size"]
            sizes[draft.owner] = _sizes(draft[own], self._visible[own])
            draft.require(f"{name}_size", sizes, own)
        for name in self._blind:
            sizes = _sizes(draft[name], self._visible[name])
            if _total(sizes[draft.owner]):
                refuse(name, f"seat {draft.owner} cannot see its own, so leave that empty.")
            sizes[draft.owner] = draft[f"{name}_size"][draft.owner]
            draft.require(f"{name}_size", sizes, name)
        in_play = self._count(self._at_first)
        for remedy in (self._adjust_deck, self._share_among_rivals, self._fill_the_one_left_out):
            if missing := in_play - self._count(draft.__getitem__):
                remedy(missing)
        self._require_sum(is_whole=in_play == self._copies.total())

    def _refuse_surplus(self, typed: list[str]) -> None:
        for card, times in self._seen(typed).items():
            if times > self._copies[card]:
                where = [name for name in typed if self._cards(name)[card]]
                refuse(
                    where[-1],
                    f"{self._words.names[card]} is there {times} times, in {' and '.join(where)}, "
                    f"but the game has {self._copies[card]}.",
                )

    def _without_named(self, name: str, others: list[str]) -> Any:
        """An entry as it is set up, less the cards that have since gone elsewhere."""
        plain = self._as_set_up(name)
        surplus = self._seen(others) + self._cards(name, plain) - self._copies
        zones = list(_zones(plain, self._visible[name]))
        gone = [surplus.copy() for _ in zones]
        if name in self._by_seat:  # a seat's cards are likelier to have come from its own zone
            gone = [self._of_seat(seat, others) for seat in range(len(zones))]

        def remove_from(zone: list[int], cards: Counter[int]) -> None:
            for card in list((cards & surplus & Counter(zone)).elements()):
                zone.remove(card)
                surplus[card] -= 1

        for zone, likely in zip(zones, gone, strict=True):
            remove_from(zone, likely)
        for zone in zones:
            remove_from(zone, surplus)
        return plain

    def _of_seat(self, seat: int, names: Any) -> Counter[int]:
        own = (self._draft[name][seat] for name in names if name in self._by_seat)
        return Counter(card for zone in own for card in zone)

    def _count(self, plain_of: Callable[[str], Any]) -> int:
        """All the cards that lie in some zone."""
        own = {field.mine or name for name, field in (self._private | self._blind).items()}
        public = (self._cards(name, plain_of(name)) for name in self._visible if name not in own)
        return sum(cards.total() for cards in public) + _total(list(map(plain_of, self._sizes)))

    def _adjust_deck(self, missing: int) -> None:
        for size in self._hidden:
            held = self._draft[size]
            is_open = size not in self._draft.typed and isinstance(held, int)
            if is_open and held > 0 and held + missing >= 0:
                self._draft[size] = held + missing
                return

    def _share_among_rivals(self, missing: int) -> None:
        """As in a game of tricks: those who have played just before the seat hold one fewer."""
        draft, players = self._draft, self._draft.setup.players
        rivals = [(draft.owner + step) % players for step in range(1, players)]
        for name, field in self._private.items():
            sizes = draft[f"{name}_size"]
            if f"{name}_size" in draft.typed or field.depth > 1 or not (rivals and any(sizes)):
                continue
            fewest, more = divmod(sum(sizes[seat] for seat in rivals) + missing, len(rivals))
            for place, seat in enumerate(rivals):
                sizes[seat] = fewest + (place < more)
            if fewest >= 0 and max(sizes) - min(sizes) <= 1:
                draft[f"{name}_size"] = sizes
                return

    def _fill_the_one_left_out(self, missing: int) -> None:
        """Where nothing is concealed, the cards that are not named can only be there."""
        rest = self._copies - self._seen(self._visible)
        if len(self._left_out) != 1 or rest.total() != missing:
            return
        (name,) = self._left_out
        plain, players = self._draft[name], self._draft.setup.players
        if not self._visible[name]:
            self._draft[name] = plain + sorted(rest.elements())
        elif name in self._by_seat:
            one_set = Counter({card: copies // players for card, copies in self._copies.items()})
            lacking = [one_set - self._of_seat(seat, self._visible) for seat in range(players)]
            if sum(lacking, Counter()) == rest:
                pairs = zip(plain, lacking, strict=True)
                self._draft[name] = [zone + sorted(cards.elements()) for zone, cards in pairs]

    def _require_sum(self, is_whole: bool) -> None:
        found, total = self._count(self._draft.__getitem__), self._copies.total()
        if found == total or (found < total and not is_whole):
            return
        names = [*self._sizes, *self._visible]
        suspects = [name for name in self._sizes if name in self._draft.typed] or self._left_out
        refuse(
            (suspects or names)[0],
            f"the cards do not add up. The game has {total}, and there are {found} by "
            f"{', '.join(names)}.",
        )
