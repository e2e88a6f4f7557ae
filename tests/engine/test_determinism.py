import json

import pytest

import simulate
from simulate.experiments.shared import command
from tests.conftest import without_timing

LINEUPS = {"pompom": ["greedy", "random", "patient"], "pompeji": ["greedy", "random", "gates"]}
pytestmark = pytest.mark.usefixtures("unrecorded")


@pytest.mark.parametrize("game", LINEUPS)
def test_workers_and_chunk_sizes_change_nothing(game, monkeypatch):
    summaries = []
    for threads, chunk in ((1, 2**16), (2, 333), (7, 50)):
        monkeypatch.setattr(command, "_MOST_GAMES_A_CHUNK", chunk)
        result = simulate.run(game, LINEUPS[game], games=1500, seed=5, threads=threads)
        summaries.append(without_timing(result.summary))
    assert summaries[0] == summaries[1] == summaries[2]


@pytest.mark.parametrize("game", LINEUPS)
def test_a_game_alone_is_the_game_of_the_batch(game, here):
    result = simulate.run(game, LINEUPS[game], games=900, seed=5, keep_games=True, out="run")
    rows = result.kept_games().groupby("game")
    for found in simulate.replay("run", 899, "3-5", 0):
        kept = rows.get_group(found.index)
        assert found.scores == list(kept["score"])
        assert found.seats == list(kept["strategy"])
        assert found.win_shares == list(kept["win_share"])


def test_processes_agree_whatever_their_hash_seed(pomsim):
    words = (
        "run",
        "pompom",
        *LINEUPS["pompom"],
        "--games",
        600,
        "--seed",
        5,
        "--json",
        "--no-report",
    )
    first, second = (pomsim(*words, env={"PYTHONHASHSEED": seed}) for seed in "12")
    assert without_timing(json.loads(first.stdout)) == without_timing(json.loads(second.stdout))
    assert "Compiling" not in second.stderr


def test_wasted_random_numbers_change_no_card_and_no_rival(write):
    write("""
        @strategy(pompom)
        def wasteful(view, params, rng):
            for _ in range(rng.below(9)):
                rng.random()
            return greedy(view, rng)
    """)
    digests = (
        simulate.run("pompom", s, "random", games=200, seed=1)["digest"]
        for s in ("greedy", "my.py::wasteful")
    )
    assert len(set(digests)) == 1


def test_a_deal_is_the_same_for_other_seats_strategies_and_rules():
    first = simulate.trace("pompom", "greedy", seed=3, deal=8)
    other = simulate.trace(
        "pompom", "random", "rusher", seed=3, deal=8, rotation=1, rules={"penalty": 9}
    )
    assert first.as_json()["deal"] == other.as_json()["deal"]


def test_every_strategy_holds_every_seat_equally_often():
    result = simulate.run(
        "pompom", "greedy", "patient", "rusher", "random", games=2398, seed=1, keep_games=True
    )
    rows = result.kept_games()
    assert (result["games"], result["deals"]) == (2400, 600)
    assert set(rows.groupby(["strategy", "seat"], observed=True).size()) == {600}
    assert rows.groupby("game")["win_share"].sum().to_numpy() == pytest.approx(1)
    assert rows.groupby("game")["strategy"].agg(lambda s: " ".join(s.astype(str))).nunique() == 24


def test_self_play_and_fixed_seats_play_each_deal_once():
    assert simulate.run("pompom", "patient", "patient:sell_at=8", games=11)["deals"] == 11
    fixed = simulate.run("pompom", "random", "greedy", games=11, seats="fixed", keep_games=True)
    assert fixed["deals"] == 11
    assert list(fixed.kept_games()["strategy"]) == ["random", "greedy"] * 11
