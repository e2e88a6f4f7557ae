"""*Openers*: neglected actions that lead to choices which the player otherwise never faces.

Such an action, as buying a card that thins the deck, pays only once those choices are learned.
Self-play never learns them, as it has given up the action first.
"""

from collections.abc import Mapping
from dataclasses import replace

from simulate.engine.restrictions import FREE, forced
from simulate.experiments.playtest.choices import Rows
from simulate.experiments.playtest.trials import Trials

_MOST_OPENERS = 2
_UNKNOWN, _OPENED = 0.1, 0.5  # the times in a game that an action is one of a seat's choices
_GAMES = 0.25  # in multiples of those at the usual table


def _arguments(name: str) -> str:
    return name.partition(" ")[2]


def new_choices(name: str, usual: Mapping[str, float], after: Mapping[str, float]) -> float:
    """How often in a game unknown actions are open to a seat that has taken this one.

    That a card can be played, once it is bought, is no news.
    """
    return sum(
        times
        for other, times in after.items()
        if usual[other] < _UNKNOWN
        and times > _OPENED
        and not (_arguments(name) and _arguments(name) == _arguments(other))
    )


def openers_among(trials: Trials, games: int) -> list[str]:
    """Of the sets of these trials, those that open most."""
    rows, names = Rows.of(trials.study.setup), list(trials.sets)
    actions = {name: (row,) for row, name in enumerate(rows.names[: len(rows.kind_of)]) if name}
    watched = replace(trials, sets=actions | dict(trials.sets))
    tried = [FREE, *(forced(name, 1) for name in names)]
    (played,) = watched.play(_GAMES * games, 0, (trials.best, tried))
    usual, *after = (dict(zip(actions, played[one].chances_a_game, strict=False)) for one in tried)
    opened = {name: new_choices(name, usual, own) for name, own in zip(names, after, strict=True)}
    return sorted(filter(opened.get, names), key=lambda name: -opened[name])[:_MOST_OPENERS]
