"""How the rates of learning change over a run. They are the same for every game of a kind."""

import math
from dataclasses import dataclass, replace

from simulate.core.game import Setup
from simulate.learning.adam import DECAY

_RATE, _RATE_WHEN_ADAPTING = 3e-3, 1.5e-3
_SHORT_RUN_DECISIONS = 8e6
INHERITED = 0.5  # the part of a learned start's experience that sets the size of its steps
DAMPING = 0.05
_WIN_WEIGHT, _POINT_WEIGHT = 3.0, 1.0
DRIFT_STEPS = 4  # how often a magnet drifts towards the network
_LAG_STEPS, _LAG_SHARE = 160, 1 / 25  # see `drift_rate`
_MAGNET_STEPS, _MAGNET_SHARE = (50, 600), 1 / 12  # see `magnet_steps`
_MOST_STRAYING = 0.4
_LABEL_SMOOTHING, _TEACHING_WEIGHT = 0.1, 2.0
_TINY_GAME, _LONG_GAME = 1.5, 10  # decisions of one seat
_FEWEST_DECISIONS, _MOST_DECISIONS = 512, 32_768  # in a batch


@dataclass(frozen=True)
class Exploration:
    """How much a learner explores. A pair holds the values at the start and at the end."""

    entropy: tuple[float, float]  # in units of the usual advantage
    pull: float  # towards the magnet
    variety: tuple[float, float]  # the least; see `RunningStats`
    temperature: float  # of the finished player
    strays: bool = False  # see `straying_in`
    bluffs: bool = False
    games_for_full_steps: int = 1  # in a batch, for a learned start
    least_lags: tuple[int, int] = _LAG_STEPS, _LAG_STEPS  # of a beginner, and of a learned start


_PLAIN = Exploration(entropy=(0.1, 0.015), pull=0.0, variety=(0.2, 0.0), temperature=0.2)
# A player that has learned a long game of bluff with a magnet has none against a fixed rival. Full
# steps on a few games would then undo it.
_LONG_REPLY = replace(_PLAIN, games_for_full_steps=400)
_BLUFFING = Exploration(
    entropy=(0.1, 0.01), pull=0.5, variety=(0.1, 0.0), temperature=1.0, bluffs=True
)
# With a few decisions for each seat, a bluff may take several rare moves in a row. With fewer there
# is no such line to find, and with more a stray move would spoil too much of the game for the rest.
_SHORT_BLUFFING = replace(_BLUFFING, entropy=(0.08, 0.012), pull=0.4, strays=True)
# A long game has much to learn before its mixture matters, and a slow magnet would hold that back.
_LONG_BLUFFING = replace(_BLUFFING, least_lags=(16, 5))
# With no luck to vary its games, a player would soon play the same one again and again.
_WITHOUT_LUCK = Exploration(
    entropy=(0.05, 0.01), pull=0.3, variety=(0.4, 0.2), temperature=0.2, strays=True
)


@dataclass(frozen=True)
class Whitened:
    """When and how the steps are whitened."""

    batch: int  # the least, as it takes as long as some thousand decisions
    rate: float  # as a multiple of the plain one
    decay: float


WHITENED = Whitened(batch=16_384, rate=1.5, decay=DECAY)
# A bluffer must tell rare positions apart, and what it has learned of them must not decay.
_WHITENED_SOON, _FEW_INPUTS = Whitened(batch=4096, rate=3.0, decay=0.02), 512


def whitened_for(exploration: Exploration, inputs: int) -> Whitened:
    is_soon = exploration is _SHORT_BLUFFING and inputs <= _FEW_INPUTS
    return _WHITENED_SOON if is_soon else WHITENED


def is_open(setup: Setup) -> bool:
    """Whether all seats always know the same."""
    game = setup.game
    has_secrets = any(
        field.visibility in ("private", "blind") for field in game.records.fields.values()
    )
    return setup.players == 1 or not (has_secrets or "reveal" in game.source.functions)


def can_bluff(setup: Setup) -> bool:
    return setup.outcome.competitive and setup.game.learning.bluffing and not is_open(setup)


