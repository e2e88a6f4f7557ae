"""Default sizes are counted, so neither the clock nor the threads change them or the answer."""

import json
import shutil
import time
from itertools import count
from pathlib import Path

import pytest

import reports
import simulate
from simulate.engine import effort
from simulate.engine.metering import Meter
from simulate.experiments.shared.request import Request
from simulate.experiments.studies import sizing
from tests.reports.results import interrupted, printed
from tests.studies.conftest import STALLS

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("here"), pytest.mark.xdist_group("studies")]
TIMED = Path(__file__).parents[1] / "fixtures" / "timed-studies"
DICE = f"{Path(__file__).parents[1] / 'experiments' / 'dice.py'}::dice"
PERFECT = f"{STALLS}::perfect"
OWN = """
import simulate
from simulate.games.classics.pig import Do, game
from simulate.kit import payoff, play_out, sample_world

@simulate.strategy(game)
def quick(view, params, rng):
    return Do.hold if view.at_risk >= 20 else Do.roll

@simulate.strategy(game, compiled=False)
def plain(view, params, rng):
    return Do.hold if view.at_risk >= 20 else Do.roll

@simulate.strategy(game, rollout=quick)
def searching(view, params, rng):
    world = sample_world(view, rng)
    play_out(world, params.rollout, rng)
    return Do.hold if view.at_risk and payoff(world, view.seat) else Do.roll
"""
COMMANDS = {
    "playtest": lambda **o: simulate.playtest(STALLS, players=2, **o),
    "balance": lambda **o: simulate.balance(STALLS, PERFECT, vary={"bonus": [0, 1]}, **o),
    "adapt": lambda **o: simulate.sweep(
        STALLS, PERFECT, vary={"reward": [2, 3]}, adapt=True, games=100, **o
    ),
    "learn": lambda **o: simulate.learn(STALLS, **o),
    "advise": lambda **o: simulate.advise("pig", {"at_risk": 20}, **o),
    "review": lambda **o: simulate.review(Path("played"), 0, **o),
    "check of a game": lambda **o: simulate.check(STALLS, players=2, **o),
    "check of plain rules": lambda **o: simulate.check(DICE, players=3, **o),
    "check of a strategy": lambda **o: simulate.check(STALLS, PERFECT, players=2, **o),
}


@pytest.fixture
def little(monkeypatch, unrecorded):
    monkeypatch.setattr(sizing, "EFFORTS", dict.fromkeys(sizing.EFFORTS, 0.02))
    smaller = {"learn.DEFAULT_EFFORT": 20_000, "advise.EFFORT": 2000}
    smaller |= {"check.strategy._EFFORT": 1000, "check.strategy._COMPARING": 0.1}
    smaller["review.experiment._EFFORTS"] = 0, 0.05, 0.05, 0.1, 0.05
    for look in ("PLAYING", "RECORDING", "COMPARING", "SAMPLING"):
        smaller[f"check.game._{look}"] = 0.05
    for name, value in smaller.items():
        monkeypatch.setattr(f"simulate.experiments.{name}", value)
    for name in ("_COMPILED_SIZE", "_PLAIN_SIZE"):
        monkeypatch.setattr(f"simulate.engine.exact.{name}", (20, 100))


def with_clock(monkeypatch, rate, command, **options):
    """The watchdogs read `process_time`, and are left alone."""
    with monkeypatch.context() as patched:
        for name in ("perf_counter", "thread_time", "thread_time_ns"):
            real = getattr(time, name)
            patched.setattr(time, name, lambda real=real: type(real())(rate * real()))
        summary = command(seed=1, **options).summary
    by_folder = ("player", "strategies") if summary["command"] == "learn" else ()
    return {k: v for k, v in summary.items() if k not in ("timing", "speed", *by_folder)}


