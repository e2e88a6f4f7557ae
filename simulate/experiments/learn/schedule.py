"""How the rates of learning change over a run. They are the same for every game of a kind."""

import math
from dataclasses import dataclass

from simulate.core.game import Setup

_RATE, _RATE_WHEN_ADAPTING = 3e-3, 1.5e-3
_SHORT_RUN_DECISIONS = 8e6
INHERITED = 0.5  # the part of a learned start's experience that sets the size of its steps
DAMPING = 0.05
GAE_LAMBDA = 0.8
WIN_WEIGHT, POINT_WEIGHT = 3.0, 1.0  # of the errors in the estimates, beside the choices
MAGNET_STEPS, MAGNET_RATE = 8, 0.05  # how often the magnet moves towards the network, and how far
_FEWEST_DECISIONS, _MOST_DECISIONS = 512, 32_768  # in a batch
# Whitening a step takes as long as some thousand decisions, so it waits for batches of this size.
WHITENED_BATCH = 16_384
WHITENED_RATE = 1.5  # as a multiple of the plain one


@dataclass(frozen=True)
class Exploration:
    """How much a learner explores. A pair holds the values at the start and at the end."""

    entropy: tuple[float, float]  # in units of the usual advantage
    pull: float  # towards the magnet
    variety: tuple[float, float]  # the least; see `RunningStats`
    temperature: float  # of the finished player


_PLAIN = Exploration(entropy=(0.1, 0.015), pull=0.0, variety=(0.2, 0.0), temperature=0.2)
_BLUFFING = Exploration(entropy=(0.1, 0.01), pull=0.5, variety=(0.1, 0.0), temperature=1.0)
# With no luck to vary its games, a player would soon play the same one again and again.
_WITHOUT_LUCK = Exploration(entropy=(0.05, 0.01), pull=0.3, variety=(0.4, 0.2), temperature=0.2)


def is_open(setup: Setup) -> bool:
    """Whether all seats always know the same."""
    game = setup.game
    has_secrets = any(
        field.visibility in ("private", "blind") for field in game.records.fields.values()
    )
    return setup.players == 1 or not (has_secrets or "reveal" in game.source.functions)


def exploration_of(setup: Setup, has_luck: bool, has_fixed_rival: bool) -> Exploration:
    """A fixed rival does not adapt, so there is no gain in being hard to read."""
    can_bluff = setup.outcome.competitive and setup.game.learning.bluffing
    if can_bluff and not is_open(setup) and not has_fixed_rival:
        return _BLUFFING
    return _PLAIN if has_luck else _WITHOUT_LUCK


def rate_at(fraction: float, decisions_so_far: float, is_adapting: bool) -> float:
    """The learning rate. It falls linearly over a run, and also with the decisions seen."""
    first = _RATE_WHEN_ADAPTING if is_adapting else _RATE
    return (
        first
        * max(1 - fraction, 0.01)
        / math.pow(1 + decisions_so_far / _SHORT_RUN_DECISIONS, 0.25)
    )


def entropy_at(exploration: Exploration, maturity: float) -> float:
    first, last = exploration.entropy
    return first * math.pow(last / first, maturity)


def variety_at(exploration: Exploration, maturity: float) -> float:
    first, last = exploration.variety
    return first + (last - first) * maturity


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
