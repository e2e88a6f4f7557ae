"""`simulate.play`: you in one seat, strategies in the others, and every move saved."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from copy import deepcopy
from pathlib import Path
from typing import Any, Self, Unpack

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import GameSpec
from simulate.core.listener import listener
from simulate.core.parsing import whole_number
from simulate.core.rng import Rng, subkey
from simulate.engine.pools import compile_apart, interruptibly
from simulate.engine.position_codec import PositionCodec
from simulate.engine.stepwise import Stepwise
from simulate.engine.trace import Trace
from simulate.engine.wording import legal_actions
from simulate.experiments.advise import advice_on
from simulate.experiments.review import review_of
from simulate.experiments.review.records import GameRecord
from simulate.experiments.seated import STAND_IN, Seated
from simulate.experiments.shared import execution
from simulate.experiments.shared.command import play_warnings
from simulate.experiments.shared.judging import quick_player
from simulate.experiments.shared.position_files import at_position, typed_position
from simulate.experiments.shared.request import (
    GameName,
    GameOptions,
    Options,
    Place,
    Request,
    StrategyName,
    flattened,
)
from simulate.experiments.shared.result import Result
from simulate.live.copying import packed
from simulate.live.moves import chosen_move
from simulate.live.saving import Out, SavedGames


def play(
    game: GameName,
    *strategies: StrategyName | Sequence[StrategyName],
    seat: int | str | None = None,
    out: Out | None = None,
    position: Place | None = None,
    **options: Unpack[GameOptions],
) -> "LiveGame":
    """Start a game with you in one seat, and strategies in the others.

    Args:
        game: The game, as in `run`.
        *strategies: One for each other seat, or one for all of them. By default a strong built-in
            player.
        seat: Your seat, from 0. By default it is drawn for each game, or is the `position`'s.
        out: A folder to save every move in, or `True` for one under `runs/`. The same call later
            goes on from there.
        position: One that each game goes on from, as in `run`.
        **options: `players`, `seed` and `rules`, as in `run`.

    Returns:
        The game, at your first decision or where the saved one was left.
    """
    execution.check_options(options, GameOptions)
    own: dict[str, Any] = {"seats": "fixed", "precision": None, "keep_games": False, "seat": seat}
    if position is not None:  # the folder of other games is named by their arguments without it
        own["position"] = position
    request = Request.new("play", game, options, strategies=flattened(strategies), **own)
    if position is not None:
        _sit_down_at_position(request)
    request.arguments["strategies"] = _lineup(request)
    return LiveGame(request, out, is_seeded=options.get("seed") is not None)


def _sit_down_at_position(request: Request) -> None:
    arguments = request.arguments
    setup = at_position(request, arguments["players"], arguments["rules"])
    arguments["players"] = setup.players
    if arguments["seat"] is None:
        arguments["seat"] = setup.start.seat


def _usual_rival(game: GameSpec) -> str:
    """Without a master, search is stronger than any quick player, and quick enough for a person."""
    quick = quick_player(game)
    if quick == "master" or game.knowledge.unsampled or not game.rules.compiled:
        return quick
    return "ismcts" if quick == "random" else f"ismcts:rollout={quick}"


def _lineup(request: Request) -> list[str]:
    game = request.game
    given, players = request.arguments["strategies"], request.arguments["players"]
    if players is None:
        is_a_duel = len(given) == 1 and game.default_players == 1
        players = len(given) + 1 if len(given) > 1 or is_a_duel else game.default_players
    others = whole_number("players", players, 1, 1000) - 1
    if len(given) not in (0, min(others, 1), others):
        raise InputError(
            f"You take one of {others + 1} seats, so name {others} strategies, or one for all, not "
            f"{len(given)}."
        )
    request.arguments["players"] = others + 1
    if len(given) > 1:
        return [STAND_IN, *given]
    rival = given[0] if given else _usual_rival(game)
    return [STAND_IN, *[rival] * others]


class LiveGame:
    """A game in progress between you and strategies. `play` makes one.

    After each of your moves the others play, until it is your turn again or the game is over. In a
    `with` statement it closes itself. A copy or a pickle goes on independently, and is not saved.
    """

    def __init__(
        self,
        request: Request,
        out: Out | None,
        is_seeded: bool,
        games: Sequence[dict[str, Any]] = (),
    ) -> None:
        self._request, self._seated = request, Seated(request)
        self.setup, seat = self._seated.setup, request.arguments["seat"]
        if seat is not None:
            request.arguments["seat"] = whole_number("seat", seat, 0, self.setup.players - 1)
        self.on_step: Callable[[], None] = lambda: None  # called after each move of any seat
        self.version = 0  # rises with every change
        self._game: Stepwise
        self._told_of: Stepwise | None = None  # the last game whose warnings were given
        with ExitStack() as stack:
            self._saved = SavedGames(self._seated, out, is_seeded, stack) if out else None
            self._games = self._saved.games if self._saved else deepcopy([*games])
            compile_apart(lambda: self._seated.run.match.policies)
            if self._games:
                folder = self._saved.folder if self._saved else None
                self._game = self._seated.replayed(self._games[-1], folder)
                self._let_others_play()
            else:
                self.new_game()
            self._exits = stack.pop_all()

    def close(self) -> None:
        """Release the lock on the folder, if the games are saved."""
        self._exits.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __copy__(self) -> Self:
        return type(self)(self._request, None, True, self._games)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (packed(self._request), self._games)

    @property
    def folder(self) -> Path | None:
        """The folder that the games are saved in, or `None`."""
        return self._saved.folder.path if self._saved else None

    @property
    def number(self) -> int:
        """The number of the current game, from 0."""
        return len(self._games) - 1

    @property
    def seat(self) -> int:
        """Your seat in the current game."""
        return int(self._games[-1]["seat"])

    @property
    def trace(self) -> Trace:
        """The game so far. `trace.as_text(seat)` has only what you know."""
        return self._game.trace

    @property
    def over(self) -> bool:
        """Whether the current game has ended."""
        return bool(self._game.state.over)

    @property
    def legal(self) -> list[str]:
        """The names of the moves that you may make now."""
        is_yours = self._game.state.seat == self.seat
        return [*legal_actions(self.setup, self._game.state)] if is_yours else []

    @property
    def warnings(self) -> list[dict[str, str]]:
        """As in `run`, if a rival in the current game has chosen what a variant forbids."""
        if not self._game.state._replaced:
            return []
        replaced = sum(game["first_replaced"] is not None for game in self._games)
        return play_warnings(self.setup.game, {"replaced": np.array([replaced])}, len(self._games))

    @property
    def _own_steps(self) -> list[int]:
        return [
            step for step, state in enumerate(self.trace.states[:-1]) if state.seat == self.seat
        ]

    @property
    def can_undo(self) -> bool:
        """Whether you have made a move in this game."""
        return bool(self._own_steps)

    def move(self, move: str) -> None:
        """Make your move, and let the others reply. If anything fails, nothing changes.

        Args:
            move: One of `legal`, in any spelling. Its first word or the rest will do, if only one
                move has that.

        Raises:
            InputError: The move is not legal, or could mean several.
            StrategyError: A strategy failed in its reply.
        """
        name, step = chosen_move(move, self.legal), len(self.trace.actions)
        try:
            self._game.move(legal_actions(self.setup, self._game.state)[name])
            self._write()
            self.on_step()
            self._let_others_play()
        except Exception:
            self._game.go_back(step)
            self._write()
            raise

    def _let_others_play(self) -> None:
        while not self.over and self._game.state.seat != self.seat:
            interruptibly(self._game.move)
            self.on_step()
        self._note_change()

    def undo(self) -> None:
        """Take back your last move, and all that followed.

        Raises:
            InputError: You have made no move yet.
        """
        if not self.can_undo:
            raise InputError("You have made no move yet.")
        self._game.go_back(self._own_steps[-1])
        self._note_change()

    def new_game(self) -> None:
        """Begin a game with the next deal."""
        deal = max((game["deal"] for game in self._games), default=-1) + 1
        drawn = Rng(subkey(self._request.arguments["seed"], ~deal)).below(self.setup.players)
        given = self._request.arguments["seat"]
        self._begin(deal, drawn if given is None else given)

    def same_deal(self) -> None:
        """Begin again in the same seat, with the same cards and dice."""
        self._begin(self._games[-1]["deal"], self.seat)

    def play_on(self, step: int | str | None, number: int | str | None = None) -> None:
        """Begin a new game at an earlier position, with the same cards and dice. The old is kept.

        Args:
            step: The step to go back before, as a review numbers it.
            number: The game's number. By default the current one.

        Raises:
            InputError: There is no such game or step.
        """
        last = self.number
        old = self._games[last if number is None else whole_number("The game", number, 0, last)]
        moves = old["moves"][: whole_number("The step", step, 0, len(old["moves"]))]
        self._take_up(self._seated.replayed(old | {"moves": moves}), old["deal"], old["seat"])

    def _begin(self, deal: int, seat: int) -> None:
        self._take_up(self._seated.begin(deal, seat), deal, seat)

    def _take_up(self, game: Stepwise, deal: int, seat: int) -> None:
        while not game.state.over and game.state.seat != seat:
            interruptibly(game.move)
        self._game = game
        self._games.append({"deal": deal, "seat": seat})
        self._note_change()

    def _note_change(self) -> None:
        self.version += 1
        self._write()
        if self._told_of is not self._game:
            for warning in self.warnings:
                self._told_of = self._game
                listener().notice(f"Warning: {warning['message']}")

    def _write(self) -> None:
        moves = [self.setup.action_name(action) for action in self.trace.actions]
        replaced = self._game.first_replaced
        self._games[-1] |= {"moves": moves, "over": self.over, "first_replaced": replaced}
        if self._saved:
            self._saved.save(self._games)

    def _judge(self) -> str | None:
        """A learned rival is likely the best quick player that there is."""
        rivals = (p for p in self._seated.run.match.entrants if p.strategy.is_learned)
        return next((player.head for player in rivals), None)

    def hint(self, **options: Unpack[Options]) -> Result:
        """Run `advise` on what you can see.

        Args:
            **options: The common options of `run`.

        Returns:
            The result of `advise`.

        Raises:
            InputError: The game is over.
        """
        if self.over:
            raise InputError("The game is over.")
        position = typed_position(PositionCodec(self.setup.usual or self.setup), self._game.state)
        own = {"position": position, "player": self._judge(), "seconds": None}
        return advice_on(self._request.continued("advise", options, **own), options)

    def review(self, player: StrategyName | None = None, **options: Unpack[Options]) -> Result:
        """Run `review` on your decisions in this game.

        Args:
            player: The strategy that plays on. By default a learned rival if you have one, or else
                as in `advise`.
            **options: As in `simulate.review`.

        Returns:
            The result of `review`.

        Raises:
            InputError: The game is not over.
        """
        if not self.over:
            raise InputError("A game is reviewed when it is over.")
        words = [str(self.folder or "FOLDER"), str(self.number)]
        record = GameRecord(self._request, self.trace, self.seat, words, number=self.number)
        return review_of(record, player or self._judge(), options)

    def summary(self) -> dict[str, Any]:
        """Describe the current game, as `pomsim play --json` does.

        Returns:
            Plain data, with what your seat knows of the game under `record`.
        """
        return {
            "command": "play",
            "game": self.setup.game.name,
            "players": self.setup.players,
            "rules": self.setup.options,
            "folder": self.folder and str(self.folder),
            "number": self.number,
            "over": self.over,
            "warnings": self.warnings,
            "record": self.trace.as_json(self.seat),
        }

    def __repr__(self) -> str:
        # The first line is left out, as it would give the seed away.
        _, _, told = self.trace.as_text(self.seat).partition("\n")
        return told + ("" if self.over else f"\nYour moves: {', '.join(self.legal)}")


def _unpickled(request: str, games: list[dict[str, Any]]) -> LiveGame:
    return LiveGame(Request.unpack(request), None, True, games)
