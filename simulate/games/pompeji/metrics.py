"""Pompeji's own statistics: what becomes of the pieces, the gates and each square.

Pieces of a colour are alike, so the rules do not say which one leaves a square. Here it is the one
that has stood there longest. An escape goes through the open gate nearest to where the move began.
"""

from typing import Any

from simulate.core.bits import count, has, lowest, only
from simulate.core.game import Layout, Ratio, Setup, Statistics, Tables, Tallies
from simulate.core.kinds import INT8, INT64, array
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.games.pompeji import state as limits
from simulate.games.pompeji.actions import OUT, PASS, TARGET
from simulate.games.pompeji.grid import SQUARES, around, square, square_names
from simulate.games.pompeji.legality import walk
from simulate.games.pompeji.notation import CAUSES
from simulate.games.pompeji.state import LAVA, MAX_PIECES, PLACE, RELATIVE, SEATS, TO, VICTIM, State

_LAVA_TURNS = limits.MAX_TILES + limits.MAX_DUAL_TILES + 1
_COLUMNS = ("placed", "relatives", *CAUSES, "eruption_turn")


class Queues(Record):
    """For each seat and square, a queue of that seat's pieces in the order of their arrival."""

    first: Row[Row[int]] = array(INT8, SEATS, SQUARES)
    last: Row[Row[int]] = array(INT8, SEATS, SQUARES)
    behind: Row[Row[int]] = array(INT8, SEATS, MAX_PIECES + 1)  # piece MAX_PIECES is a dummy
    home: Row[Row[int]] = array(INT8, SEATS, MAX_PIECES)


class GameTally(Record):
    level: int  # games in which several players saved the most
    decided: int
    shared: int
    emptied: int
    settled: Row[int] = array(INT64, SQUARES)
    settlers_saved: Row[int] = array(INT64, SQUARES)
    covered: Row[int] = array(INT64, SQUARES)
    eruption_turn: Row[int] = array(INT64, limits.MAX_CARDS)
    escapes: Row[Row[int]] = array(INT64, _LAVA_TURNS, limits.MAX_GATES)
    closings: Row[Row[int]] = array(INT64, _LAVA_TURNS, limits.MAX_GATES)
    first_closings: Row[int] = array(INT64, limits.MAX_GATES)
    watched: int  # the games that `first_closings` covers; an older run's first games it does not


class SeatTally(Record):
    games: int
    placed: int
    relatives: int
    saved: int
    lost: Row[int] = array(INT64, len(CAUSES))


@inline
def _arrive(queues: Queues, state: State, piece: int, at: int) -> None:
    seat = state.seat
    alone = state.pieces[seat][at] == 0
    queues.behind[seat][MAX_PIECES if alone else queues.last[seat][at]] = piece
    queues.first[seat][at] = piece if alone else queues.first[seat][at]
    queues.last[seat][at] = piece


@inline
def _leave(queues: Queues, seat: int, at: int) -> int:
    piece = queues.first[seat][at]
    queues.first[seat][at] = queues.behind[seat][piece]
    return piece


def _exit_gate(state: State) -> int:
    steps, near = 0, only(state.square)
    while not near & state.rules.gates:
        steps += 1
        near = (
            walk(state, state.square, steps) if state.rules.one_bend else around(near) & state.open
        )
    return state.rules.gate_number[lowest(near & state.rules.gates)]


@inline
def _observe(queues: Queues, tally: GameTally, state: State, action: int) -> None:
    phase, seat, chosen = state.phase, state.seat, action & TARGET
    lava_turn = state.turn - state.eruption_turn
    if phase == TO:
        piece = _leave(queues, seat, state.square)
        if action == OUT:
            tally.settlers_saved[queues.home[seat][piece]] += 1
            tally.escapes[lava_turn][_exit_gate(state)] += 1
        else:
            _arrive(queues, state, piece, chosen)
    elif phase == LAVA:
        tally.covered[chosen] += 1
        if has(state.rules.gates, chosen):
            gate = state.rules.gate_number[chosen]
            tally.closings[lava_turn][gate] += 1
            tally.first_closings[gate] += not state.rules.gates & ~state.open
    elif (phase == PLACE or phase == RELATIVE) and chosen != PASS:
        piece = state.supply[seat] - 1
        queues.home[seat][piece] = chosen
        _arrive(queues, state, piece, chosen)
        tally.settled[chosen] += 1
    elif phase == VICTIM:
        _leave(queues, chosen, state.square)


@inline
def _half_points(state: Any, seat: int) -> int:
    """With its head start, which counts before the tie-break does."""
    return int(2 * state.saved[seat] + state._half_points[seat])


def _tally_game(tally: GameTally, state: State, winners: int) -> None:
    most_saved, level_on_saved, level_on_points, left_behind = 0, 0, 0, 0
    for seat in range(state.players):
        most_saved = max(most_saved, state.saved[seat])
    for seat in range(state.players):
        level_on_saved += state.saved[seat] == most_saved
        level_on_points += _half_points(state, seat) == _half_points(state, lowest(winners))
        left_behind += state.lost[seat][limits.LEFT_BEHIND]
    tally.watched += 1
    tally.level += level_on_saved > 1
    tally.decided += level_on_points > count(winners)
    tally.shared += count(winners) > 1
    tally.emptied += left_behind == 0
    tally.eruption_turn[state.eruption_turn] += 1


