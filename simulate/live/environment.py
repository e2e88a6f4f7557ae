"""`simulate.env`: many games, stepped at once on NumPy arrays. See docs/environments.md."""

import mmap
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulate.compiler.convention import Kernel
from simulate.compiler.reach import reach
from simulate.core.errors import Fault, GameError, InputError, PomsimError
from simulate.core.game import GameSpec
from simulate.core.listener import listener
from simulate.core.parsing import whole_number
from simulate.engine.game_loops import game_loop
from simulate.engine.pools import compile_apart
from simulate.experiments.run import Run
from simulate.experiments.shared.command import play_warnings
from simulate.experiments.shared.execution import check_options
from simulate.experiments.shared.request import (
    MAX_SEED,
    GameName,
    GameOptions,
    Request,
    StrategyName,
    flattened,
)
from simulate.kit.knowledge.readers import reads_knowledge
from simulate.learning.observations import action_names, observer_of
from simulate.live import batch
from simulate.live.copying import Snapshot, WaitingGames, packed

MAX_BYTES = 4 * 10**9  # for the games and one step's arrays
_LARGE_BYTES = 2**16
Seat = StrategyName | None  # None for a seat that the caller plays


@dataclass(frozen=True)
class Step:
    """What `reset` and `step` return: new arrays, each with a row for each game.

    The first four describe the decision that is due. The others describe a game that this step has
    ended, and are 0 elsewhere. Where one has ended, the decision is from the next deal.

    Attributes:
        observations: What the deciding seat knows, as [game, input].
        legal: Which actions are legal, as [game, dense action number].
        seats: The seat that decides.
        deals: The number of the deal.
        rewards: Each seat's win share, as [game, seat]. Where the score is the aim it is the score,
            negated if the lowest wins.
        scores: Each seat's score, as [game, seat].
        done: Whether this step has ended a game.
        truncated: Whether that game was stopped at `max_steps`, and scored as it stood.
        final_observations: Where `truncated`, the observation of the decision at which the game was
            stopped, to bootstrap from.
        final_legal: Its legal actions.
        final_seats: The seat that was to make it, which may be a strategy's.
    """

    observations: NDArray[np.float32]
    legal: NDArray[np.bool_]
    seats: NDArray[np.int64]
    deals: NDArray[np.int64]
    rewards: NDArray[np.float32]
    scores: NDArray[np.int64]
    done: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    final_observations: NDArray[np.float32]
    final_legal: NDArray[np.bool_]
    final_seats: NDArray[np.int64]


def env(
    game: GameName,
    *strategies: Seat | Sequence[Seat],
    games: int | str = 1,
    seats: str = "fixed",
    **options: Unpack[GameOptions],
) -> "Environment":
    """Make an environment that steps many games at once, for your own learner.

    Args:
        game: The game, as in `run`.
        *strategies: A strategy or `None` for each seat or team. You play those with `None`, and all
            seats if none is given.
        games: How many games are played at once.
        seats: `"fixed"`, or `"rotate"` to seat each deal in a random order.
        **options: `players`, `seed` and `rules`, as in `run`.

    Returns:
        The environment. Call its `reset` first.

    Raises:
        InputError: The strategies take every seat, or the games need over 4 GB.
    """
    return Environment(game, flattened(strategies), games, seats, options)


def _untouched_zeros(rows: int, columns: int) -> NDArray[np.float32]:
    """Zeros that cost nothing until they are written. With `np.zeros` a step takes far longer."""
    if (size := 4 * rows * columns) < _LARGE_BYTES:
        return np.zeros((rows, columns), np.float32)
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, np.float32).reshape(rows, columns)


def _features_read_knowledge(game: GameSpec) -> bool:
    """Nothing else in an observation needs the game to be followed."""
    offers = tuple(offer.function for offer in game.learning.features)
    return reads_knowledge(game.records, reach(offers, into_libraries=False))


@cache
def _kernel_of(game: GameSpec) -> Kernel:
    return game_loop(game, batch.batch_loop(game))


@dataclass(frozen=True)
class _Progress:
    """All that an environment holds beside its request."""

    yours: list[int]
    seed: int
    is_ready: bool
    restarts: bool
    begun: int
    replaced: int
    games: Snapshot


