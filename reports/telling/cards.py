"""Where the cards went between two scenes.

Only the difference is known, so a sentence names the zone that cards came from only where they
were seen to leave it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reports.telling.places import Place, Scene
from reports.wording import capitalised, counted, listed, spaced

_MOST_NAMED = 8
_KNOWN = "_known"  # as in simulate/kit/scenes.py


@dataclass(frozen=True)
class Passage:
    cards: Counter[str]
    source: Place | None
    target: Place | None

    def words(self, you: int | None) -> str:
        cards, ending = cards_in_words(self.cards), "es" if self.cards.total() == 1 else ""
        if not self.target:
            assert self.source
            return f"{cards} leave{ending[1:]} {self.source.words(you)}."
        origin = f" from {self.source.words(you)}" if self.source else ""
        return f"{cards} go{ending}{origin} to {self.target.words(you)}."


def cards_in_words(cards: Counter[str]) -> str:
    if len(cards) > _MOST_NAMED:
        return counted(cards.total(), "card")
    return listed(spaced(card if n == 1 else f"{n} × {card}") for card, n in cards.items())


def _known(place: Place, scene: Scene) -> Counter[str]:
    return Counter(scene.get(_KNOWN, {}).get(place.key, {}).get("has", ()))


class Traffic:
    """What the given zones have gained and lost from one scene to the next."""

    def __init__(self, zones: Sequence[Place], before: Scene, after: Scene) -> None:
        self._before, self._after = before, after
        self._concealed = [zone for zone in zones if zone.is_concealed(before, after)]
        self.gained: dict[Place, Counter[str]] = {}
        self.lost: dict[Place, Counter[str]] = {}
        for zone in zones:
            if zone not in self._concealed:
                was, now = Counter(zone.cards(before)), Counter(zone.cards(after))
                self.gained[zone], self.lost[zone] = now - was, was - now

    def pass_through(self, zone: Place, card: str, seat: int) -> None:
        """The card that a seat has played lay in this zone before the zone was cleared."""
        one = Counter([card])
        if zone.cards(self._before) and one in self.gained.values():  # this time it lies apart
            return
        for own in [place for place in self.lost if place.owner == seat and place is not zone]:
            self.lost[own] -= one
        self.lost[zone] = self.lost.get(zone, Counter()) + one

    def leave_out(self, card: str) -> None:
        """One copy of it, wherever one has come or gone."""
        for cards in (*self.gained.values(), *self.lost.values()):
            cards -= Counter([card])

    def leave_out_reshuffles(self) -> None:
        """Of each open pile that has gone, whole, into its owner's face-down deck."""
        for deck in [zone for zone in self._concealed if zone.field["visibility"] == "hidden"]:
            piles = [
                one.source
                for one in self.passages()
                if one.source and not one.target and not one.source.cards(self._after)
                if (one.source.owner, one.source.shape["cards"])
                == (deck.owner, deck.shape["cards"])
            ]
            for pile in piles:
                self.lost[pile].clear()
            if piles:
                self._concealed.remove(deck)

    def passages(self) -> list[Passage]:
        """Cards that have left one zone and come to another went there, the largest lot first."""
        lost = {zone: +cards for zone, cards in self.lost.items() if cards}
        gained = {zone: +cards for zone, cards in self.gained.items() if cards}
        learned = {z: _known(z, self._after) - _known(z, self._before) for z in self._concealed}
        come, found = gained | learned, []
        ways = [(a, b) for a in lost for b in come if a.shape["cards"] == b.shape["cards"]]
        ways.sort(key=lambda w: (-(lost[w[0]] & come[w[1]]).total(), w[0].owner != w[1].owner))
        for source, target in ways:
            if cards := lost[source] & come[target]:
                lost[source] -= cards
                come[target] -= cards
                found.append(Passage(cards, source, target))
        found += [Passage(cards, source, None) for source, cards in lost.items() if cards]
        return found + [Passage(cards, None, target) for target, cards in gained.items() if cards]

    def is_muddled(self, passages: Sequence[Passage]) -> bool:
        """Whether cards may have left a zone unnoticed, as their likes have come in their place.

        That is so when a hand is dealt anew, or when like cards move in more than one simple lot.
        """
        is_dealt_anew = any(cards and self.lost[z].total() > 1 for z, cards in self.gained.items())
        has_copies = any(max(one.cards.values()) > 1 for one in passages)
        owners = {zone.owner for one in passages for zone in (one.source, one.target) if zone}
        return is_dealt_anew or (has_copies and (len(passages) > 1 or len(owners - {None}) > 1))

    def contents(self, you: int | None) -> Iterator[str]:
        """Of each hand and each zone on the table that has new cards."""
        for zone, cards in self.gained.items():
            if cards and (zone.owner is None or zone.field["visibility"] != "public"):
                now = cards_in_words(Counter(zone.cards(self._after)))
                yield f"{capitalised(zone.words(you))} now: {now}."

    def growth(self, passages: Sequence[Passage], you: int | None, least: int) -> Iterator[str]:
        """Of the concealed zones that have grown by at least so much, by cards unknown."""
        for zone in self._concealed:
            was, now = len(zone.cards(self._before)), len(zone.cards(self._after))
            if now - was >= least and not any(one.target is zone for one in passages):
                yield f"{capitalised(zone.words(you))}: {was} → {counted(now, 'card')}."
