"""What can be measured of a costly move and of the better one: at once, and at the game's end."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from simulate.core.game import Counts, Setup
from simulate.core.header import bare_copy
from simulate.core.rng import Rng
from simulate.engine.forks import Endings, final_measures
from simulate.engine.outlook import imagined, scene_seen
from simulate.engine.position_codec import PositionCodec
from simulate.engine.wording import legal_actions
from simulate.experiments.guide.shipped import shipped_guide
from simulate.experiments.shared.metrics import gives_flag
from simulate.experiments.shared.position_files import typed_position
from simulate.kit.positions.text import as_toml
from simulate.kit.scenes import KNOWN
from simulate.stats.comparisons import FEWEST_CASES
from simulate.stats.intervals import ALPHA, mean_and_variance, t_critical

WORLDS = 24  # in all of which a move must have an effect, for it to be named
_MOST_REPLIES = 200
_UNITS, _LARGEST = 100, 10**5  # so that sums of squares are whole numbers, and do not overflow
_SCORES = "score", "best_rival"
# For each measure: the worlds in which both moves have it, the sum after the move that was played,
# and the sums of the better one's difference from that, and of its square.
MOMENTS = 4


def measure_names(setup: Setup) -> list[str]:
    return [*_SCORES, *final_measures(setup.game)]


def ending_tallies(setup: Setup, endings: Endings, seat: int) -> Counts:
    """As [moment, measure], from play-outs of the move that was played and of the better one."""
    outcome, sides = setup.outcome, setup.sides
    scores = endings.scores if outcome.scored else np.full(endings.scores.shape, np.nan)
    rivals = [other for other in range(setup.players) if (other - seat) % sides]
    best_rival = np.full(scores.shape[:2], np.nan)
    if rivals and outcome.aim == "win":
        best_rival = outcome.sign * (outcome.sign * scores[:, :, rivals]).max(axis=2)
    values = np.concatenate([[scores[:, :, seat], best_rival], endings.measured])
    applies = ~np.isnan(values).any(axis=1)
    units = np.rint(np.nan_to_num(values).clip(-_LARGEST, _LARGEST) * _UNITS).astype(np.int64)
    played, gain = units[:, 0] * applies, (units[:, 1] - units[:, 0]) * applies
    return np.array([part.sum(axis=1) for part in (applies, played, gain, gain * gain)], np.int64)


def _flags(setup: Setup, world: Any) -> set[str]:
    """The metrics that give True or False. A kernel stores those as numbers, so each is asked."""
    names = set()
    for metric in setup.game.measures.metrics:
        with suppress(Exception):  # it is written for a finished game, and may fail before that
            if gives_flag(metric, world, world.seat):
                names.add(metric.name)
    return names


def _endings(setup: Setup, world: Any, tallies: Counts, decisions: int) -> list[dict[str, Any]]:
    """The measures that clearly differ, among all that are looked at in so many decisions."""
    names, flags, rows = measure_names(setup), _flags(setup, world), []
    for name, (worlds, played, gain, squares) in zip(names, tallies.T.tolist(), strict=True):
        if worlds < FEWEST_CASES:
            continue
        mean, variance = mean_and_variance(gain, squares, worlds, _UNITS)
        error = math.sqrt(variance)
        if abs(mean) > error * t_critical(worlds - 1, ALPHA / len(names) / decisions):
            half_width, level = error * t_critical(worlds - 1, ALPHA), played / worlds / _UNITS
            difference = {"mean": mean, "low": mean - half_width, "high": mean + half_width}
            is_metric = any(metric.name == name for metric in setup.game.measures.metrics)
            is_flag = name in flags and 0 <= level <= 1 and 0 <= round(level + mean, 9) <= 1
            kind = {"measure": name, "is_metric": is_metric, "is_flag": is_flag}
            rows.append(kind | {"played": level, "difference": difference})
    return rows


def _agreed(values: Iterable[Any]) -> Any:
    """The value, if all are the same."""
    first, *others = values
    return first if all(other == first for other in others) else None


def _after(setup: Setup, world: Any, action: int) -> Any:
    after = bare_copy(world)
    setup.game.rules.apply(after, action)
    return after


def _winning_reply(setup: Setup, worlds: Sequence[Any], seat: int) -> dict[str, Any] | None:
    """A move with which a rival then wins at once, in every world."""
    rival = _agreed(None if world.over or world.together else world.seat for world in worlds)
    if rival is None or setup.outcome.aim != "win" or not (rival - seat) % setup.sides:
        return None

    def wins(world: Any, action: int) -> bool:
        if not setup.game.actions.is_legal(world, action):
            return False
        end = _after(setup, world, action)
        return bool(end.over and setup.game.rules.share(end, rival) == 1)

    for name, action in [*legal_actions(setup, worlds[0]).items()][:_MOST_REPLIES]:
        if all(wins(world, action) for world in worlds):
            return {"seat": rival, "action": name}
    return None


def _at_once(setup: Setup, worlds: Sequence[Any], action: int) -> dict[str, Any]:
    seat, share = setup.start.seat, setup.game.rules.share
    ends = [_after(setup, world, action) for world in worlds]
    first, *others = (scene_seen(setup, end, seat) for end in ends)
    agreed = {part: now for part, now in first.items() if all(s[part] == now for s in others)}
    before = scene_seen(setup, worlds[0], seat)
    return {
        "changes": {
            part: now for part, now in agreed.items() if part != KNOWN and now != before[part]
        },
        "ends_with": _agreed(float(share(end, seat)) if end.over else None for end in ends),
        "winning_reply": _winning_reply(setup, ends, seat),
    }


def comparison(
    setup: Setup, played: int, better: int, tallies: Counts, decisions: int
) -> dict[str, Any]:
    """Of two moves at the position that the set-up starts from, as its seat sees them."""
    assert setup.usual
    worlds = [imagined(setup, setup.start, Rng(number)) for number in range(WORLDS)]
    scene = scene_seen(setup, worlds[0], setup.start.seat)
    guide = shipped_guide(setup.usual.game)
    reason = guide.reason(worlds[0], better, played) if guide else None
    return {
        "guide": reason and reason._asdict(),
        "position": as_toml(typed_position(PositionCodec(setup.usual), setup.start)),
        "scene": {part: value for part, value in scene.items() if part != KNOWN},
        "played": _at_once(setup, worlds, played),
        "better": _at_once(setup, worlds, better),
        "endings": _endings(setup, bare_copy(worlds[0]), tallies, decisions),
    }
