"""What decisions count for, where they size a command.

A size must not depend on the machine, its load or its cache, so nothing is timed. Each decision
counts for an *effort*, which follows from the game and from who decides. The weights are set so
that an effort of 1 takes very roughly a microsecond of one core.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from simulate.compiler.kernel import is_switched_off
from simulate.core.game import GameSpec
from simulate.engine.match import Match
from simulate.kit.strategy import Binding
from simulate.loading.players import Player

MILLION = 1_000_000
INTERCEPTED = 15  # a decision that Python looks at on its way
SIMULATION_STEPS = 3  # to sample a world and descend a tree costs about as much as so many steps

_COMPILED_STEP, _PYTHON_STEP = 0.025, 150
_STATE_BYTES = 1000  # so many bytes of state add as much again to a step
_COMPILED_CHOICE, _PYTHON_CHOICE = 0.05, 50
_COMPILED_NETWORK, _PYTHON_NETWORK = 0.032, 100  # times the root of the number of its inputs
_FEWEST_INPUTS = 400  # with fewer, the later layers take most of the work
_RELATED = 1.2  # a factor, where it is told how each card ranks among the others
_FOLLOWING = 0.2  # what each seat knows, times the root of the number of cards
_LEARNING = 3  # times the effort of only playing
_ASSUMED_SIMULATIONS = 200  # for a strategy that samples worlds, and has no such parameter
_ASSUMED_LENGTH = 100  # decisions in a game, where none has been played yet
_PILOT_EFFORT, _PILOT_DEALS = MILLION // 5, 256


def is_compiled(game: GameSpec) -> bool:
    return game.rules.compiled and not is_switched_off()


def step_effort(game: GameSpec, as_python: bool = False) -> float:
    """Of the rules alone, for one decision."""
    least = _COMPILED_STEP if is_compiled(game) and not as_python else _PYTHON_STEP
    return least * (1 + int(game.state.dtype.itemsize) / _STATE_BYTES)


def _following_effort(game: GameSpec) -> float:
    """Of keeping track of what each seat knows through one step, as a learned player needs."""
    return _FOLLOWING * sum(math.sqrt(deck.places) for deck in game.records.decks)


def _asking_effort(game: GameSpec) -> float:
    from simulate.learning.inputs import inputs_of

    inputs, weight = inputs_of(game), _COMPILED_NETWORK if is_compiled(game) else _PYTHON_NETWORK
    rows = max(len(inputs.position) + len(inputs.traits), _FEWEST_INPUTS)
    return step_effort(game) + weight * math.sqrt(rows) * (_RELATED if inputs.relations else 1)


def network_effort(game: GameSpec) -> float:
    """Of one decision by a learned player, with the rules' step."""
    return _asking_effort(game) + _following_effort(game)


def learning_effort(game: GameSpec) -> float:
    """Of one decision that a player learns from."""
    return _LEARNING * _asking_effort(game) + _following_effort(game)


def _choice_effort(binding: Binding) -> float:
    if binding.strategy.is_learned:
        return network_effort(binding.game)
    own = _COMPILED_CHOICE if binding.is_compiled else _PYTHON_CHOICE
    return step_effort(binding.game) + own


def _simulations(player: Player) -> int:
    if isinstance(given := player.values.get("simulations"), int):
        return given
    reached = (function.__name__ for function in player.binding.reach.functions)
    samples = player.binding.is_users and "sample_world" in reached
    return _ASSUMED_SIMULATIONS if samples else 0


def _helpers(player: Player) -> Iterator[Player]:
    """Those that it may hand a decision to: its parameters, and whom its code calls by name."""
    yield from (value for value in player.values.values() if isinstance(value, Player))
    for other in player.binding.delegates:
        yield Player(other.strategy.name, other.strategy, {}, player.game)


def player_effort(player: Player, length: float = _ASSUMED_LENGTH) -> float:
    """Of one of its decisions, in games of `length` decisions."""
    helpers = (player_effort(helper, length) for helper in _helpers(player))
    quick = max([_choice_effort(player.binding), *helpers])
    steps = length / 2  # what a simulation has still to play, on average
    if player.strategy.is_learned:  # it stops after some rounds, and asks its network
        steps = min(steps, player.values["depth"] * player.game.default_players)
    elif not player.binding.is_users and player.values.get("lookahead"):
        steps = min(steps, player.values["lookahead"] + SIMULATION_STEPS)
    return quick * (1 + _simulations(player) * steps)


def decision_effort(match: Match, length: float = _ASSUMED_LENGTH) -> float:
    """The mean over the seats."""
    efforts = [player_effort(player, length) for player in match.entrants]
    return fmean(efforts[entrant] for lineup in match.lineups for entrant in lineup)


def effort_of(match: Match, decisions: int, games: int) -> float:
    """Of games that have been played. Each counts for one decision at least."""
    decisions = max(decisions, games)
    return decisions * decision_effort(match, decisions / max(games, 1))


def game_length(match: Match) -> float:
    """The decisions in a game, from the match's first deals. Costly ones are few."""
    match.compile()
    deals = decisions = 0
    while deals < _PILOT_DEALS:
        stop = max(2 * deals, 1)
        decisions, deals = decisions + match.play(deals, stop, rotation=0).decisions, stop
        if effort_of(match, decisions, deals) >= _PILOT_EFFORT:
            break
    return max(decisions / deals, 1)


def round_figure(number: float) -> int:
    """To two digits, and at least 1."""
    return max(int(float(f"{number:.2g}")), 1)


def smaller_count(matches: Sequence[Match]) -> dict[str, str]:
    """A summary's entry that tells the user so, if plain Python has made a count smaller."""
    game = matches[0].setup.game
    bindings = (binding for match in matches for binding in match.bindings)
    plain = sorted({binding.strategy.name for binding in bindings if not binding.is_compiled})
    if is_switched_off():
        cause = "NUMBA_DISABLE_JIT is set, so all runs as plain Python"
    elif not game.rules.compiled:
        cause = f"{game.title} has compiled=False, so it runs as plain Python"
    elif plain:
        cause = f"The strategy {plain[0]} has compiled=False, so it runs as plain Python"
    else:
        return {}
    effect = "That is far slower, so by default it gets a smaller count of games."
    return {"smaller_count": f"{cause}. {effect}"}