@pytest.mark.parametrize("name", COMMANDS)
def test_neither_the_clock_nor_the_threads_change_a_default_command(monkeypatch, little, name):
    if name == "review":
        simulate.run("pig", "hold_at", "random", games=2, seed=1, out="played")
    slow = with_clock(monkeypatch, 100, COMMANDS[name], threads=1)
    assert with_clock(monkeypatch, 0.001, COMMANDS[name], threads=3) == slow
    assert slow["games"] > 0 and not slow["partial"]
    assert ("smaller_count" in slow) == (name == "check of plain rules")


def test_a_default_learn_is_repeated_by_its_games_and_resumes_with_them(monkeypatch, little):
    whole = simulate.learn(STALLS, seed=1)
    assert whole["minutes"] is None and f"--games {whole['games']} " in whole["repeat"]
    monkeypatch.setattr("simulate.experiments.learn.course._ROUND_SECONDS", 1e-4)
    assert interrupted(simulate.learn, STALLS, seed=1, out="part")["games"] < whole["games"]
    monkeypatch.setattr(effort, "_LEARNING", 1000)
    assert simulate.resume("part")["curve"] == whole["curve"]


def test_advice_says_that_its_count_ran_out(little):
    result = simulate.advise("pig", {"at_risk": 20}, seed=1)
    assert result["stopped"] == "count" and "usual count of decisions" in printed(result.summary)


def test_plain_rules_get_a_smaller_count_and_are_told_so(little, here):
    compiled = Path(DICE.partition("::")[0]).read_text().replace(", compiled=False", "")
    (here / "compiled.py").write_text(compiled)
    plain, quick = (
        simulate.advise(game, {"seat": 0}, seed=1) for game in (DICE, "compiled.py::dice")
    )
    assert plain["games"] < quick["games"] / 10 and "smaller_count" not in quick.summary
    assert "smaller_count" not in simulate.advise(DICE, {"seat": 0}, games=5).summary
    study = simulate.sweep(DICE, "random", vary={"bonus": [1]}, adapt=True, games=8, out="study")
    assert "Dice has compiled=False" in study["smaller_count"]
    assert "Dice has compiled=False" in printed(study.summary)
    assert "Dice has compiled=False" in reports.write(study).read_text("utf-8")


def test_a_plain_strategy_gets_a_smaller_count_and_is_told_so(little, write):
    write(OWN, header="")
    quick, plain = (
        simulate.check("pig", f"my.py::{name}", players=2, seed=1) for name in ("quick", "plain")
    )
    assert plain["checks"][0]["games"] < quick["checks"][0]["games"] / 10
    assert "The strategy plain has compiled=False" in plain["smaller_count"]


def test_a_search_counts_for_its_simulations(write):
    write(OWN, header="")
    roster = Request.new("check", "pig", {}).roster()
    names = "my.py::quick", "my.py::searching", "flatmc:simulations=10", "flatmc:simulations=1000"
    quick, own, small, large = (effort.player_effort(roster.player(name)) for name in names)
    assert own > 1000 * quick and small > 100 * quick
    assert large / small == pytest.approx(100, rel=0.01)


def test_the_meter_stops_python_at_the_same_line_every_time():
    def endless(reached):
        for step in count():
            reached.append(step)

    first, second, meter = [], [], Meter([endless])
    assert meter.within(6000, lambda: endless(first) or "finished") is None
    meter.within(6000, lambda: endless(second))
    assert len(first) > 100 and first == second


def test_a_study_that_was_sized_by_timing_goes_on_with_those_sizes():
    """`expected.json` holds what the release that saved these folders made of them."""
    shutil.copytree(TIMED, "old")
    expected = json.loads(Path("old/expected.json").read_text())
    assert simulate.load("old/balance")["partial"]
    for _ in ("interrupted", "finished"):
        balance = simulate.resume("old/balance")
        assert {key: balance[key] for key in expected["balance"]} == expected["balance"]
    for name in ("training", "measuring"):
        before = simulate.load(f"old/{name}")["games"]
        resumed = interrupted(simulate.resume, f"old/{name}", after=before + 1)
        assert resumed["repeat"] == expected[name] and resumed["games"] > before
