"""The one way into the ledgers from a game's steps, so that all games share its machine code."""

from simulate.core.addresses import reader
from simulate.core.header import ViewHeader
from simulate.core.marks import apart
from simulate.core.rng import Rng
from simulate.kit.ledgers.dealing import deal_world, imagine_rivals
from simulate.kit.ledgers.following import follow
from simulate.kit.ledgers.sight import know_the_start

BEGIN_GAME, END_STEP, DEAL_WORLD, IMAGINE_RIVALS = range(4)
_header_at, _rng_at = reader(ViewHeader), reader(Rng)


@apart
def keep_ledgers(task: int, state: int, plan: int, detail: int) -> int:
    """`detail` is the seat that has moved, the address of a stream, or the seat that imagines."""
    seat, players = _header_at(state).seat, _header_at(state).players
    if task == BEGIN_GAME:
        know_the_start(state, plan, players)
    elif task == END_STEP:
        follow(state, plan, state + _header_at(state)._journal, detail, players)
    elif task == DEAL_WORLD:
        deal_world(state, plan, seat, players, _rng_at(detail))
    else:
        imagine_rivals(state, plan, detail, players)
    return 0