def exploration_of(
    setup: Setup, has_luck: bool, has_fixed_rival: bool, length: float
) -> Exploration:
    """`length` is the decisions of one seat in a game.

    A fixed rival does not adapt, so there is no gain in being hard to read.
    """
    if can_bluff(setup) and not has_fixed_rival:
        if length >= _LONG_GAME:
            return _LONG_BLUFFING
        return _SHORT_BLUFFING if length >= _TINY_GAME else _BLUFFING
    if not has_luck:
        return _WITHOUT_LUCK
    return _LONG_REPLY if can_bluff(setup) and length >= _LONG_GAME else _PLAIN


def rate_at(fraction: float, decisions_so_far: float, is_adapting: bool) -> float:
    """The learning rate. It falls linearly over a run, and also with the decisions seen."""
    first = _RATE_WHEN_ADAPTING if is_adapting else _RATE
    return (
        first
        * max(1 - fraction, 0.01)
        / math.pow(1 + decisions_so_far / _SHORT_RUN_DECISIONS, 0.25)
    )


def gae_lambda(horizon: float) -> float:
    """The weights of later estimates fall by this factor, so their mean distance is `horizon`."""
    return 1 - 1 / horizon


def share_of_step(exploration: Exploration, games: int) -> float:
    """For a learned start, after a batch of so many games. Their noise falls with the root."""
    return min(math.sqrt(games / exploration.games_for_full_steps), 1.0)


def entropy_at(exploration: Exploration, maturity: float) -> float:
    first, last = exploration.entropy
    return first * math.pow(last / first, maturity)


def variety_at(exploration: Exploration, maturity: float) -> float:
    first, last = exploration.variety
    return first + (last - first) * maturity


def straying_in(exploration: Exploration, length: float, has_teacher: bool) -> float:
    """About once a game, where each seat decides `length` times.

    Among bluffers a stray move spoils the game for all others, so there it is rarer.
    """
    if exploration.bluffs:
        return min(2 / length**2, _MOST_STRAYING) if exploration.strays else 0.0
    return min(1 / length, _MOST_STRAYING) if exploration.strays or has_teacher else 0.0


def teaching_weight(taught: float) -> float:
    """Taught decisions are few and dear, so each counts for more the fewer they are."""
    return _TEACHING_WEIGHT / math.sqrt(taught) if 0 < taught < 1 else 1.0


def label_smoothing(exploration: Exploration, has_teacher: bool) -> float:
    """It keeps other moves in play. A finished bluffer would play them too, so it must grow out."""
    return 0.0 if exploration.bluffs and has_teacher else _LABEL_SMOOTHING


def magnet_steps(steps_so_far: int) -> float:
    """How long the magnet of a learner that strays stays put. Its rare lines settle slowly."""
    fewest, most = _MAGNET_STEPS
    return min(max(_MAGNET_SHARE * steps_so_far, fewest), most)


def drift_rate(exploration: Exploration, steps_so_far: int, is_adapting: bool) -> float:
    """How much of its way to the network a magnet drifts. It lags further as the run goes on."""
    least = exploration.least_lags[is_adapting]
    return DRIFT_STEPS / min(max(_LAG_SHARE * steps_so_far, least), _LAG_STEPS)


def estimate_weights(setup: Setup, exploration: Exploration, length: float) -> tuple[float, float]:
    """Of the errors in wins and in points, beside the choices.

    In a short game of bluff those errors are mostly luck, and would drown the choices.
    """
    wins, points = _WIN_WEIGHT, _POINT_WEIGHT if setup.outcome.scored else 0.0
    if exploration is not _SHORT_BLUFFING:
        return wins, points
    share = length / _LONG_GAME
    return share * (points if setup.outcome.aim == "score" else wins), share * points


def share_of_points(setup: Setup, maturity: float) -> float:
    """The weight of points in the reward, beside that of the win.

    Points show progress long before wins do, but the win is what counts in the end.
    """
    if setup.outcome.aim == "score":
        return 1.0
    return 0.05 + 0.55 * max(1 - maturity / 0.8, 0) if setup.outcome.scored else 0.0


def batch_decisions(decisions_so_far: float) -> float:
    """The decisions in a batch. They grow, as a better player's gradients are more noise."""
    return min(max(math.sqrt(decisions_so_far), _FEWEST_DECISIONS), _MOST_DECISIONS)
