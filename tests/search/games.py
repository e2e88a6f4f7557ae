"""Small games without secrets, and an exact solution that shares nothing with the solver."""

from functools import cache

from simulate import Rng
from simulate.kit import EMPTY, SEATS, Actions, Game, State, action, array, choice, number, option
from tests.games.suite import writable_copy


def exact_payoffs(setup):
    """Backward induction over whole states, counters and all. None where a tie leaves it open."""
    game = setup.game

    @cache
    def outcomes(content):
        state = writable_copy(game, content)
        if state.over:
            return {tuple(game.rules.payoff(state, seat) for seat in range(setup.players))}
        found = set()
        for index in range(game.actions.count_legal(state)):
            after = writable_copy(game, content)
            game.rules.apply(after, game.actions.nth_legal(state, index))
            found |= outcomes(bytes(after))
        best = max(payoffs[state.seat] for payoffs in found)
        return {payoffs for payoffs in found if payoffs[state.seat] == best}

    opening = writable_copy(game, setup.start)
    game.rules.deal(opening, Rng())
    first, *others = outcomes(bytes(opening))
    return None if others else first


def noughts_and_crosses():
    lines = 0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124

    class Board(State):
        marks = array(2, number(0, 511))
        winner = choice(SEATS, empty=True)

    class Do(Actions):
        mark = action(cell=range(9))

    game = Game("noughts", Board, Do, players=2)

    @game.legal
    def legal(view, allow):
        for cell in range(9):
            allow(Do.mark(cell), (view.marks[0] | view.marks[1]) >> cell & 1 == 0)

    @game.apply
    def apply(state, action):
        state.marks[state.seat] |= 1 << Do.mark.cell(action)
        for line in lines:
            if state.marks[state.seat] & line == line:
                state.winner = state.seat
        state.over = state.winner != EMPTY or state.marks[0] | state.marks[1] == 511
        state.end_turn()

    @game.won
    def won(state, seat):
        return state.winner == seat

    return game


def walk(compiled=True, max_steps=500):
    """Six steps win. Waiting is allowed, and with `slip` a die may undo a step."""

    class Path(State):
        slip = option(False, help="a step fails on a 1")
        square = number(0, 6)

    class Do(Actions):
        wait, step = action(), action()

    game = Game("walk", Path, Do, players=1, max_steps=max_steps, compiled=compiled)

    @game.legal
    def legal(view, allow):
        allow(Do.wait)
        allow(Do.step)

    @game.apply
    def apply(state, action, chance):
        if action == Do.step and not (state.slip and chance.roll() == 1):
            state.square += 1
        state.over = state.square == 6
        state.end_turn()

    @game.won
    def won(state):
        return state.square == 6

    return game


def maze(compiled=True, **declared):
    """A game that its option `plan` makes up: 24 rooms, with three doors each.

    Some doors give another move, some rooms end the game, and each room has its own scores. With
    `loops` a door may lead back, and then the game can reach its limit of steps.
    """

    class Maze(State):
        plan = option(0, 0, 9999, "which maze")
        loops = option(False, help="doors may lead back")
        room = number(0, 23)

    class Do(Actions):
        go = action(door=range(3))

    game = Game("maze", Maze, Do, max_steps=9, compiled=compiled, **declared)
    is_shared, is_for_chips = (declared.get("outcome") == kind for kind in ("cooperative", "chips"))

    def mixed(state, label):
        return pow(state.plan * 977 + state.room * 131 + label * 31 + 7, 3) % 10_007

    @game.legal
    def legal(view, allow):
        allow.all(Do.go)

    @game.apply
    def apply(state, action):
        draw = mixed(state, action)
        state.room = min(max(state.room + 1 + draw % 7 - 2 * state.loops, 0), 23)
        state.over = state.room > 19 or mixed(state, 3) % 6 == 0
        if draw // 7 % 4:
            state.end_turn()

    @game.score
    def score(state, seat):
        if is_shared:
            return mixed(state, 4) % 4
        return mixed(state, 4 + seat) % 4 - (mixed(state, 5 - seat) % 4 if is_for_chips else 0)

    return game
