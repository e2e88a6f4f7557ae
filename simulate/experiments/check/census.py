"""Counting every card in every zone, at each step."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from simulate.experiments.check.findings import Finding
from simulate.experiments.check.played_states import Cell, PlayedStates, Rows
from simulate.kit.cards import Cards
from simulate.kit.fields import CardZone
from simulate.kit.names import names_of

_IF_LOST = (
    "A card that leaves the game still needs a zone, or search will deal it again. Move it to one "
    "such as `discard = zone(CARDS)`, or `box = hidden(zone(CARDS))` if nobody sees it go. One "
    "that lies face up belongs in a zone too, not in a number."
)
_IF_DUPLICATED = (
    "`add` makes a new card: use `move` or `deal`, which take it out of its zone. If the game has "
    "more of this card, say so with `copies` in its Cards."
)


@dataclass(frozen=True)
class Census:
    """Counts the cards of one `Cards` in all the zones that can hold them."""

    cards: Cards
    zones: list[Cell]
    copies: NDArray[np.int64]  # by card, at this table

    def counts(self, rows: Rows, zones: list[Cell] | None = None) -> NDArray[np.int64]:
        """As [position, card]."""
        counts = np.zeros(len(rows) * len(self.cards), np.int64)
        for zone in self.zones if zones is None else zones:
            cards = zone.cards(rows)
            places = np.arange(len(rows))[:, None] * len(self.cards) + cards
            counts += np.bincount(places[cards >= 0], minlength=len(counts))
        return counts.reshape(len(rows), -1)

    def surplus(self, rows: Rows, card: int) -> str:
        """In words, for the first of the rows."""
        held = [zone.name for zone in self.zones if card in zone.cards(rows)[0]]
        return (
            f"{names_of(self.cards)[card]} is there {self.counts(rows)[0, card]} times, in "
            f"{' and '.join(held)}, but the game has {self.copies[card]}"
        )


def censuses(positions: PlayedStates) -> list[Census]:
    by_cards: dict[Cards, list[Cell]] = {}
    for zone in positions.zones:
        assert isinstance(zone.place.shape, CardZone)
        by_cards.setdefault(zone.place.shape.cards, []).append(zone)
    copies = partial(positions.game.records.copies_in_play, start=positions.setup.start)
    return [Census(cards, zones, np.array(copies(cards))) for cards, zones in by_cards.items()]


def miscounts(positions: PlayedStates) -> Iterator[Finding]:
    """The set-up may leave cards out, and play may bring those in. None may leave after that."""
    for census in censuses(positions):
        counts = census.counts(positions.rows)
        is_lost = (counts < np.roll(counts, 1, axis=0)) & ~positions.is_first[:, None]
        for index, card in np.argwhere(is_lost)[:1].tolist():
            yield _lost(positions, census, index, card)
        for index, card in np.argwhere(counts > census.copies)[:1].tolist():
            what = f"The card {census.surplus(positions.rows[index : index + 1], card)}"
            yield _found(positions, census, index, card, "card duplicated", what, _IF_DUPLICATED)


def _lost(positions: PlayedStates, census: Census, index: int, card: int) -> Finding:
    step = positions.rows[index - 1 : index + 1]
    left = next(z for z in census.zones if np.diff(census.counts(step, [z])[:, card])[0] < 0)
    what = f"The card {names_of(census.cards)[card]} left {left.name}, and went to no zone"
    return _found(positions, census, index, card, "card lost", what, _IF_LOST)


def _found(
    positions: PlayedStates,
    census: Census,
    index: int,
    card: int,
    kind: str,
    what: str,
    advice: str,
) -> Finding:
    at = positions.line_that_changes(index, lambda rows: census.counts(rows)[:, card])
    return positions.finding(index, kind, what, advice, at)
