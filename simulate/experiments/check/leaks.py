"""Does a view tell what its seat should not know?

The kit derives each view from the fields' visibility, so a leak is nearly always a public field
that should not be one.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.experiments.check.census import Census, censuses
from simulate.experiments.check.findings import Finding, Line, following
from simulate.experiments.check.played_states import Cell, PlayedStates, as_rows
from simulate.kit.chance import Chance

KIND = "view leaks"
_COINCIDENCE = math.log(1e-12)  # so unlikely must an agreement be, to count as a leak
_MOST_SECRETS, _MOST_MOMENTS = 100, 1000
_SMALLEST_DECK = 2


def open_decks(positions: PlayedStates) -> Iterator[Finding]:
    """Public zones that the set-up shuffles, and that then only ever give up their top cards."""
    public = [zone for zone in positions.zones if zone.visibility == "public"]
    shuffled = _shuffled_in_set_up(positions) if public else {}
    for zone in public:
        if zone.place.offset not in shuffled or zone.values(positions.rows)[0] < _SMALLEST_DECK:
            continue
        cards, sizes = zone.cards(positions.rows), zone.values(positions.rows)
        shrinks = (sizes < np.roll(sizes, 1)) & ~positions.is_first
        keeps_order = ((cards == np.roll(cards, 1, axis=0)) | (cards < 0)).all(axis=1)
        # Nearly always, as a step may also shuffle it anew.
        if shrinks.any() and keeps_order[shrinks].mean() > 0.9:
            yield positions.finding(
                int(np.argmax(shrinks & keeps_order)),
                KIND,
                f"{zone.name} is shuffled and drawn from, but it is public, so every seat can "
                "read the cards to come",
                "Declare it as hidden(zone(...)). If it does lie face up, shuffle a hidden zone "
                "and deal from that to this one.",
                shuffled[zone.place.offset],
            )


def _shuffled_in_set_up(positions: PlayedStates) -> dict[int, Line]:
    """The line that shuffles each zone, by the zone's offset."""
    (state, set_up), found = positions.again(0), {}

    def look(frame: FrameType, event: str) -> None:
        if frame.f_code is Chance.shuffle.__code__ and (caller := frame.f_back):
            offset = getattr(frame.f_locals["zone"], "_address", 0) - state._address
            found[offset] = caller.f_code.co_filename, caller.f_lineno

    with following(look):
        set_up()
    return found


@dataclass(frozen=True)
class _Secret:
    name: str
    values: NDArray[Any]  # by position
    is_new: NDArray[np.bool_]  # where it has just come about


def _secrets(positions: PlayedStates) -> Iterator[_Secret]:
    def is_concealed(cell: Cell) -> bool:
        has_others = positions.setup.players > 1
        return cell.visibility in ("hidden", "blind") or (
            cell.visibility == "private" and has_others
        )

    for census in censuses(positions):
        yield from _top_cards(positions, census, list(filter(is_concealed, census.zones)))
    for cell in filter(is_concealed, positions.numbers):
        values, start = cell.values(positions.rows), cell.values(as_rows(positions.setup.start))
        is_set = (values != np.roll(values, 1)) & (values != start)
        yield _Secret(cell.name, values, is_set | positions.is_first)


def _top_cards(positions: PlayedStates, census: Census, zones: list[Cell]) -> Iterator[_Secret]:
    """A deck's top card, and the card that a hand got last, unless it came from the open."""
    rows, is_first = positions.rows, positions.is_first
    in_sight = census.counts(rows, [zone for zone in census.zones if zone.visibility == "public"])
    for zone in zones:
        tops, sizes = zone.tops(rows), zone.values(rows)
        before = np.arange(len(rows)) - 1
        was_seen = in_sight[before, tops] > in_sight[before + 1, tops]
        if zone.visibility == "hidden":
            is_new = (sizes != sizes[before]) & ~was_seen
            yield _Secret(f"the top card of {zone.name}", tops, (is_new | is_first) & (sizes > 0))
            continue
        held = census.counts(rows, [zone])
        arrives = (held[before + 1, tops] > held[before, tops]) & ~was_seen & ~is_first
        name = f"the card that {zone.name} got last"
        yield from (_Secret(name, tops, when & (sizes > 0)) for when in (is_first, arrives))


def revealing_numbers(positions: PlayedStates) -> Iterator[Finding]:
    """Public numbers from which a secret can be read every time that it comes about.

    One that the rules reveal later, or only now and then, is no leak.
    """
    public = [cell for cell in positions.numbers if cell.visibility == "public"]
    in_play, deals = ~positions.field("over"), np.array(positions.deals)
    for secret in islice(_secrets(positions), _MOST_SECRETS):
        moments = np.flatnonzero(secret.is_new & in_play)[:_MOST_MOMENTS]
        if not len(moments):
            continue
        values, rows = secret.values[moments], positions.rows[moments]
        chances = _log_chances(values, deals[moments])
        if chances.sum() >= _COINCIDENCE:  # it varies too little to tell a leak from chance
            continue
        for cell in public:
            if _gives_away(shown := cell.values(rows), values, chances):
                # Where the number differs from the first, some line has surely written it.
                yield _leak_finding(
                    positions, cell, secret, int(moments[np.argmax(shown != shown[0])])
                )
                break


def _log_chances(values: NDArray[Any], deals: NDArray[Any]) -> NDArray[np.float64]:
    """How likely each value is for a game's first, second and so on. 0 for what never varies."""
    ordinals = np.arange(len(deals)) - np.searchsorted(deals, deals)
    pairs = np.column_stack([ordinals, values])
    _, groups, alike = np.unique(pairs, axis=0, return_inverse=True, return_counts=True)
    chances: NDArray[np.float64] = np.log(alike[groups.ravel()] / np.bincount(ordinals)[ordinals])
    return chances


def _gives_away(shown: NDArray[Any], secret: NDArray[Any], chances: NDArray[np.float64]) -> bool:
    """Whether equal numbers always go with equal secrets, more often than chance explains."""
    if np.array_equal(shown, secret):
        return True
    order = np.argsort(shown, kind="stable")
    repeats = shown[order][1:] == shown[order][:-1]
    agrees = secret[order][1:] == secret[order][:-1]
    return bool(agrees[repeats].all() and chances[order][1:][repeats].sum() < _COINCIDENCE)


def _leak_finding(positions: PlayedStates, cell: Cell, secret: _Secret, index: int) -> Finding:
    field = cell.name.partition("[")[0]
    return positions.finding(
        index,
        KIND,
        f"{cell.name} is public, and gives away {secret.name}",
        f"Declare {field} as private or hidden, or work it out where it is needed. What the rules "
        "do show to everybody belongs in a public field or zone alone.",
        positions.line_that_changes(index, cell.values),
        about=field,
    )
