"""Pompeji's questions for `whatif`: the worth of a square, and whom an Omen should strike."""

from simulate.core.bits import each
from simulate.core.cases import Cases, Question, add_case
from simulate.core.rng import Rng
from simulate.games.pompeji.actions import PASS, choices, choose, is_legal, omen, victim
from simulate.games.pompeji.grid import SQUARES, square_name
from simulate.games.pompeji.queries import leader
from simulate.games.pompeji.state import OMEN, RELATIVE, State
from simulate.kit.moves import Moves

_LEADER, _OTHER = 0, 1
_OMEN_CELLS = (
    ("the leader", "passing"),
    ("another rival", "passing"),
    ("the leader", "another rival"),
)


def _relatives(state: State, cases: Cases) -> None:
    if state.phase == RELATIVE and is_legal(state, PASS):
        for square in each(choices(state)):
            add_case(cases, square, square, PASS)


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


def questions(moves: Moves) -> dict[str, Question]:
    apply, play = moves.apply, moves.play

    def settle(state: State, alternative: int, rng: Rng) -> None:
        apply(state, choose(state, alternative))

    def strike(state: State, alternative: int, rng: Rng) -> None:
        if alternative == PASS:
            play(state, PASS)
            return
        seat = leader(state) if alternative == _LEADER else rng.pick(_other_rivals(state))
        play(state, omen(rng.pick(state.occupied[seat])))
        play(state, victim(seat))

    return {
        "place": Question(
            help="What is a piece on each square worth?",
            contrast="settling a relative on the square, against passing, which gives up the "
            "rest too",
            cells=SQUARES,
            cases=_relatives,
            force=settle,
            label=lambda _, cell: {"square": square_name(cell)},
        ),
        "omen": Question(
            help="Should an Omen strike the leader, another rival, or nobody?",
            contrast="striking a rival on one of their squares at random, against the alternative",
            cells=len(_OMEN_CELLS),
            cases=_omens,
            force=strike,
            label=lambda _, cell: dict(zip(("strike", "against"), _OMEN_CELLS[cell], strict=True)),
        ),
    }
