"""Games and built-in strategies, found through entry points, as another package's would be."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from types import ModuleType

from simulate.core.errors import InputError, unknown
from simulate.core.game import Game, Setup
from simulate.core.settings import find_setting, whole_number
from simulate.kit.strategy import Strategy
from simulate.loading.sources import Sources


@cache
def _entry_points() -> EntryPoints:
    every = entry_points()
    return EntryPoints(
        (*every.select(group="pomsim.games"), *every.select(group="pomsim.strategies"))
    )


def game_names() -> list[str]:
    return sorted(_entry_points().select(group="pomsim.games").names, reverse=True)


def find_game(game: str | ModuleType) -> Game:
    if isinstance(game, ModuleType):
        game = game.__name__.rpartition(".")[2]
    plain = "".join(filter(str.isalnum, game)).lower()
    entries = _entry_points().select(group="pomsim.games")
    # The exact name first, so that the usual case imports one game only.
    for entry in sorted(entries, key=lambda entry: entry.name != plain):
        found: Game = entry.load().GAME
        if plain in (found.name, *found.aliases):
            return found
    raise unknown("game", game, game_names())


def strategies_in(module: ModuleType) -> dict[str, Strategy]:
    return {name: value for name, value in vars(module).items() if isinstance(value, Strategy)}


@cache
def built_in(game: Game) -> dict[str, Strategy]:
    found: dict[str, Strategy] = {}
    for entry in _entry_points().select(group="pomsim.strategies", name=game.name):
        module = entry.load()
        held = strategies_in(module)
        found |= {name: held[name] for name in getattr(module, "__all__", held) if name in held}
    return found


def set_up(game: Game, players: object, rules: Mapping[str, object], sources: Sources) -> Setup:
    seats = whole_number("players", players, -(2**62), 2**62)
    if seats not in game.players:
        first, last = game.players[0], game.players[-1]
        raise InputError(f"{game.title} is for {first} to {last} players, not {seats}.")
    given = {}
    for name, value in rules.items():
        option = find_setting(f"option of {game.title}:", name, game.options)
        given[option.name] = option.parse(value)
    setup = game.set_up(seats, given, sources.read)
    return replace(setup, given=given)
