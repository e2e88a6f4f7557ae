"""Real decisions to try code on, gathered within a count of effort."""

import random
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from simulate.core.errors import PomsimError
from simulate.core.header import copy_of
from simulate.core.policy import Policy
from simulate.core.rng import Rng
from simulate.engine.effort import INTERCEPTED, decision_effort
from simulate.engine.match import Match
from simulate.engine.metering import Spent
from simulate.engine.recording import intercepted, random_action

_FEWEST_DECISIONS = 10


@dataclass(frozen=True)
class Decision:
    state: Any  # with the seats' memories, before the decision
    key: int  # of the seat's random stream


def gather(
    match: Match, deals: int, effort: float, asks: Callable[[int, int], bool]
) -> list[Decision]:
    """Play some deals. The seats that `asks(deal, seat)` names use the match's strategy.

    The others play at random, which leads into positions that sensible play never reaches. So does
    a strategy that fails, so that the game goes on. Only the named seats' decisions are kept.
    """
    game, found, chance = match.setup.game, list[Decision](), random.Random(match.seed)
    left, deal = max(effort // (INTERCEPTED + decision_effort(match)), _FEWEST_DECISIONS), 0

    def decide(policy: Policy, state: Any, rng: Rng) -> int:
        nonlocal left
        if (left := left - 1) < 0:
            raise Spent
        action = -1
        if asks(deal, state.seat):
            found.append(Decision(copy_of(state), rng.key))
            with suppress(Exception):
                action = policy(state, rng)
        if not game.actions.is_legal(state, action):
            action = random_action(game, state, chance)
        return action

    policies = intercepted(match, decide)
    with suppress(Spent):
        for deal in range(deals):
            with suppress(PomsimError):  # the run itself will report it
                match.play(deal, deal + 1, rotation=0, policies=policies)
    return found


def kind_of(decision: Decision) -> int:
    phase = decision.state.phase if "phase" in decision.state._fields else 0
    return phase if isinstance(phase, int) else 0


def spread(decisions: list[Decision]) -> list[Decision]:
    """In an order in which any first few cover the game: each phase, both early and late."""
    by_kind = defaultdict(list)
    for decision in random.Random(0).sample(decisions, len(decisions)):
        by_kind[kind_of(decision), decision.state.turn.bit_length()].append(decision)
    return [each for turn in zip_longest(*by_kind.values()) for each in turn if each]
