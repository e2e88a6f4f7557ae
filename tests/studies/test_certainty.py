"""What makes a verdict proven, settled or unsettled, on figures that are made up."""

from dataclasses import replace

import numpy as np
import pytest

from simulate.core.game import Outcome
from simulate.experiments.playtest.certainty import Certainty
from simulate.experiments.shared.request import Request
from simulate.experiments.studies.challenge import Challenge
from simulate.experiments.studies.open_ranges import opened
from simulate.experiments.studies.parts import Trained
from simulate.experiments.studies.pooling import with_spread
from simulate.experiments.studies.proof import proved_table
from simulate.experiments.studies.self_play import SelfPlay
from simulate.stats.learners import ANYWHERE, training_reach, with_reach
from tests.reports.results import estimate

PIG = SelfPlay(Request.new("playtest", "pig", {}, strategies=["random"])).setup


def table(gap, half_width=0.004):
    shares = (estimate(0.5 + sign * gap / 2, half_width / 2) for sign in (1, -1))
    seats = [{"seat": n, "win_share": s, "score": estimate(9, 1)} for n, s in enumerate(shares)]
    gaps = dict.fromkeys(("seat_gap", "unevenness"), estimate(gap, half_width))
    return gaps | {"seats": seats, "tie_rate": estimate(0, 0), "score_spread": estimate(5, 0)}


def duel(challenger, gains, half_width):
    return {
        "challenger": challenger,
        "gain": estimate(np.mean(gains), half_width),
        "seat_gains": [estimate(gain, half_width) for gain in gains],
        "unit": 1.0,
    }


def certainty(played, gains=(0, 0), search=0.0, disputed=(), **found):
    duels = [duel("reply", gains, 0.002), duel("search", (search, search), 0.03)]
    challenge = Challenge(duels, Trained("reply", b""), None, is_thorough=True)
    usual = {"has_chance": True, "skill": estimate(0.5, 0.01), "dead": [], "dominant": []}
    return Certainty([PIG], [played], usual | found, challenge, 4, disputed).as_json()


@pytest.mark.parametrize(
    ("gap", "gains", "level"),
    [
        (0.01, (0.005, 0.005), "settled"),
        (0.01, (0.03, 0.0), "unsettled"),  # the best seat may do better still
        (0.01, (0.0, 0.04), "unsettled"),  # the worst may overtake it
        (0.10, (0.04, 0.0), "settled"),  # which only makes it more unfair
        (0.10, (0.0, 0.04), "unsettled"),
        (0.052, (0.0, 0.0), "unsettled"),  # too near the bar
        (0.60, (0.08, 0.08), "unsettled"),  # too weak a player
        (0.60, (-0.1, -0.1), "unsettled"),  # too weak a challenger
        (0.60, (-0.005, -0.005), "settled"),
    ],
)
def test_a_gain_unsettles_only_what_it_could_overturn(gap, gains, level):
    assert certainty(table(gap), gains)["level"] == level


def test_the_open_range_runs_from_what_the_player_keeps_to_what_the_challenger_takes():
    found = certainty(table(0.1, 0), gains=(0.2, 0.1))["open"]
    assert found["seats"][0]["win_share"] == pytest.approx(
        {"mean": 0.55, "low": 0.45, "high": 0.75}
    )
    assert found["seat_gap"] == pytest.approx({"mean": 0.1, "low": 0, "high": 0.5})


def test_a_table_near_the_bar_is_named_though_another_settles_the_warning():
    challenge = Challenge([duel("reply", (0, 0), 0.002)], Trained("reply", b""), None, True)
    found = {"has_chance": True, "skill": estimate(0.5, 0.01), "dead": [], "dominant": []}
    tables = [table(0.2), table(0.05) | {"players": 4}]
    verdict = Certainty([PIG, replace(PIG)], tables, found, challenge, 1, ()).as_json()
    assert verdict["level"] == "settled"
    assert verdict["why"].endswith(
        "4 players, the figures lie too near the bar to judge the seats."
    )


def test_only_a_clear_gain_of_a_search_counts():
    assert certainty(table(0.01), search=0.015)["level"] == "settled"
    beaten = certainty(table(0.01), search=0.045)
    assert (beaten["level"], beaten["exploitability"]["mean"]) == ("unsettled", 0.045)


