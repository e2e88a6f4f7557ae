"""`learn` itself. Pig is compiled once, and serves most of these."""

import gc
import json
from dataclasses import replace

import numpy as np
import pytest

import reports
import simulate
from benchmarks.referees import exploitability
from simulate import InputError
from simulate.experiments.learn import course, driver
from simulate.experiments.learn.trainer import Trainer
from simulate.learning.files import PlayerFile, shape_of
from simulate.learning.inputs import inputs_of
from simulate.learning.player import Learned
from simulate.learning.tape import WIDE
from simulate.loading.catalog import find_game
from tests.conftest import covers, without_timing
from tests.kit.games import flood
from tests.learning import games
from tests.reports.results import findings_of, interrupted, printed

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unrecorded", "here")]
GIFTS = f"{games.__file__}::gifts"


def share(game, *lineup, games=4000, **options):
    return simulate.run(game, lineup, games=games, seed=9, **options)["strategies"][0]["win_share"]


def weights(result):
    with np.load(result.folder / "player.npz", allow_pickle=False) as file:
        return file["weights"]


def test_it_learns_pig_and_measures_itself_truly(trained):
    first, *_, last = trained["curve"]
    measured = share("pig", trained["player"], "hold_at", games=40_000)
    assert measured["low"] > 0.5
    assert (trained["games"], last["games"], last["against"]) == (6000, 6000, "hold_at")
    assert first["win_share"]["high"] < 0.4
    assert covers(last["win_share"], measured["mean"])
    assert len(trained["calibration"]) == 10
    assert all(abs(row["won"]["mean"] - row["estimated"]) < 0.1 for row in trained["calibration"])


def test_the_report_draws_the_curve_and_the_calibration(trained):
    assert {"curve", "calibration"} <= reports.figures(trained).keys()
    assert "rising" in reports.write(trained).read_text("utf-8")


def test_it_meets_each_of_several_rivals_in_turn():
    result = simulate.learn("pig", against=["hold_at", "itself", "random"], games=300, seed=1)
    assert (result["games"], result["deals"]) == (300, 100)
    assert {row["against"] for row in result["curve"]} == {"hold_at", "random"}
    assert "--against hold_at --against itself --against random" in result["repeat"]


def test_it_repeats_at_any_number_of_threads():
    results = [simulate.learn("pig", games=300, seed=2, threads=n) for n in (1, 2, 7)]
    assert len({weights(result).tobytes() for result in results}) == 1
    assert len({json.dumps([result["digest"], result["curve"]]) for result in results}) == 1
    assert (weights(simulate.learn("pig", games=300, seed=3)) != weights(results[0])).any()


def test_the_strongest_of_independent_learners_is_kept():
    result = simulate.learn("pig", games=600, learners=3, seed=2, out="three")
    rows, pairs = result["learners"], result["cross_play"]
    (kept,) = (row for row in rows if row["kept"])
    assert kept["lead"]["mean"] == max(row["lead"]["mean"] for row in rows) > 0
    files = [(result.folder / row["file"]).read_bytes() for row in rows]
    assert len(set(files)) == 3
    assert (result.folder / "player.npz").read_bytes() == files[kept["learner"] - 1]
    alone = simulate.learn("pig", games=600, seed=kept["seed"])
    assert (weights(alone) == weights(result)).all() and alone["curve"] == result["curve"]
    measured = share("pig", "three/learners/1.npz", "three/learners/2.npz", games=20_000)
    assert len(pairs) == 6 and covers(pairs[0]["gain"], measured["mean"] - 0.5)
    assert "Cross-play" in printed(result.summary) and "leads" in reports.figures(result)


def test_learners_resume_and_extend_alike_at_any_number_of_threads(monkeypatch):
    def without_names(result):
        return json.dumps(without_timing(result.summary)).replace('"part"', '"whole"')

    options = {"games": 200, "learners": 2, "start": "hold_at", "seed": 2}
    whole = simulate.learn("pig", **options, out="whole", threads=5)
    monkeypatch.setattr("simulate.experiments.learn.course._ROUND_SECONDS", 1e-3)
    monkeypatch.setattr("simulate.experiments.learn.side_by_side._LAP_SECONDS", 0)
    part = interrupted(simulate.learn, "pig", **options, out="part", after=30, threads=1)
    assert part["partial"] and "not been compared yet" in " ".join(findings_of(part.summary))
    assert simulate.run("pig", "part", games=2)["games"] == 2
    monkeypatch.setattr("simulate.experiments.learn.course._ROUND_SECONDS", 1)
    assert without_names(simulate.resume("part", threads=1)) == without_names(whole)
    longer = simulate.resume("part", games=300)
    assert [row["games"] for row in longer["learners"]] == [300, 300]
    assert longer["cross_play"] != whole["cross_play"]
    with pytest.raises(InputError, match="300 games already"):
        simulate.resume("part", games=250)


