"""Record one game: the usual loop, with a recorder in front of each strategy."""

from simulate.compiler.calls import Policy, make_policy, python_kernel
from simulate.core.errors import StrategyError
from simulate.core.game import WHOLE_WIN
from simulate.core.rng import Rng
from simulate.engine import loop
from simulate.engine.match import Match
from simulate.engine.pools import interruptibly
from simulate.engine.trace import Trace


def record_game(match: Match, deal: int, rotation: int) -> Trace:
    """If a strategy fails, the trace ends there and holds the fault."""
    found, game = Trace(match, deal, rotation), match.setup.game

    def record(state: int, policy: int, rng: int) -> int:
        found.states.append(game.state._copied_from(state))
        found.actions.append(Policy._at(policy)(game.view._at(state), Rng._at(rng)))
        return found.actions[-1]

    recorder = python_kernel(record)
    recorders = [make_policy(recorder, policy) for policy in match.policies]
    try:
        played = interruptibly(
            lambda: match.play(deal, deal + 1, rotation=rotation, policies=recorders)
        )
    except StrategyError as fault:
        found.fault = fault
        return found
    found.states.append(played.last_state)
    found.scores = played.planes[loop.SEAT_SCORE].ravel().tolist()
    found.win_shares = (played.planes[loop.SEAT_SHARE].ravel() / WHOLE_WIN).tolist()
    return found
