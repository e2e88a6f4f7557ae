"""A learned player as a strategy. All of a game's share one compiled function."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

from simulate.core.arrays import ArraySetting, ArrayValue
from simulate.core.game import GameSpec, game_of
from simulate.core.kinds import ArrayReference
from simulate.core.marks import primitive
from simulate.core.rng import Rng
from simulate.core.settings import Setting
from simulate.kit.strategy import Binding, Strategy, ranged
from simulate.learning.files import PlayerFile
from simulate.learning.predictor import predictor_of
from simulate.learning.search import learned_searcher
from simulate.search.search import MAX_SIMULATIONS


def _cannot_search(view: Any, scratch: Any, params: Any, rng: Rng) -> int:
    raise ValueError("search needs a function under @game.sample, to guess the concealed fields")


@cache
def _function_for(game: GameSpec) -> Callable[[Any, Any, Rng], int]:
    new_scratch, choose, own_search = (
        predictor_of(game).new_scratch,
        predictor_of(game).choose,
        learned_searcher(game),
    )

    tape_of = predictor_of(game).tape_of

    def search_in(played: GameSpec) -> Callable[[Any, Any, Any, Rng], int]:
        """A game, or a variant of it, that cannot be sampled is still played without search."""
        return _cannot_search if played.knowledge.unsampled else own_search

    @primitive("by game", search_in)
    def search(view: Any, scratch: Any, params: Any, rng: Rng) -> int:
        return search_in(game_of(type(view)))(view, scratch, params, rng)

    def learned(view: Any, params: Any, rng: Rng) -> int:
        scratch = new_scratch(params._weights)
        tape_of(scratch).briefing = params._briefing
        if params.simulations:
            return search(view, scratch, params, rng)
        return choose(scratch, view, params.temperature, rng)

    return learned


class Learned(Strategy):
    """`read` gives its file. That is put off until it plays, as are all of its other parts."""

    is_learned = True

    def __init__(
        self, game: Any, name: str, description: str, read: Callable[[], PlayerFile]
    ) -> None:
        self._game, self.name, self.__doc__, self._read = game, name, description, read

    def __getattr__(self, name: str) -> Any:
        if (name.startswith("__") and name != "__signature__") or "function" in vars(self):
            raise AttributeError(name)
        label, description = self.name, self.__doc__
        super().__init__(self._game, _function_for(self.game), self._defaults(), True, False)
        self.name, self.__doc__ = label, description
        return getattr(self, name)

    @cached_property
    def file(self) -> PlayerFile:
        found = self._read()
        found.require_plays(self.game, self.name)
        return found

    def binding(self, game: GameSpec) -> Binding:
        """It reads a view by offsets, which differ where zones have room for further cards."""
        own = next((member for member in game.lineage() if member.is_same(self.game)), self.game)
        if own.view.dtype == self.game.view.dtype:
            return super().binding(game)
        return _refitted(self, own).binding(game)

    def _weights(self) -> ArrayValue:
        file, game = self.file, self.game
        return ArrayValue(self.name, lambda: file.weights_for(game, file.about.briefed))

    def _defaults(self) -> dict[str, Any]:
        about = self.file.about
        return {
            "temperature": ranged(about.temperature, 0.0, 10.0),
            "simulations": ranged(0, 0, MAX_SIMULATIONS),
            "depth": ranged(3, 1, 1000),
            "weight": ranged(2.0, 0.0, 100.0),
            "inference": ranged(1.0, 0.0, 1.0),
            "_weights": ArraySetting("", self._weights(), kind=ArrayReference("f4", 1)),
            "_briefing": 0,  # an address, under restrictions
            "_seeks_points": about.seeks_points,
            "_centre": about.centre,
            "_unit": about.unit,
        }

    @property
    def open_parameters(self) -> dict[str, Setting]:
        return {name: setting for name, setting in self.parameters.items() if name[0] != "_"}


@lru_cache(maxsize=128)
def _refitted(player: Learned, game: GameSpec) -> Learned:
    return player_of(game, player.name, player.file)


def described(file: PlayerFile) -> str:
    return f"Has taught itself {file.about.title} in {file.about.games:,} games."


def player_of(game: GameSpec, name: str, file: PlayerFile) -> Learned:
    return Learned(game, name, described(file), lambda: file)


@lru_cache(maxsize=128)
def player_in(game: GameSpec, content: bytes, name: str) -> Learned:
    """Of a file's content."""
    file = PlayerFile.read(content, name)
    file.require_plays(game, name)
    return player_of(game, name, file)


def shipped_player(game: Any, package: str, name: str, description: str) -> Learned:
    """From the file NAME.npz of an installed package."""

    def read() -> PlayerFile:
        return PlayerFile.read(files(package).joinpath(f"{name}.npz").read_bytes(), name)

    return Learned(game, name, description, read)