def test_a_reply_is_kept_for_what_it_wins_against_its_rival():
    result = simulate.learn("pig", against="hold_at", minutes=0.001, learners=2, seed=1)
    shares = {row["kept"]: row["strength"][0]["win_share"]["mean"] for row in result["learners"]}
    assert shares[True] >= shares[False] and result["cross_play"] == []


def test_an_interrupted_run_leaves_a_player_and_resumes_to_the_same_one(monkeypatch):
    monkeypatch.setattr("simulate.experiments.learn.course._ROUND_SECONDS", 1e-3)
    whole = simulate.learn("pig", games=300, seed=2, start="hold_at", out="whole")
    part = interrupted(
        simulate.learn, "pig", games=300, seed=2, start="hold_at", out="part", after=220
    )
    assert part["partial"]
    assert 220 <= part["games"] < 300
    assert simulate.run("pig", "part", games=2)["games"] == 2
    assert "Partial result" in reports.write(part).read_text("utf-8")
    resumed = simulate.resume("part")
    assert (weights(resumed) == weights(whole)).all()
    assert json.dumps(without_timing(resumed.summary)).replace('"part"', '"whole"') == json.dumps(
        without_timing(whole.summary)
    )


def test_it_is_extended_by_games_or_minutes(smart, trained, command):
    longer = simulate.resume(smart, games=7000)
    assert (longer["games"], longer["partial"]) == (7000, False)
    assert longer["curve"][:11] == trained["curve"]
    minutes = longer["timing"]["play_seconds"] / 60 + 0.01
    timed = json.loads(command("resume", smart, "--minutes", minutes, "--json").stdout)
    assert timed["games"] > 7000
    assert not timed["partial"]
    assert simulate.resume(smart)["games"] == timed["games"]
    assert "new total" in command("resume", smart, "--games", 10, status=2).stderr
    assert "new total" in command("resume", smart, "--minutes", 0.001, status=2).stderr


def test_a_start_is_not_thrown_away(smart):
    from_nothing, copied, adapted = (
        share("pig", simulate.learn("pig", games=count, seed=1, start=start)["player"], "hold_at")
        for start, count in ((None, 16), ("hold_at", 1500), (smart, 16))
    )
    assert from_nothing["high"] < 0.4 < 0.46 < min(copied["low"], adapted["low"])


def test_it_learns_the_reply_to_a_fixed_player():
    result = simulate.learn("pig", against="hold_at:total=2", games=2000, seed=1)
    assert {row["against"] for row in result["curve"]} == {"hold_at:total=2"}
    assert share("pig", result["player"], "hold_at:total=2")["low"] > 0.85


def test_a_training_saved_before_its_game_had_the_last_inputs_resumes(smart, here):
    shape, lacking = shape_of(inputs_of(find_game("pig"))), 3
    with np.load(here / smart / "tallies.npz") as file:
        saved = dict(file)
    for name, values in saved.items():
        if values.shape == (shape.size,):
            end = shape.starts[1]
            saved[name] = np.delete(values, slice(end - lacking * WIDE, end))
        elif values.shape == (sum(shape.rows),):
            saved[name] = np.delete(values, slice(shape.inputs - lacking, shape.inputs))
    np.savez(here / smart / "tallies.npz", **saved)
    longer = simulate.resume(smart, games=7000)
    assert (longer["games"], len(weights(longer))) == (7000, shape.size)


def test_a_training_from_an_earlier_master_says_so_and_keeps_its_player(command, here):
    simulate.learn("pompom", start="master", games=16, seed=1, out="pupil")
    assert simulate.resume("pupil", games=32)["games"] == 32
    path = here / "pupil" / "player.npz"
    saved = PlayerFile.read(path.read_bytes(), "pupil")
    earlier = bytes(replace(saved, about=replace(saved.about, decisions=saved.about.decisions - 1)))
    path.write_bytes(earlier)
    refusal = command("resume", "pupil", "--games", 48, status=2).stderr
    assert "began from an earlier master" in refusal and "--from pupil" in refusal
    assert path.read_bytes() == earlier


