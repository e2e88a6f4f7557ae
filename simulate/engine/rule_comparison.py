"""Do a user's compiled rules do what their Python does? Real steps are put through both."""

import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

from simulate.core.errors import PomsimError
from simulate.core.game import Setup
from simulate.core.header import bare_copy, copy_of
from simulate.core.policy import Policy
from simulate.core.rng import Rng
from simulate.engine import loop
from simulate.engine.differences import Difference
from simulate.engine.effort import INTERCEPTED
from simulate.engine.game_loops import rules_reach
from simulate.engine.match import Match, Played
from simulate.engine.metering import Meter, Spent
from simulate.engine.recording import intercepted, random_action
from simulate.engine.table import begin_deal
from simulate.engine.wording import legal_names, position_text, raised

Trial = Callable[[], Difference | None]
_ADVICE = "Add compiled=False to the game's declaration to run the Python."


def _lines(setup: Setup, state: Any) -> list[str]:
    """All that a state says, in words that ignore a float's last digits."""
    who = "the game is over" if state.over else f"turn {state.turn}, seat {state.seat} to decide"
    dice = hash(bytes(state._chance)) % 10**6
    legal = f"legal: {', '.join(legal_names(setup, state))}"
    return [who, *position_text(setup, state).splitlines(), legal, f"the dice at mark {dice}"]


def _difference(setup: Setup, where: str, shown: Any, compiled: str, python: str) -> Difference:
    name, position = f"The game {setup.game.title}", position_text(setup, shown)
    return Difference(
        name, f"{setup.players} players, {where}", compiled, python, position, _ADVICE
    )


def _same_change(
    setup: Setup, where: str, before: Any, change: Callable[[Any], None], after: Any
) -> Difference | None:
    state, expected = bare_copy(before), bare_copy(after)
    try:
        change(state)
    except Exception as error:
        return _difference(setup, where, before, "plays on", raised(error))
    if bytes(state) == bytes(expected):
        return None
    ours, theirs = _lines(setup, expected), _lines(setup, state)
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
    if not pairs:
        return None
    return _difference(setup, where, before, *(f"gives {line.strip()[:300]}" for line in pairs[0]))


def _same_ending(setup: Setup, played: Played) -> Difference | None:
    game, state, seats = setup.game, played.last_state, range(setup.players)
    compiled = {
        "the scores": played.planes[loop.SEAT_SCORE].ravel().tolist(),
        "the win shares": (played.planes[loop.SEAT_SHARE].ravel() / game.whole_win).tolist(),
    }
    python = {"the scores": game.rules.score, "the win shares": game.rules.share}
    for measure, values in zip(game.measures.metrics, played.measured, strict=True):
        compiled[measure.name], python[measure.name] = values.ravel().tolist(), measure.value
    for name, expected in compiled.items():
        words = f"gives {name} as {expected}"
        try:
            found = [python[name](state, seat) for seat in seats]
        except Exception as error:
            return _difference(setup, "at the end", state, words, raised(error))
        pairs = zip(found, expected, strict=True)
        if not all(math.isclose(a, b) or (math.isnan(a) and math.isnan(b)) for a, b in pairs):
            return _difference(setup, "at the end", state, words, f"gives {found}")
    return None


def _trials(match: Match, deals: int, effort: float) -> tuple[list[Trial], list[Trial]]:
    """From games of random play: for each set-up and ending, and for each step."""
    setup, game, chance = match.setup, match.setup.game, random.Random(match.seed)
    left, ends, steps = effort // INTERCEPTED, list[Trial](), list[Trial]()
    moves: list[tuple[Any, int]] = []

    def decide(policy: Policy, state: Any, rng: Rng) -> int:
        nonlocal left
        if (left := left - 1) < 0:
            raise Spent
        action = random_action(game, state, chance)
        moves.append((copy_of(state), action))
        return action

    policies = intercepted(match, decide)
    for deal in range(deals):
        moves.clear()
        with suppress(Spent, PomsimError):  # the run itself will report a fault
            played = match.play(deal, deal + 1, rotation=0, policies=policies, measures=True)
            moves.append((played.last_state, -1))
            ends.append(partial(_same_ending, setup, played))
        if moves:
            table = match.table()
            begin_deal(table, deal)
            set_up = partial(game.rules.deal, rng=Rng(table.chance.key))  # type: ignore[call-arg]
            ends.append(
                partial(_same_change, setup, "in the set-up", setup.start, set_up, moves[0][0])
            )
        steps += _step_trials(setup, moves)
    return ends, chance.sample(steps, len(steps))


def _step_trials(setup: Setup, moves: list[tuple[Any, int]]) -> Iterator[Trial]:
    game = setup.game
    for (before, action), (after, _) in pairwise(moves):

        def trial(before: Any = before, action: int = action, after: Any = after) -> Any:
            where = f"turn {before.turn}, seat {before.seat}, on {setup.action_name(action)}"
            return _same_change(setup, where, before, lambda s: game.rules.apply(s, action), after)

        yield trial


def compare_rules(match: Match, deals: int, effort: float) -> Difference | None:
    """The match's strategies are never asked."""
    ends, steps = _trials(match, deals, effort / 4)
    few = len(steps) // 4  # a few of each sort come first, in case the effort does not last
    meter = Meter(rules_reach(match.setup.game).functions)
    for trial in (*ends[:2], *steps[:few], *ends[2:], *steps[few:]):
        if meter.spent > effort:
            break
        if found := meter.within(effort / 3, trial):
            return found
    return None
