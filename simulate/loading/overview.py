"""What there is to play with, as JSON: the data behind `pomsim list`."""

from typing import Any

from simulate.core.arrays import ArrayValue
from simulate.core.settings import Setting
from simulate.kit.cards import numbers_of
from simulate.kit.strategy import Strategy
from simulate.loading.catalog import built_in, find_game, game_names


def _setting(setting: Setting) -> dict[str, Any]:
    is_named = isinstance(setting.default, Strategy | ArrayValue)
    default = str(setting.default) if is_named else setting.default
    return {"name": setting.name, "default": default, "allowed": setting.allowed}


def describe_games(name: str | None) -> list[dict[str, Any]]:
    return [
        {
            "name": game.name,
            "title": game.title,
            "players": [game.players[0], game.players[-1]],
            "player_counts": list(game.players),
            "default_players": game.default_players,
            "options": [
                _setting(option) | {"help": option.help} for option in game.options.values()
            ],
            "card_numbers": sorted({a for c in game.cards.sets for a in numbers_of(c)}),
            "strategies": [
                {
                    "name": name,
                    "description": strategy.description,
                    "parameters": [_setting(p) for p in strategy.open_parameters.values()],
                }
                for name, strategy in built_in(game).items()
            ],
            "questions": [{"name": n, "help": q.help} for n, q in game.measures.questions.items()],
            "metrics": [
                {"name": m.name, "description": m.description} for m in game.measures.metrics
            ],
        }
        for game in map(find_game, [name] if name else game_names())
    ]
