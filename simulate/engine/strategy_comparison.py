"""Does compiled code do what its Python does? Nobody can list numba's differences, so try both."""

import io
import pickle
import random
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from simulate.core.game import Setup
from simulate.core.memories import own_memories
from simulate.core.origins import is_shipped
from simulate.core.policy import NO_ACTION, Policy, users_code_as_python
from simulate.core.records import as_numpy, from_bytes
from simulate.core.rng import Rng
from simulate.engine.differences import Difference, remembered
from simulate.engine.effort import is_compiled, player_effort
from simulate.engine.game_loops import rules_reach
from simulate.engine.match import Match
from simulate.engine.metering import Meter
from simulate.engine.rule_comparison import compare_rules
from simulate.engine.trial_decisions import Decision, gather, kind_of, spread
from simulate.engine.wording import position_text, raised
from simulate.kit.strategy import MEMORY_LAYOUTS
from simulate.loading.players import Player

_QUICK_EFFORT, _QUICK_DEALS = 300_000, 8
_ASKING_EFFORT = 200  # of asking both forms and comparing their answers, beside their own work


@dataclass(frozen=True)
class _Answer:
    outcome: int | type[BaseException]
    words: str
    key: int = 0
    memories: tuple[Any, ...] = ()


def _answer(setup: Setup, policy: Policy, decision: Decision, *, as_python: bool) -> _Answer:
    view, rng = setup.game.view._copied_from(decision.state._address), Rng(decision.key)
    try:
        with users_code_as_python() if as_python else nullcontext():
            action = policy(view, rng)
    except Exception as error:
        return _Answer(type(error), raised(error))
    name = "None" if action == NO_ACTION else setup.action_name(action)
    memories = (from_bytes(MEMORY_LAYOUTS[owner], data) for owner, data in own_memories(view))
    return _Answer(action, f"answers {name}", rng.key, tuple(memories))


def _remember_alike(first: Any, second: Any) -> bool:
    """Floats may differ in their last digits, as sums may be taken in another order."""
    if type(first) is not type(second):
        return False
    pairs = zip(as_numpy(first).item(), as_numpy(second).item(), strict=True)
    return all(
        np.allclose(a, b, equal_nan=True)
        if np.asarray(a).dtype.kind == "f"
        else np.array_equal(a, b)
        for a, b in pairs
    )


def _contrast(compiled: _Answer, python: _Answer) -> tuple[str, str] | None:
    both = compiled, python
    if compiled.outcome != python.outcome:
        words = [answer.words for answer in both]
    elif not all(map(_remember_alike, compiled.memories, python.memories)):
        words = [f"{a.words}, with {', '.join(map(repr, a.memories))[:300]}" for a in both]
    elif compiled.key != python.key:
        words = [compiled.words, f"{python.words} too, but draws other random numbers"]
    else:
        return None
    return words[0], words[1]


def _outside_chance() -> object:
    return random.getstate(), pickle.dumps(np.random.get_state())


def _users_compiled(player: Player) -> Iterator[Player]:
    """The players in this one whose Python form is not what runs."""
    for part in player.parts():
        if part.binding.is_users and part.binding.is_compiled:
            yield part
        elif part.binding.is_users:
            for other in part.binding.delegates:
                name = other.strategy.name
                yield from _users_compiled(Player(name, other.strategy, {}, part.game))


def _as_python(player: Player) -> list[FunctionType]:
    """The functions that its Python form may run: its own, its helpers' and the rules'."""
    reached = rules_reach(player.game), *(binding.reach for binding in player.bindings)
    return [function for part in reached for function in part.functions]


def _compare(
    setup: Setup, player: Player, seed: int, deals: int, effort: float
) -> Difference | None:
    match = Match.of(setup, [player] * setup.players, seed, "fixed")
    meter, too_slow = Meter(_as_python(player)), set()
    each = _ASKING_EFFORT + player_effort(player)

    def is_asked(deal: int, seat: int) -> bool:
        """All seats in even deals, and only the even seats in odd ones."""
        return deal % 2 == 0 or seat % 2 == 0

    for decision in spread(gather(match, deals, effort / 4, is_asked)):
        if meter.spent > effort:
            break
        if kind_of(decision) in too_slow:
            continue
        answer = partial(_answer, setup, player.policy, decision)
        python = meter.within(effort / 3, partial(answer, as_python=True))
        meter.spent += each
        if python is None:
            too_slow.add(kind_of(decision))
        elif words := _contrast(answer(as_python=False), python):
            if _draws_outside_chance(setup, player, decision):
                return None  # no two of its runs agree, which `check` reports
            state = decision.state
            where = f"{setup.players} players, turn {state.turn}, seat {state.seat}"
            return Difference(player.name, where, *words, position_text(setup, state))
    return None


def _draws_outside_chance(setup: Setup, player: Player, decision: Decision) -> bool:
    before = _outside_chance()
    _answer(setup, player.policy, decision, as_python=True)
    return _outside_chance() != before


def find_difference(
    setup: Setup, player: Player, seed: int, deals: int, effort: float
) -> Difference | None:
    """What the user's code prints meanwhile is dropped."""
    with redirect_stdout(io.StringIO()):
        found = (_compare(setup, part, seed, deals, effort) for part in _users_compiled(player))
        return next(filter(None, found), None)


def known_differences(matches: Sequence[Match]) -> Iterator[Difference]:
    """For the user's compiled rules, and each compiled strategy in the first match that has it."""
    if found := _quick_look_at_rules(matches[0]):
        yield found
    tried = set()
    for match in matches:
        for player in (part for entrant in match.entrants for part in _users_compiled(entrant)):
            if player.strategy not in tried:
                tried.add(player.strategy)
                match.compile()
                player.policy  # noqa: B018 - compiled before the watchdog starts
                if found := _quick_comparison(match.setup, player):
                    yield replace(found, name=player.name)


def _quick_look_at_rules(match: Match) -> Difference | None:
    setup, game = match.setup, match.setup.game
    functions = (
        *game.source.functions.values(),
        *(measure.written for measure in game.measures.metrics),
    )
    if all(map(is_shipped, functions)) or not is_compiled(game):
        return None
    match.compile()
    situation = rules_reach(game).fingerprint, setup.players, setup.options
    look = partial(compare_rules, replace(match, seed=0), _QUICK_DEALS, _QUICK_EFFORT)
    return remembered(repr(situation), look)


def _quick_comparison(setup: Setup, player: Player) -> Difference | None:
    situation = player.fingerprint, setup.players, setup.options, setup.layout
    return remembered(
        repr(situation), lambda: _compare(setup, player, 0, _QUICK_DEALS, _QUICK_EFFORT)
    )
