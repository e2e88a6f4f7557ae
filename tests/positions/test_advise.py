"""`advise`, held against Pig's exact values."""

import json

import numpy as np
import pytest

import simulate
from benchmarks.validation.pig import holding_at, pig_chances, solve_pig
from simulate.experiments.advise import Advise
from simulate.stats.losses import Pairs, pair_tallies
from tests.conftest import covers, without_timing

pytestmark = pytest.mark.slow

BEST_PLAYER = """
    from simulate.games.classics.pig import Do, game

    @strategy(game, holds=np.zeros((1, 1, 1), np.int8))
    def best(view, params, rng):
        own, rival = view.banked[view.seat], view.banked[1 - view.seat]
        return Do.hold if params.holds[own, rival, view.at_risk] else Do.roll
"""
WIN_AT_ONCE = {"board": [*4 * ["......."], "111....", "000...."]}


def by_action(result):
    return {row["action"]: row for row in result["actions"]}


def test_its_values_are_those_of_value_iteration(write):
    holds = solve_pig(None, None)[1][0]
    np.save("holds.npy", holds.astype(np.int8))
    players = {"hold_at": holding_at(20), f"{write(BEST_PLAYER)}::best:holds=holds.npy": holds}
    for player, way in players.items():
        for own, rival, at_risk in [(30, 85, 21), (0, 0, 25), (78, 40, 9)]:
            exact = pig_chances(way, own, rival, at_risk)
            position = {"banked": [own, rival], "at_risk": at_risk}
            result = simulate.advise("pig", position, player=player, games=100_000, seed=2)
            assert result["stopped"] == "games" and result["games"] == 200_000
            assert result["best"] == max(exact, key=exact.get)
            for action, row in by_action(result).items():
                assert row["win_share"]["mean"] == pytest.approx(exact[action], abs=0.005)
                assert row["loss"]["mean"] == pytest.approx(
                    max(exact.values()) - exact[action], abs=0.004
                )


def test_it_drops_hopeless_moves_and_stops_when_the_best_is_clear():
    results = [
        simulate.advise(
            "four_in_a_row", WIN_AT_ONCE, player="random", seconds=60, seed=1, threads=n
        )
        for n in (1, 3)
    ]
    assert without_timing(results[0].summary) == without_timing(results[1].summary)
    best, second, *others = results[0]["actions"]
    assert (results[0]["stopped"], best["action"], best["win_share"]["mean"]) == (
        "clear",
        "drop 4",
        1,
    )
    assert all(row["dropped"] and row["games"] < best["games"] / 4 for row in others)
    assert all(row["loss"]["low"] > 0 for row in (second, *others))
    assert all(row["win_share"]["mean"] + row["loss"]["mean"] == pytest.approx(1) for row in others)


def test_it_stops_when_the_rest_are_too_close_to_matter(command, here):
    (here / "p.toml").write_text(
        'board = [".......", ".......", ".......", ".......", "..11..1", "..000.."]'.replace(
            "..11..1", "..111.."
        )
    )
    words = "advise", "four_in_a_row", "p.toml", "--with", "random", "--seconds", 60
    told = command(*words, "--no-report").stdout
    assert "too close to matter" in told and "hold for random play" in told


def test_it_says_when_its_time_ran_out(monkeypatch):
    monkeypatch.setattr("simulate.experiments.advise._WORLDS_TO_STOP", 10**12)
    result = simulate.advise("pig", {"at_risk": 20}, seconds=0.05)
    assert (result["stopped"], result["partial"]) == ("time", False)


def test_chips_go_by_the_score():
    result = simulate.advise("kuhn_poker", 'hand = "jack"\nstake = [1, 2]', seed=1)
    moves = by_action(result)
    assert result["best"] == "pass" and covers(moves["bet"]["loss"], 1)
    assert (moves["pass"]["score"]["mean"], moves["bet"]["score"]["mean"]) == (-1, -2)


def test_it_goes_on_after_an_interruption(here, monkeypatch, command):
    whole = simulate.advise("four_in_a_row", WIN_AT_ONCE, player="random", seconds=60, seed=1)
    chunk = Advise.chunk

    def interrupted(self, start, stop, detail):
        if start > 100:
            raise KeyboardInterrupt
        return chunk(self, start, stop, detail)

    with monkeypatch.context() as patched, pytest.raises(simulate.Interrupted):
        patched.setattr(Advise, "chunk", interrupted)
        simulate.advise("four_in_a_row", WIN_AT_ONCE, player="random", seconds=60, seed=1, out="a")
    resumed = json.loads(command("resume", "a", "--json").stdout)
    assert without_timing(resumed) == without_timing(whole.summary)
    assert "drop 4" in (here / "a" / "report.html").read_text()


def test_a_loss_allows_for_the_choice_among_many_equal_moves():
    rng, false_losses = np.random.default_rng(1), 0
    for _ in range(200):
        tallies = pair_tallies(rng.integers(2, size=(12, 400)))
        losses = Pairs(np.full(12, 400), *tallies, 1, None, has_peeked=False).losses()
        false_losses += losses[0]["low"] > 0
    assert false_losses <= 10
