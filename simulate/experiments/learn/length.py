"""How long to train where that is not given: as many games as fit a count of effort."""

from dataclasses import replace
from statistics import fmean

from simulate.core.rounding import divide_up
from simulate.engine import effort
from simulate.engine.match import Match
from simulate.experiments.learn.experiment import Learn
from simulate.experiments.learn.training import IMITATED
from simulate.experiments.shared.request import Request
from simulate.loading.players import Player

DEFAULT_EFFORT = 160 * effort.MILLION


def deal_effort(learn: Learn, imitated: float = IMITATED) -> float:
    """Of learning from one game at each table and against each rival."""
    pilot = learn.start or learn.roster.player("random")
    copied = 0.0 if not learn.start or pilot.strategy._is_learned else imitated

    def seat_effort(entrant: Player, length: float) -> float:
        if entrant is not learn.untrained:
            return effort.player_effort(entrant, length)
        return effort.learning_effort(learn.game) + copied * effort.player_effort(pilot, length)

    def game_effort(match: Match) -> float:
        length = effort.game_length(replace(match, entrants=[pilot, *match.entrants[1:]]))
        return length * fmean(seat_effort(entrant, length) for entrant in match.lineup(0))

    return sum(map(game_effort, learn.matches[: learn.games_per_deal]))


class CountedLearn(Learn):
    """It settles its games once it is compiled. They are saved as if they had been given."""

    def __init__(self, request: Request) -> None:
        request.arguments |= {"games": 1, "effort": DEFAULT_EFFORT}
        super().__init__(request)

    def compile(self) -> None:
        super().compile()
        deals = self.arguments["effort"] / deal_effort(self)
        self.games = self.arguments["games"] = effort.round_figure(deals * self.games_per_deal)
        self.deals = divide_up(self.games, self.games_per_deal)
