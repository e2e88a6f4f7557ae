"""All the places of one game, and which of them a step has touched."""

from collections.abc import Sequence

from reports.telling.cards import Traffic
from reports.telling.places import Place, Scene, Shape, places_of


class Table:
    def __init__(self, fields: Sequence[Shape]) -> None:
        self.fields = fields
        self._places: dict[str, list[Place]] = {}  # by field

    def places(self, field: Shape, scene: Scene) -> list[Place]:
        if field["key"] not in self._places:
            self._places[field["key"]] = places_of(field, scene[field["key"]])
        return self._places[field["key"]]

    def changed(self, before: Scene, after: Scene) -> list[Place]:
        fields = (field for field in self.fields if before[field["key"]] != after[field["key"]])
        places = (place for field in fields for place in self.places(field, before))
        return [place for place in places if place.value(before) != place.value(after)]

    def traffic(self, before: Scene, after: Scene) -> Traffic:
        return Traffic([p for p in self.changed(before, after) if p.holds_cards], before, after)

    def is_cleared(self, zone: Place, before: Scene, after: Scene) -> bool:
        """With all of its field, which has a zone for each seat if each lays its card apart."""
        zones = self.places(zone.field, before)
        had_cards, has_cards = (any(z.cards(scene) for z in zones) for scene in (before, after))
        return zone.field["visibility"] == "public" and had_cards and not has_cards

    def holders(self, card: str, scene: Scene, seat: int) -> list[Place]:
        """Where a card lies: first in the seat's own hand, then before it, then on the table."""
        places = (place for field in self.fields for place in self.places(field, scene))
        ranks = {seat: 0, None: 1}
        return sorted(
            (place for place in places if place.count(card, scene)),
            key=lambda place: (ranks.get(place.owner, 2), place.field["visibility"] == "public"),
        )

    def sources(self, card: str, before: Scene, after: Scene, seat: int) -> list[Place]:
        """The places that a move may have taken its card from, the likeliest first."""
        lost = {zone: cards.total() for zone, cards in self.traffic(before, after).lost.items()}

        def growth(place: Place) -> int:
            return place.count(card, after) - place.count(card, before)

        def doubt(place: Place) -> tuple[bool, int, bool, bool]:
            """A move that takes one card from the table may also discard a hand with its like.

            A count on the table is a supply, but one before a seat only keeps track of its cards.
            """
            is_owned = place.owner is not None
            is_record = is_owned and not place.holds_cards
            return is_record, lost.get(place, 1), is_owned, place.holds_cards != is_owned

        holders = self.holders(card, before, seat)
        if emptier := [place for place in holders if growth(place) < 0]:
            return sorted(emptier, key=doubt)
        # If it has come to some place all the same, its like was drawn where it had been.
        return holders if any(growth(place) > 0 for place in self.changed(before, after)) else []
