"""Where a study's guides meet their teacher: samples, and games that fit a count of effort."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
from threadpoolctl import threadpool_limits

from simulate.core.game import Counts, Setup, Tallies
from simulate.core.rng import subkey
from simulate.engine import effort
from simulate.engine.pools import interruptibly
from simulate.engine.referee import rival_sides
from simulate.experiments.guide.rules import RuleSet
from simulate.experiments.guide.samples import Sampler
from simulate.experiments.guide.trials import GuideTrial
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Part, PlayerRef, short_hash, text_of
from simulate.kit.moves import has_used_chance

_SLIPS_A_GAME, _MOST_SLIPS = 2.0, 0.25
_CALM = {"calm_every": 2, "slips": 0.0, "opening": 0}
_CALM_WITHOUT_LUCK, _OPENING = 8, 0.5  # the second is a share of a game's length
_COMPILED_WORK, _PYTHON_WORK = 0.004, 4.0  # the effort of a unit of the interpreter's work
_MOST_PILOT_DEALS, _WATCHED_DEALS = 64, 8


@dataclass(frozen=True)
class Pilot:
    """What the first games have shown. It sizes a study, and is saved with the tallies."""

    length: float  # the decisions in a game
    decision: float  # the effort of one, by the teacher
    work: float  # and of a unit of the interpreter's work
    has_luck: bool

    @classmethod
    def of(cls, pilot: GuideTrial, trial: GuideTrial) -> "Pilot":
        """`pilot` has a player that the study has not trained, as a size must not depend on one."""
        length = effort.game_length(pilot.match)
        work = _COMPILED_WORK if effort.is_compiled(trial.game) else _PYTHON_WORK
        played = (pilot.match.play(deal, deal + 1, rotation=0) for deal in range(_WATCHED_DEALS))
        has_luck = any(has_used_chance(one.last_state, one.last_chance) for one in played)
        return cls(length, effort.decision_effort(trial.match, length), work, has_luck)

    @property
    def stirring(self) -> dict[str, Any]:
        """Without luck, the same few games would come again and again, and be learned by heart."""
        slips = _CALM | {"slips": min(_SLIPS_A_GAME / self.length, _MOST_SLIPS)}
        opening = {"calm_every": _CALM_WITHOUT_LUCK, "opening": int(_OPENING * self.length)}
        return slips if self.has_luck else slips | opening


@dataclass(frozen=True)
class Tried:
    """Guides on the same deals. Payoffs are by game, summed over the guide's seats."""

    sums: Counts  # [group, guide]: the first one's payoffs, and each other's gains over those
    squares: Counts
    deals: Counts  # by group
    sides: int

    @property
    def games(self) -> int:
        return int(self.deals.sum()) * self.sides

    @property
    def means(self) -> Any:
        return self.sums.sum(axis=0) / self.games

    @property
    def spreads(self) -> Any:
        return np.sqrt(np.maximum(self.squares / self.games - self.means**2, 0))

    @property
    def errors(self) -> Any:
        """As if two more games had differed, so that a few games never prove an edit harmless."""
        unseen = 2 * self.spreads[0] ** 2 / self.games
        return np.sqrt((self.spreads**2 + unseen) / self.games)


@dataclass(frozen=True)
class Arena:
    """Each `purpose` has deals of its own. The unit of effort is `games` of the teacher's own."""

    context: StudyContext
    setup: Setup
    teacher: PlayerRef
    seed: int
    games: int = 1
    pilot: Pilot = Pilot(1, 1, 1, True)

    def part(
        self, purpose: str, guides: Sequence[RuleSet], slips: bool, is_taught: bool = False
    ) -> Part:
        """With `slips`, rivals sometimes err, so that a guide meets more than one line of play."""
        arguments = {
            "strategies": [text_of(self.teacher)],
            "players": self.setup.players,
            "seed": subkey(self.seed, int(short_hash(purpose.encode()), 16)) % 2**63,
            "games": 1,
            "guides": tuple(guides),
            "stirring": self.pilot.stirring if slips else _CALM,
            "is_taught": is_taught,
        }
        return Part(GuideTrial, arguments, (self.teacher,))

    def trial(self, part: Part) -> GuideTrial:
        return cast(GuideTrial, self.context.build(part))

    def sampler(self, purpose: str, guide: RuleSet | None, slips: bool = True) -> Sampler:
        """Of the positions that the guide gets into, or with None the teacher."""
        guides = [guide or RuleSet("list")]
        return Sampler(self.trial(self.part(purpose, guides, slips, is_taught=guide is None)))

    def locally(self, name: str, work: Callable[[], Any]) -> Any:
        """What `work` returns, as JSON. One thread adds up, so that cores change no rounding."""

        def as_text() -> str:
            with threadpool_limits(1):
                return json.dumps(work())

        return json.loads(self.context.run_locally(name, partial(interruptibly, as_text)))

    def _tried(self, *played: Tallies) -> Tried:
        sums, squares, deals = (sum(t[n] for t in played) for n in ("sums", "squares", "deals"))
        return Tried(sums, squares, deals, rival_sides(self.setup))  # type: ignore[arg-type]

    @property
    def deals(self) -> int:
        return max(self.games // rival_sides(self.setup), 1)

    def play(self, part: Part, deals: int) -> Tried:
        return self._tried(*self.context.play([part], deals))

    def play_for(self, part: Part, times: float, most_deals: int) -> Tried:
        """As many deals as take so many `times` the unit of effort, by a count of the first."""
        first = min(max(self.deals // 200, 2), _MOST_PILOT_DEALS)
        (counted,) = self.context.play([part], first)
        spent = counted["decisions"][0] * self.pilot.decision + counted["work"][0] * self.pilot.work
        allowed = times * self.games * self.pilot.length * self.pilot.decision
        deals = min(int(first * allowed / max(spent, 1)), most_deals)
        if deals <= first:
            return self._tried(counted)
        return self._tried(counted, *self.context.play([part], deals, first))
