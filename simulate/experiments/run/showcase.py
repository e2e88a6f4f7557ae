"""The few games of a run that its report lets the reader watch."""

from typing import Any

import numpy as np

from simulate.core.game import Counts, Outcome, Setup
from simulate.engine import loop
from simulate.engine.match import Match, Played
from simulate.engine.recording import record_game
from simulate.experiments.shared.outcomes import margins

MOST_STEPS_SHOWN = 2000  # a longer game would bloat the report; `replay` shows it
SAMPLE_GAMES = 1000  # they are chosen among the first so many


def _ranks(played: Played, setup: Setup) -> Any:
    """What the games are put in order by, from 0, as [rotation, deal]."""
    outcome, (low, high) = setup.outcome, setup.score_bounds
    if outcome.competitive:
        return margins(played, setup) if outcome.scored else played.turns.clip(0)
    scores = played.planes[loop.SEAT_SCORE].astype(np.int64)
    points = (high - scores if outcome.lowest_wins else scores - low).sum(axis=1)
    if outcome.aim == "score":
        return points
    has_won = played.planes[loop.SEAT_SHARE, :, 0] > 0
    above_any_loss = (high - low) * setup.players + 1
    return np.where(has_won, points + above_any_loss, points)


def sample_tally(played: Played, match: Match) -> Counts:
    """One more than each game's rank, so that a game not yet played is told from a tie."""
    tally = np.zeros(SAMPLE_GAMES, np.int64)
    if len(open_places := tally[played.first_deal * match.rotations :]):
        ranks = _ranks(played, match.setup).T.ravel()[: len(open_places)]
        open_places[: len(ranks)] = ranks + 1
    return tally


def _ends(outcome: Outcome) -> tuple[str, str]:
    if not outcome.competitive:
        return "worst", "best"
    return ("closest", "largest win") if outcome.scored else ("shortest", "longest")


def recordings(match: Match, tally: Counts) -> dict[str, Any]:
    ranks = np.trim_zeros(tally)
    order = np.argsort(ranks, kind="stable").tolist()
    least, most = _ends(match.setup.outcome)
    chosen = {"typical": order[len(order) // 2], least: order[0], most: order[-1]}
    traces = {kind: record_game(match, *divmod(i, match.rotations)) for kind, i in chosen.items()}
    # A strategy that does not repeat itself can fail now, though it did not in the run.
    games = [
        {"kind": kind} | found.as_recording()
        for kind, found in traces.items()
        if not found.fault and len(found.actions) <= MOST_STEPS_SHOWN
    ]
    return {"sample": len(ranks), "games": games}
