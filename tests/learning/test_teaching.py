"""Learning from a teacher, and what a study's learners take from their challengers."""

import pytest

import simulate
from simulate.experiments.learn import course, schedule
from simulate.experiments.shared.request import Request
from simulate.experiments.studies.challenge import Challenge, lesson
from simulate.experiments.studies.parts import Trained
from simulate.experiments.studies.self_play import SelfPlay
from simulate.experiments.studies.steps import TrainingTask
from tests import solved
from tests.learning.test_learn import GIFTS, share, weights
from tests.reports.results import estimate, interrupted

pytestmark = [
    pytest.mark.usefixtures("unrecorded", "here"),
    pytest.mark.xdist_group("tests.learning.test_learn"),
]
NIM = solved.file_of("nim")


@pytest.mark.slow
def test_its_own_search_teaches_it_what_self_play_does_not():
    """The second seat wins this Nim, so a perfect player takes half of the games from a search."""

    def against_search(**options):
        player = simulate.learn(NIM, seed=1, **options)["player"]
        return share(NIM, player, f"{player}:simulations=300", games=200)["mean"]

    assert against_search(games=250_000) < 0.1
    assert against_search(games=120_000, teacher="itself") > 0.45


def test_it_takes_up_a_teachers_habits():
    def among_experts(teacher):
        player = simulate.learn("pig", games=2000, seed=1, teacher=teacher)["player"]
        return share("pig", player, "hold_at")

    assert among_experts("hold_at:total=2")["high"] < 0.3 < 0.46 < among_experts("hold_at")["low"]


def test_a_taught_run_repeats_on_other_threads_and_after_an_interruption(monkeypatch):
    monkeypatch.setattr(course, "_ROUND_SECONDS", 1e-3)
    options = {"games": 200, "seed": 2, "teacher": "Itself: simulations=20"}
    whole = simulate.learn("pig", threads=1, **options)
    assert whole["teacher"] == "itself:simulations=20"
    assert "--teacher itself:simulations=20" in whole["repeat"]
    assert interrupted(simulate.learn, "pig", threads=3, out="part", after=90, **options)["partial"]
    assert (weights(simulate.resume("part")) == weights(whole)).all()


def test_a_fault_that_no_trace_would_meet_is_repeated_by_resuming(command, monkeypatch):
    monkeypatch.setattr(course, "_MOST_GAMES", 8)  # so that no measuring meets it first
    monkeypatch.setattr("simulate.engine.effort._PILOT_DEALS", 1)
    with pytest.raises(simulate.GameError, match="bad luck") as raised:
        simulate.learn(GIFTS, games=5000, seed=1, rules={"odds": 1000}, teacher="random", out="odd")
    assert raised.value.command == "pomsim resume odd"
    assert raised.value.headline in command("resume", "odd", status=1).stderr


@pytest.mark.parametrize(
    ("teacher", "cause"),
    [
        ("itself:simulations=0", "needs simulations"),
        ("itself:simulation=9", "Did you mean 'simulations'"),
        ("holdat", "Did you mean 'hold_at'"),
    ],
)
def test_a_bad_teacher_is_refused_with_the_cause(command, teacher, cause):
    assert cause in command("learn", "pig", "--teacher", teacher, status=2).stderr


@pytest.mark.parametrize(
    ("game", "search_gain", "teacher", "rivals", "games"),
    [
        ("pig", 0.1, "itself", None, 200),
        ("pig", 0.025, None, ["itself", "itself", "reply"], 1000),
        ("kuhn_poker", 0.1, None, None, 1000),
        ("kuhn_poker", 0.025, None, None, 1000),
    ],
)
def test_the_leading_challenger_teaches_unless_players_bluff(
    game, search_gain, teacher, rivals, games
):
    setup = SelfPlay(Request.new("playtest", game, {}, strategies=["random"])).setup
    duels = [
        {"challenger": "reply", "gain": estimate(0.02, 0.002), "unit": 1.0},
        {"challenger": "search", "gain": estimate(search_gain, 0.03), "unit": 1.0},
    ]
    challenge = Challenge(duels, Trained("reply", b""), None, is_thorough=True)
    task = TrainingTask.of("learned", None, {}, [2], 1).with_games(1000)
    arguments = lesson(task, Trained("learned", b""), challenge, setup).part.arguments
    assert arguments["start"] == "learned"
    assert (arguments.get("teacher"), arguments["against"]) == (teacher, rivals)
    assert arguments["games"] == games


def exploration_in(game, length, has_fixed_rival):
    setup = SelfPlay(Request.new("playtest", game, {}, strategies=["random"])).setup
    return schedule.exploration_of(setup, True, has_fixed_rival, length)


def test_only_a_long_game_of_bluff_has_a_quick_magnet_and_a_careful_reply():
    long, tiny = exploration_in("hearts", 16, False), exploration_in("kuhn_poker", 1.1, False)
    assert 10 * schedule.drift_rate(tiny, 100, False) <= schedule.drift_rate(long, 100, False) < 1
    assert schedule.drift_rate(long, 10**5, True) == schedule.drift_rate(tiny, 10**5, True)
    assert schedule.share_of_step(exploration_in("hearts", 16, True), 25) == 0.25
    assert schedule.share_of_step(exploration_in("pig", 40, True), 25) == 1
