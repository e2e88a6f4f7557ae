"""What a table does not show of its own past: who laid a card, and which zones are in use."""

from reports.telling.places import Place, Scene, Shape
from reports.telling.table import Table

MOST_SPREAD = 13  # cards in a zone that are told apart; more are a pile
Seats = list[int | None]  # by card: who has played it there, if anybody has


class History:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._laid_by: dict[str, Seats] = {}  # by the key of a zone
        self._used: set[str] = set()  # fields

    def _zones(self, field: Shape, scene: Scene) -> list[Place]:
        return [place for place in self._table.places(field, scene) if place.holds_cards]

    def idle(self, before: Scene, after: Scene) -> list[str]:
        """The fields whose zones stay empty. One on the open table keeps its place once used."""
        idle = []
        for field in self._table.fields:
            if not (zones := self._zones(field, after)) or zones[0].shape["type"] != "zone":
                continue
            if any(zone.cards(scene) for zone in zones for scene in (before, after)):
                self._used.add(field["key"])
            elif not (_is_on_the_table(field) and field["key"] in self._used):
                idle.append(field["key"])
        return idle

    def laid_by(
        self, before: Scene, after: Scene, seat: int, card: str | None, swept: Place | None
    ) -> dict[str, Seats]:
        """After a step in which the seat has played this card.

        A zone that is `swept` had it, and was then cleared. It is told as it was before that.
        """
        told = {}
        for field in filter(_is_on_the_table, self._table.fields):
            for zone in self._zones(field, after):
                was, now = zone.cards(before), zone.cards(after)
                seats = self._laid_by.pop(zone.key, [None] * len(was))
                if zone is swept:
                    told[zone.key] = [*seats, seat]
                elif was and not now:
                    told[zone.key] = seats
                elif was == now[: len(was)] and len(now) <= MOST_SPREAD:
                    new: Seats = [None] * (len(now) - len(was))
                    if now[len(was) :] == [card]:
                        new = [seat]
                    told[zone.key] = self._laid_by[zone.key] = seats + new
        return {key: seats for key, seats in told.items() if {*seats} - {None}}

    def forget(self) -> None:
        """When like cards may have changed places."""
        self._laid_by.clear()


def _is_on_the_table(field: Shape) -> bool:
    return bool(field["visibility"] == "public" and field["type"] != "per_seat")