def test_a_search_that_may_have_gained_much_leaves_the_verdict_open():
    found = certainty(table(0.01), search=0.025)
    assert found["level"] == "unsettled" and "too few games" in found["why"]
    assert found["open"]["seat_gap"]["high"] > 0.1


def test_a_missed_plan_puts_the_dead_actions_in_doubt():
    challenge = Challenge([duel("reply", (0, 0), 0.002)], Trained("reply", b""), None, True)
    found = {"has_chance": True, "skill": estimate(0.5, 0.01), "dead": ["hold"], "dominant": []}
    sure = Certainty([PIG], [table(0.01)], found, challenge, 1, ())
    assert sure.doubts == []
    assert "dead action" in replace(sure, missed_plan="It shuns a card.").doubts


def test_with_three_sides_the_warnings_must_survive_the_challengers():
    def of_three(gap):
        found = table(gap)
        return found | {"seats": [*found["seats"], found["seats"][1] | {"seat": 2}]}

    def doubts(duels, reply_table):
        challenge = Challenge(duels, Trained("reply", b""), reply_table, is_thorough=True)
        found = {"has_chance": True, "skill": estimate(0.5, 0.01), "dead": [], "dominant": []}
        return Certainty([PIG], [of_three(0.02)], found, challenge, 4, ()).doubts

    reply, search = duel("reply", [0.03] * 3, 0.002), duel("search", [0.04] * 3, 0.01)
    assert doubts([reply], of_three(0.03)) == []
    assert doubts([reply], of_three(0.09)) == ["unfair seats"]
    assert doubts([reply, search], of_three(0.03)) == ["unfair seats"]


def test_without_rivals_best_play_can_only_be_better():
    alone = replace(PIG, outcome=Outcome("together", competitive=False))
    duels = [duel("reply", [0.0], 0.001), duel("search", [0.002], 0.003)]
    challenge = Challenge(duels, Trained("reply", b""), None, is_thorough=True)
    found = opened(table(0) | {"win_rate": estimate(0.07, 0.001)}, alone, challenge, True)
    assert found["win_rate"] == pytest.approx({"mean": 0.07, "low": 0.069, "high": 0.076})


def test_a_game_without_chance_or_secrets_is_proven_or_unsettled():
    found = certainty(table(0.01), has_chance=False)
    assert (found["level"], found["open"]["seat_gap"]["high"]) == ("unsettled", 1)
    assert certainty(proved_table(table(0.01), (0, 1), PIG), has_chance=False)["level"] == "proven"


def test_a_dead_action_that_another_learner_takes_is_in_doubt():
    assert certainty(table(0.01), dead=["burn"])["doubts"] == []
    found = certainty(table(0.01), dead=["burn"], disputed=["dead action"])
    assert (found["level"], found["doubts"]) == ("unsettled", ["dead action"])


def test_a_proof_gives_draws_and_scores():
    drawn = proved_table(table(0.3), (0.5, 0.5), PIG)
    assert (drawn["seat_gap"], drawn["tie_rate"]) == (estimate(0, 0), estimate(1, 0))
    golf = replace(PIG, outcome=Outcome("score", lowest_wins=True))
    scored = proved_table(table(0.3), (-7, -3), golf)
    assert [(r["score"]["mean"], r["win_share"]["mean"]) for r in scored["seats"]] == [
        (7, 0),
        (3, 1),
    ]


@pytest.mark.parametrize("between", [0, 1, 5])
def test_an_interval_over_learners_covers_their_mean(between):
    chance, hits = np.random.default_rng(1), 0
    for means in chance.normal(0, np.hypot(between, 1), (2000, 4)):
        reach = training_reach([estimate(mean, 2) for mean in means])
        found = with_reach(estimate(means.mean(), 1), reach, ANYWHERE)
        hits += found["low"] <= 0 <= found["high"]
    assert 0.93 < hits / 2000 < 0.99


def test_learners_whose_results_never_varied_do_not_hide_one_that_differs():
    each = [estimate(1.5, 0.3), estimate(1.5, 0.3), estimate(1.41, 0.01)]
    assert with_spread(estimate(1.47, 0.003), each)["high"] > 1.5