def _tally_seat(tally: SeatTally, state: State, seat: int, win_share: int) -> None:
    tally.games += 1
    tally.placed += state.placed[seat]
    tally.relatives += state.relatives[seat]
    tally.saved += state.saved[seat]
    for cause in range(4):
        tally.lost[cause] += state.lost[seat][cause]


def _column(state: State, seat: int, column: int) -> int:
    if column < 2:
        return state.relatives[seat] if column else state.placed[seat]
    return state.lost[seat][column - 2] if column < 6 else state.eruption_turn


def _game_tables(setup: Setup, tally: Tallies) -> Tables:
    board, eruptions = setup.layout, tally["eruption_turn"]
    games = eruptions.sum(axis=1)
    escapes, closings = tally["escapes"], tally["closings"]
    closed_by = closings.cumsum(axis=1)
    watched = tally.get("watched", 0 * games)
    first_closings = tally.get("first_closings", 0 * closed_by[:, -1])
    pieces = 0, setup.players * setup.options["pieces"]
    turns = range(1, setup.rules.tile_count + 1)
    gates = list(enumerate(board["gates"]))
    names = (n for n in square_names(board["columns"], board["rows"]) if n not in board["outside"])
    return {
        "endings": [
            {
                "eruption_turn": Ratio(
                    eruptions @ range(limits.MAX_CARDS), games, (1, limits.MAX_CARDS)
                ),
                "city_emptied": Ratio(tally["emptied"], games),
                "level_on_saved": Ratio(tally["level"], games),
                "tie_break_decides": Ratio(tally["decided"], games),
                "win_shared": Ratio(tally["shared"], games),
            }
        ],
        "eruption_turns": [
            {"turn": turn, "share": Ratio(eruptions[:, turn], games)}
            for turn in eruptions.sum(axis=0).nonzero()[0].tolist()
        ],
        "gates": [
            {
                "gate": name,
                "escapes": Ratio(escapes[:, :, gate].sum(axis=1), games, pieces),
                "closed": Ratio(closed_by[:, -1, gate], games),
                "closed_first": Ratio(first_closings[:, gate], watched, conditional=True),
                "closing_turn": Ratio(
                    closings[:, :, gate] @ range(_LAVA_TURNS),
                    closed_by[:, -1, gate],
                    (1, turns[-1]),
                    conditional=True,
                ),
                # A gate that never closes counts as open for every turn that there could be.
                "open_turns": Ratio(
                    games * len(turns) - closed_by[:, turns, gate].sum(axis=1),
                    games,
                    (0, len(turns)),
                ),
            }
            for gate, name in gates
        ],
        "escapes": [
            {"turn": turn, "escapes": Ratio(escapes[:, turn].sum(axis=1), games, (0, 2))}
            for turn in turns
        ],
        "gate_turns": [
            {
                "gate": name,
                "turn": turn,
                "escapes": Ratio(escapes[:, turn, gate], games, (0, 2)),
                "closed": Ratio(closed_by[:, turn, gate], games),
            }
            for gate, name in gates
            for turn in turns
        ],
        "squares": [
            {"square": name}
            | _settlers(setup, tally, [name])
            | {"covered": Ratio(tally["covered"][:, square(name)], games)}
            for name in names
        ],
        "buildings": [
            {"building": name} | _settlers(setup, tally, squares)
            for name, squares in _building_squares(board).items()
        ],
    }


def _settlers(setup: Setup, tally: Tallies, names: list[str]) -> dict[str, Ratio]:
    """How many pieces settle on these squares in a game, and the share of them that is saved."""
    squares, games = [square(name) for name in names], tally["eruption_turn"].sum(axis=1)
    settled, saved = (tally[key][:, squares].sum(axis=1) for key in ("settled", "settlers_saved"))
    return {
        "settled": Ratio(settled, games, (0, sum(_most_settlers(setup, at) for at in squares))),
        "saved": Ratio(saved, settled, conditional=True),
    }


def _building_squares(board: Layout) -> dict[str, list[str]]:
    """By building number, with the neutral buildings together as one more."""
    numbered = {
        number: [name for part in building["parts"] for name in part]
        for number, building in board["buildings"].items()
    }
    return numbered | {"neutral": list(board["neutral"])} if board["neutral"] else numbered


def _most_settlers(setup: Setup, at: int) -> int:
    spaces: int = setup.rules.capacity[at]
    return spaces and spaces + int(setup.options["omens"])


def _strategy_tables(setup: Setup, tally: Tallies) -> Tables:
    counts = {name: tally[name] for name in ("placed", "relatives", "saved")}
    counts |= {cause: tally["lost"][:, index] for index, cause in enumerate(CAUSES)}
    bounds = 0, setup.options["pieces"]
    return {"pieces": [{name: Ratio(c, tally["games"], bounds) for name, c in counts.items()}]}


METRICS = Statistics(
    notes=Queues,
    observe=_observe,
    game_tally=GameTally,
    tally_game=_tally_game,
    game_tables=_game_tables,
    seat_tally=SeatTally,
    tally_seat=_tally_seat,
    strategy_tables=_strategy_tables,
    columns=_COLUMNS,
    column=_column,
)