class Environment:
    """Many games that wait for your moves. `env` makes one.

    Game i plays the deals i, i + games, i + 2 * games, and so on. A copy or a pickle goes on from
    the same positions, independently.

    Attributes:
        games: How many games are played at once.
        players: The number of seats.
        seed: The seed that all chance comes from.
        observation_names: The name of each column of `Step.observations`.
        action_names: The name of each action, by its dense number.
    """

    def __init__(
        self,
        game: GameName,
        lineup: Sequence[Seat],
        games: int | str,
        seats: str,
        options: Mapping[str, Any],
        restarts: bool = True,
    ) -> None:
        check_options(options, GameOptions)
        lineup = lineup or [None]
        if all(seat is not None for seat in lineup):
            raise InputError(
                "The strategies take every seat. Name one for each seat, with None for those that "
                'you play, as in env("pig", None, "hold_at").'
            )
        # The engine wants a strategy in every seat. Those in the caller's are never asked.
        filled = ["random" if seat is None else seat for seat in lineup]
        own = {"seats": seats, "precision": None, "keep_games": False}
        run = Run(Request.new("env", game, options, strategies=filled, **own))
        yours = [slot for slot in range(run.setup.players) if lineup[slot % len(lineup)] is None]
        self._open(run, yours, whole_number("games", games, 1, MAX_BYTES), restarts)

    def _open(self, run: Run, yours: list[int], games: int, restarts: bool) -> None:
        self._run, self.setup, self.your_seats = run, run.setup, yours
        self.games, self.players, self.seed = games, run.setup.players, run.seed
        self.observation_names = observer_of(run.game).names
        self.action_names = action_names(run.setup)
        self._actions = np.array(run.game.actions.every, np.int64)
        may_spare = not (run.setup.usual or _features_read_knowledge(run.game))
        self._call = compile_apart(lambda: run.match.fresh_call(may_spare=may_spare))
        self._is_ready = False
        self._lay_out(restarts)
        self._kernel = compile_apart(lambda: _kernel_of(run.game))
        self._opening_warnings = run.warnings if len(yours) < self.players else []

    def _lay_out(self, restarts: bool) -> None:
        game = self.setup.game
        shown = 2 * (4 * len(self.observation_names) + len(self.action_names))
        most = MAX_BYTES // (WaitingGames.bytes_for_one(self._call) + shown)
        if self.games > most:
            raise InputError(
                f"{self.games:,} games of {game.title} at once need over the limit of "
                f"{MAX_BYTES // 10**9} GB. Up to {most:,} fit."
            )
        self._waiting = waiting = WaitingGames(self._run.match, self._call, self.games)
        self._scratch = np.zeros(observer_of(game).scratch_words, np.int64)
        self._batch = batch.Batch(
            games=self.games,
            yours=sum(1 << slot for slot in self.your_seats),
            restarts=restarts,
            scratch=self._scratch.ctypes.data,
            first_state=waiting.states.ctypes.data,
            state_stride=waiting.states.strides[0],
            tables=waiting.tables,
            next_deals=waiting.next_deals,
        )

    @property
    def warnings(self) -> list[dict[str, str]]:
        """What `run` would warn of about the strategies, in the games begun so far."""
        return self._opening_warnings + self._replacements()

    def _replacements(self) -> list[dict[str, str]]:
        tallies = {"replaced": np.array([self._batch.replaced])}
        return play_warnings(self.setup.game, tallies, self._batch.begun)

    def reset(self, seed: int | str | None = None) -> Step:
        """Begin every game anew, with its next deal.

        Args:
            seed: A seed with which to start again from deal 0.

        Returns:
            Your first decision in each game.
        """
        if seed is not None:
            self.seed = self._call.table.seed = whole_number("seed", seed, 0, MAX_SEED)
            self._waiting.next_deals[:] = np.arange(self.games)
        self._batch.task = batch.BEGIN
        return self._advance()

    def step(self, actions: ArrayLike) -> Step:
        """Play one action in each game, and the strategies' moves up to your next decision.

        Args:
            actions: A dense action number for each game.

        Returns:
            Your next decision in each game, and the results of the games that have ended.

        Raises:
            InputError: An action is not legal, or `reset` has not been called. No game has moved.
            StrategyError: A strategy failed. Call `reset` to go on.
            GameError: The rules failed. Call `reset` to go on.
        """
        if not self._is_ready:
            raise InputError("No game is under way. Call reset() first, and again after a fault.")
        numbers = self._as_numbers(actions)
        is_known = (numbers >= 0) & (numbers < len(self._actions))
        if not is_known.all():
            self._refuse(numbers, int(is_known.argmin()))
        chosen = self._actions[numbers]
        self._batch.task, self._batch.actions = batch.MOVE, chosen
        step = self._advance()
        if self._batch.trouble == batch.REFUSED:
            self._refuse(numbers, self._batch.troubled_game)
        return step

    def _as_numbers(self, actions: ArrayLike) -> NDArray[np.integer[Any]]:
        numbers = np.atleast_1d(actions)
        if numbers.dtype.kind not in "iu" or numbers.shape != (self.games,):
            raise InputError(
                f"step() takes whole numbers in the shape {(self.games,)}, one for each game, not "
                f"{numbers.dtype} in the shape {numbers.shape}."
            )
        return numbers

    def _advance(self) -> Step:
        games, by_seat = self.games, (self.games, self.players)
        by_input, by_action = (games, len(self.observation_names)), (games, len(self.action_names))
        step = Step(
            observations=np.empty(by_input, np.float32),
            legal=np.zeros(by_action, np.bool_),
            seats=np.zeros(games, np.int64),
            deals=np.zeros(games, np.int64),
            rewards=np.zeros(by_seat, np.float32),
            scores=np.zeros(by_seat, np.int64),
            done=np.zeros(games, np.bool_),
            truncated=np.zeros(games, np.bool_),
            final_observations=_untouched_zeros(*by_input),
            final_legal=np.zeros(by_action, np.bool_),
            final_seats=np.zeros(games, np.int64),
        )
        for name, values in vars(step).items():
            is_address = name.endswith("observations")
            setattr(self._batch, name, values.ctypes.data if is_address else values)
        was_told = self._batch.replaced > 0
        self._is_ready = False  # a fault leaves some of the games stepped, and others not
        try:
            self._call.run(self._kernel.call, self._batch)
        except Fault as fault:
            raise fault.unrepeatable() from None
        if self._batch.trouble == batch.NEVER_ASKED:
            raise PomsimError(
                f"{batch.MAX_UNASKED_DEALS:,} games of {self.setup.game.title} in a row have "
                "ended before any of your seats had a decision."
            )
        self._is_ready = True
        if self._batch.replaced and not was_told:
            listener().notice(f"Warning: {self._replacements()[0]['message']}")
        return step

    def seen_by(self, seat: int) -> NDArray[np.float32]:
        """What a seat sees of game 0, whether or not it is to decide."""
        values = np.zeros(len(self.observation_names), np.float32)
        self._batch.task, self._batch.watcher = batch.WATCH, seat
        self._batch.observations = values.ctypes.data
        try:
            self._call.run(self._kernel.call, self._batch)
        except GameError as fault:
            # An author writes features for a seat that decides, so elsewhere they may well fail.
            write_fields = observer_of(self.setup.game).write_fields
            write_fields(self._batch.scratch, self._call.state, values.ctypes.data)
            listener().notice(
                f"Warning: the features of {self.setup.game.title} fail for a seat that has no "
                f"decision ({Path(fault.file).name}, line {fault.line}), and are 0 there."
            )
        return values

    def state_of(self, index: int) -> Any:
        return self.setup.game.state._copied_from(batch.state_address(self._batch, index))

    def _refuse(self, numbers: NDArray[np.integer[Any]], index: int) -> NoReturn:
        game, state, names = self.setup.game, self.state_of(index), self.action_names
        number, deal = int(numbers[index]), self._batch.tables[index].deal
        name = names[number] if 0 <= number < len(names) else f"actions are 0 to {len(names) - 1}"
        legal = (
            f"{n} ({names[n]})"
            for n, a in enumerate(game.actions.every)
            if game.actions.is_legal(state, a)
        )
        raise InputError(
            f"Action {number} ({name}) is not legal in game {index} ({game.title} deal {deal}, "
            f"seat {state.seat}). No game has moved.\n"
            f"Legal actions: {textwrap.shorten(', '.join(legal), 2000)}"
        )

    def __repr__(self) -> str:
        return f"<{self.games:,} games of {self.setup.game.title}, seed {self.seed}>"

    def _progress(self) -> _Progress:
        counts = self._batch.restarts, self._batch.begun, self._batch.replaced
        return _Progress(
            self.your_seats, self.seed, self._is_ready, *counts, self._waiting.snapshot()
        )

    def _go_on(self, run: Run, progress: _Progress) -> None:
        self._open(run, progress.yours, len(progress.games.tables), progress.restarts)
        self.seed = self._call.table.seed = progress.seed
        self._batch.begun, self._batch.replaced = progress.begun, progress.replaced
        self._waiting.restore(progress.games)
        self._is_ready = progress.is_ready

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin._go_on(self._run, self._progress())
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.__copy__()

    def __getstate__(self) -> tuple[str, _Progress]:
        return packed(self._run.request), self._progress()

    def __setstate__(self, saved: tuple[str, _Progress]) -> None:
        self._go_on(Run(Request.unpack(saved[0])), saved[1])
