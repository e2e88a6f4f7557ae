"""Pompeji's questions for `whatif`: where to settle, whom to strike, and whom to move first."""

from typing import Any

from simulate.core.bits import each
from simulate.core.cases import Cases, Question, add_case
from simulate.core.game import Layout
from simulate.core.rng import Rng
from simulate.games.pompeji.actions import PASS, choices, choose, is_legal, omen, victim
from simulate.games.pompeji.flight_order import FLIGHT_CELLS, first_moves, flight_label
from simulate.games.pompeji.grid import SQUARES, square_name
from simulate.games.pompeji.queries import leader
from simulate.games.pompeji.state import OMEN, PLACE, RELATIVE, State
from simulate.kit.moves import Moves

_LEADER, _OTHER = 0, 1
_OMEN_CELLS = (
    ("the leader", "passing"),
    ("another rival", "passing"),
    ("the leader", "another rival"),
)


def _add_squares(state: State, cases: Cases, squares: int) -> None:
    """Each square against passing."""
    if cases.chosen == PASS:
        cases.as_chosen = PASS
    for square in each(squares):
        add_case(cases, square, square, PASS)
        if choose(state, square) == cases.chosen:
            cases.as_chosen = square


def _relatives(state: State, cases: Cases) -> None:
    if state.phase == RELATIVE and is_legal(state, PASS):
        _add_squares(state, cases, choices(state))


def _homes(state: State, cases: Cases) -> None:
    """A wild card may go anywhere, which says nothing of its building."""
    if state.phase == PLACE:
        _add_squares(state, cases, choices(state) & state.rules.home[state.card])


def _home_label(board: Layout, cell: int) -> dict[str, Any]:
    square, buildings = square_name(cell), board["buildings"].items()
    owners = (int(n) for n, own in buildings if any(square in part for part in own["parts"]))
    return {"building": next(owners, 0), "square": square}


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

    def on_square(state: State, alternative: int, rng: Rng) -> None:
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
            force=on_square,
            label=lambda _, cell: {"square": square_name(cell)},
        ),
        "building": Question(
            help="What is each building's card worth, and where in it should you settle?",
            contrast="settling on the square with the building's card, against passing, even in "
            "an edition that allows no pass",
            cells=SQUARES,
            cases=_homes,
            force=on_square,
            label=_home_label,
            pooled_over="square",
            default_games=20_000,
        ),
        "omen": Question(
            help="Should an Omen strike the leader, another rival, or nobody?",
            contrast="striking a rival on one of their squares at random, against the alternative",
            cells=len(_OMEN_CELLS),
            cases=_omens,
            force=strike,
            label=lambda _, cell: dict(zip(("strike", "against"), _OMEN_CELLS[cell], strict=True)),
        ),
        "flee": Question(
            help="Which piece should make a turn's first move?",
            contrast="moving a piece of one sort first, against one of the other sort",
            cells=FLIGHT_CELLS,
            cases=first_moves,
            force=on_square,
            label=flight_label,
            default_games=20_000,
        ),
    }