def test_one_player_learns_several_settings(command):
    command(
        "learn",
        "pig",
        "--vary",
        "players=2,3",
        "--vary",
        "goal=20,30",
        "--games",
        40,
        "--out",
        "all",
    )
    assert len(simulate.load("all")["settings"]) == 4
    assert simulate.run("pig", "all", players=3, rules={"goal": 20}, games=2)["warnings"] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run hearts smart", "smart has learned Pig, not Hearts"),
        ("run pig smart/nothing", "no learned player at smart/nothing"),
        ("run pig smart:_unit=2", "Unknown parameter of smart"),
        ("learn pig --games 5 --minutes 1", "not both"),
        ("learn pig --minutes 0", "minutes must be from"),
        ("learn pig --from holdat", "Did you mean 'hold_at'"),
        ("learn pig --vary gaol=20,30", "Did you mean 'goal'"),
        ("learn pig --vary players=2,3 --players 2", "given to --vary too"),
        ("learn shut_the_box --against random", "makes no sense for one player"),
        ("learn pig --out smart", "already holds something"),
    ],
)
def test_bad_input_is_refused_with_the_cause(smart, command, words, cause):
    assert cause in command(*words.split(), status=2).stderr


def test_it_bluffs_where_that_pays():
    player = simulate.learn("kuhn_poker", games=500_000, seed=1)["player"]
    found = exploitability("kuhn_poker", player)
    assert found["chips exploitable"] < 0.03  # any fixed choices give 1/6 or more


def test_it_learns_to_play_together():
    options = {"rules": {"rain": 4, "rounds": 8}}
    result = simulate.learn(flood.game, games=60_000, seed=1, **options)
    assert result["curve"][-1]["against"] is None
    learned, deepest = (share(flood.game, p, **options) for p in (result["player"], flood.deepest))
    assert learned["mean"] > deepest["mean"] - 0.04 > share(flood.game, "random", **options)["high"]


def test_a_team_learns_to_seek_the_lowest_score():
    result = simulate.learn(GIFTS, games=10_000, seed=1)
    for deal in range(5):
        actions = simulate.trace(GIFTS, result["player"], deal=deal, seed=1).actions
        assert [(given - seat) % 2 for seat, given in enumerate(actions)] == [1] * 4


def test_a_game_may_outlast_the_tape():
    result = simulate.learn(GIFTS, games=12, seed=1, rules={"rounds": 600})
    assert result["decisions"] == 12 * 2400
    assert 12 * 2390 < result["trained_decisions"] < 12 * 2400


@pytest.mark.parametrize(("odds", "is_at_once"), [(3, True), (1000, False)])
def test_a_fault_in_the_rules_comes_with_a_command_that_repeats_it(command, here, odds, is_at_once):
    with pytest.raises(simulate.GameError, match="bad luck") as raised:
        simulate.learn(GIFTS, games=5000, seed=1, rules={"odds": odds}, out="broken")
    words = raised.value.command.split()[1:]
    assert words[2].startswith("random" if is_at_once else "broken")
    assert (here / "broken").exists() != is_at_once
    assert raised.value.headline in command(*words, status=1).stderr


def test_a_horizon_changes_the_training_and_is_kept_by_a_player_that_goes_on():
    def learned(out, **options):
        result = simulate.learn("pig", games=100, seed=1, out=out, **options)
        return result["horizon"], (result.folder / "player.npz").read_bytes()

    usual, far = learned("usual"), learned("far", horizon="20")
    assert (usual[0], far[0]) == (5, 20)
    weights = [PlayerFile.read(content, "it").weights for _, content in (usual, far)]
    assert (weights[0] != weights[1]).any()
    assert learned("kept", start="far") == learned("told", start="far", horizon=20)
    assert "--horizon 20" in simulate.load("far")["repeat"]
    assert "--horizon" not in simulate.load("kept")["repeat"]
    with pytest.raises(simulate.InputError, match="horizon"):
        learned("none", horizon=0)


def test_the_gradients_of_a_large_batch_do_not_overflow():
    match = simulate.trace("pig", "random", seed=1).match

    def mean_gradient(deals):
        trainer = Trainer(match.setup, 1, None, has_fixed_rival=False, threads=1)
        trainer.step([match], 8, 0.0, taught=0.0)
        shape, decisions = shape_of(inputs_of(match.setup.game)), trainer.stats.decisions
        shape.matrices(trainer.model.weights)["prospects"][8] = 10  # so every estimate is too high
        trainer.step([match], deals, 0.0, taught=0.0)
        return shape.matrices(trainer.model.means)["prospects"][8].max() / (
            trainer.stats.decisions - decisions
        )

    assert mean_gradient(6000) == pytest.approx(mean_gradient(30), rel=0.2)


def test_the_players_made_along_the_way_are_freed(monkeypatch):
    alive, save = [], driver.LearnDriver._save

    def counted_save(self):
        save(self)
        alive.append(sum(type(thing) is Learned for thing in gc.get_objects()))

    monkeypatch.setattr(course, "_ROUND_SECONDS", 1e-4)
    monkeypatch.setattr(driver, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(driver.LearnDriver, "_save", counted_save)
    monkeypatch.setattr(Trainer, "batch_deals", 8)
    simulate.learn("pig", games=40, seed=1)
    assert len(alive) > 3
    assert max(alive) <= alive[0] + 1
