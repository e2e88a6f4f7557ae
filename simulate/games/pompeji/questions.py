"""Pompeji's questions for `whatif`: the worth of a square, and whom an Omen should strike."""

from simulate.core.bits import each
from simulate.core.cases import Cases, Question, add_case
from simulate.core.rng import Rng
from simulate.games.pompeji.actions import PASS, choices, choose, omen, victim
from simulate.games.pompeji.grid import SQUARES, square_name
from simulate.games.pompeji.queries import leader
from simulate.games.pompeji.rules import apply
from simulate.games.pompeji.state import OMEN, RELATIVE, State

_LEADER, _OTHER = 0, 1
_OMEN_CELLS = (
    ("the leader", "passing"),
    ("another rival", "passing"),
    ("the leader", "another rival"),
)


def _relatives(state: State, cases: Cases) -> None:
    if state.phase == RELATIVE:
        for square in each(choices(state)):
            add_case(cases, square, square, PASS)


def _settle(state: State, alternative: int, rng: Rng) -> None:
    apply(state, choose(state, alternative))


def _other_rivals(state: State) -> int:
    """The set of seats with a piece to lose, but for the player and the leading rival."""
    seats = 0
    for seat in range(state.players):
        seats |= (state.in_city[seat] > 0) << seat
    return seats & ~(1 << state.seat | 1 << leader(state))


def _omens(state: State, cases: Cases) -> None:
    if state.phase == OMEN and state.in_city[leader(state)]:
        add_case(cases, 0, _LEADER, PASS)
        if _other_rivals(state):
            add_case(cases, 1, _OTHER, PASS)
            add_case(cases, 2, _LEADER, _OTHER)


def _strike(state: State, alternative: int, rng: Rng) -> None:
    if alternative == PASS:
        apply(state, PASS)
        return
    seat = leader(state) if alternative == _LEADER else rng.pick(_other_rivals(state))
    apply(state, omen(rng.pick(state.occupied[seat])))
    apply(state, victim(seat))


QUESTIONS = {
    "place": Question(
        help="What is a piece on each square worth?",
        contrast="settling a relative on the square, against passing, which gives up the rest too",
        cells=SQUARES,
        cases=_relatives,
        force=_settle,
        label=lambda cell: {"square": square_name(cell)},
    ),
    "omen": Question(
        help="Should an Omen strike the leader, another rival, or nobody?",
        contrast="striking a rival on one of their squares at random, against the alternative",
        cells=len(_OMEN_CELLS),
        cases=_omens,
        force=_strike,
        label=lambda cell: dict(zip(("strike", "against"), _OMEN_CELLS[cell], strict=True)),
    ),
}
