"""One game that waits between its moves. The rules run as plain Python, and so start at once."""

from collections.abc import Callable
from typing import Any

from simulate.core.addresses import reader
from simulate.core.errors import Fault
from simulate.core.header import copy_of, copy_position
from simulate.core.policy import callee_of
from simulate.core.rng import start_stream
from simulate.core.stepping import stepper_of
from simulate.engine.loop import DONE, ILLEGAL
from simulate.engine.match import Match
from simulate.engine.table import Table, ask_mover, count_step, dealer_for, fork_key
from simulate.engine.trace import Trace


class Stepwise:
    """The match has fixed seats. A fault leaves the game as it was before the move."""

    def __init__(self, match: Match, deal: int, names: list[str]) -> None:
        self.trace, self._game = Trace(match, deal, 0, names=names), match.setup.game
        self._call = match.fresh_call()
        self._table = self._call.table
        self._state = reader(self._game.state, True)(self._table.state)
        deal_cards, start_game = dealer_for(self._game)

        def begin() -> bool:
            deal_cards(self._table, deal)
            start_game(self._table, 0)
            return True

        self._run(begin)

    @property
    def state(self) -> Any:
        return self.trace.states[-1]

    @property
    def first_replaced(self) -> int | None:
        """The first step at which a choice that a variant forbids was replaced, if any."""
        after = enumerate(self.trace.states[1:])
        return next((step for step, state in after if state._replaced), None)

    def _run(self, work: Callable[[], bool]) -> None:
        def kernel(table: int, output: int) -> int:
            is_legal = work()
            if is_legal:
                self.trace.note_ending(self._state)
            return DONE if is_legal else ILLEGAL

        try:
            self._call.run(kernel, self._table)
        except Fault as fault:
            if self.trace.states:
                self.go_back(len(self.trace.actions))
            raise fault.unrepeatable() from None
        self.trace.states.append(copy_of(self._state))

    def _ask(self) -> int:
        """Its random numbers depend on the step alone, so a move taken back gets the same reply."""
        start_stream(self._table.streams[self._state.seat], fork_key(self._table))
        return ask_mover((self._table,), self._state)

    def move(
        self, action: int | None = None, by_strategy: bool = False, replaced: bool = False
    ) -> None:
        """Play a legal action, or else the one that the seat's strategy chooses.

        `by_strategy` says that it chose this one before. If it has a memory, it is asked again.
        `replaced` says that this one was drawn in place of a choice that a variant forbids.
        """

        def decide(context: tuple[Table], state: Any) -> int:
            if action is None:
                return self._ask()
            if by_strategy and callee_of(self._table.policies[state.seat]).memory_size:
                self._ask()
            state._replaced |= replaced
            self._table.action = action
            return action

        self._run(
            lambda: stepper_of(self._game).step(self._state, decide, count_step, (self._table,))
        )
        self.trace.actions.append(self._table.action)

    def go_back(self, step: int) -> None:
        """To the moment before this step."""
        trace = self.trace
        del trace.states[step + 1 :], trace.actions[step:]
        copy_position(self._state, trace.states[step])
        self._table.step = step
        trace.note_ending(self._state)
