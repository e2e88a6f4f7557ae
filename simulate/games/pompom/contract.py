"""Pom Pom as the engine sees it."""

from typing import Any

from simulate.core.game import Game, ReadFile, Setup
from simulate.games.pompom import actions, dealing, rules
from simulate.games.pompom.metrics import METRICS
from simulate.games.pompom.notation import NOTATION
from simulate.games.pompom.options import OPTIONS, score_bounds
from simulate.games.pompom.questions import QUESTIONS
from simulate.games.pompom.state import Rules, State, View
from simulate.kit.outcomes import best_seats, shared_equally


def _set_up(players: int, given: dict[str, Any], read: ReadFile) -> Setup:
    options = {name: option.default for name, option in OPTIONS.items()} | given
    record = Rules(players=players, **options)
    return Setup(
        GAME,
        players,
        options,
        State(players=players, turn=0, rules=record, _dealt=True),
        score_bounds(options["penalty"]),
    )


_winners = best_seats(rules.score, rules.tie_break)
GAME = Game(
    name="pompom",
    title="Pom Pom",
    version=1,
    players=range(2, 7),
    options=OPTIONS,
    set_up=_set_up,
    view=View,
    state=State,
    deal=dealing.deal,
    deal_unseen=dealing.deal_unseen,
    count_legal=actions.count_legal,
    nth_legal=actions.nth_legal,
    is_legal=actions.is_legal,
    apply=rules.apply,
    score=rules.score,
    winners=_winners,
    share=shared_equally(_winners),
    payoff=shared_equally(_winners),
    standing=rules.standing,
    metrics=METRICS,
    notation=NOTATION,
    questions=QUESTIONS,
    variants=(
        {},
        {"row_size": 1, "cut_jitter": 5, "penalty": 0, "early_end": False},
        {"row_size": 6, "cut_jitter": 0, "penalty": 20, "refresh": False, "insurance": False},
    ),
)
