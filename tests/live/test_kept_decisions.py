"""`--keep-decisions`: what each decision saw and chose, and what came of it."""

import json
import shutil
import sys
import weakref

import numpy as np
import pandas as pd
import pytest

import cli
import simulate
from reports.terminal.process import run_command
from simulate import InputError, kit
from simulate.engine import decision_rows, decisions
from simulate.games.classics import pig
from tests.conftest import ROOT, without_timing
from tests.live import relay

pytestmark = pytest.mark.xdist_group("live")
DUEL = "pig", "hold_at:total=8", "random"
SHORT = {"rules": {"goal": 20}, "seed": 1}


def comparable(frame):
    return frame.assign(**{n: frame[n].map(np.ndarray.tobytes) for n in ("observation", "legal")})


@pytest.mark.parametrize(
    ("arguments", "options"),
    [((pig, *DUEL[1:]), SHORT), ((relay, "rising", "random"), {"seed": 1})],
    ids=["compiled", "plain Python with a memory"],
)
def test_the_rows_are_those_of_the_games_that_were_played(arguments, options):
    result = simulate.run(*arguments, games=8, keep_decisions=True, **options)
    frame = result.decisions()
    assert list(frame["game"].unique()) == list(range(8))
    for index, rows in frame.groupby("game"):
        trace = simulate.trace(*arguments, deal=index // 2, rotation=index % 2, **options)
        assert list(rows["step"]) == list(range(len(trace.actions)))
        for row, state, action in zip(rows.itertuples(), trace.states, trace.actions, strict=False):
            assert (row.seat, row.strategy) == (state.seat, trace.seats[state.seat])
            assert np.array_equal(row.observation, kit.observe(state))
            assert list(row.legal) == [kit.is_legal(state, a) for a in range(len(row.legal))]
            assert kit.from_dense(state, row.action) == action
            assert row.outcome == kit.payoff(trace.states[-1], row.seat)
            assert row.score == trace.scores[row.seat]


def test_keeping_them_changes_no_result_and_names_the_columns(here):
    plain = simulate.run(*DUEL, games=100, **SHORT)
    kept = simulate.run(*DUEL, games=100, keep_decisions=True, keep_games=True, **SHORT)
    assert "--keep-games --keep-decisions" in kept["repeat"]
    assert without_timing(kept.summary | {"repeat": plain["repeat"]}) == without_timing(
        plain.summary
    )
    assert (len(kept.decisions()), len(kept.kept_games())) == (plain["decisions"], 200)
    assert kept.decisions().attrs["action_names"] == ["roll", "hold"]
    assert kept.decisions().attrs["observation_names"] == [*simulate.env("pig").observation_names]
    assert not list(here.iterdir())


def test_the_count_of_decisions_is_still_an_attribute(here):
    shutil.copytree(ROOT / "tests" / "fixtures" / "format-1" / "run-pompom", "old")
    old = simulate.load("old")
    assert json.dumps([old.decisions, old.decisions + 0]) == json.dumps([old["decisions"]] * 2)
    with pytest.raises(InputError, match=r"kept no decisions\. Use --keep-decisions"):
        old.decisions()


def test_a_chunk_is_bounded_and_loses_nothing_where_a_page_turns():
    run = simulate.run(*DUEL, games=160, seed=1, keep_decisions=True)
    match = simulate.trace(*DUEL, seed=1).match
    played, pages = decisions.play_noted(match, 0, 80)
    assert len(pages) > 2
    cells = decision_rows.chunk_limits(match)[0] * decision_rows._row_cells(match.setup.game)
    assert cells * match.rotations == pytest.approx(decision_rows._CELLS_A_ROUND, rel=0.01)
    whole = decision_rows.to_parquet(match, played, pages)
    at_once = simulate.Result(run.summary, decisions=[whole]).decisions()
    assert len(at_once) == played.decisions
    assert (np.stack(at_once["observation"])[:, 0] == 1).all()
    assert comparable(at_once).equals(comparable(run.decisions()))


def test_pages_are_freed_as_soon_as_they_are_dropped():
    match = simulate.trace(*DUEL, **SHORT).match
    page = weakref.ref(decisions.play_noted(match, 0, 1)[1][0])
    assert page() is None


@pytest.fixture
def saved(here, monkeypatch):
    words = "--games 40 --seed 1 --rule goal=20 --keep-decisions --no-report --out run"
    monkeypatch.setattr(sys, "argv", ["pomsim", "run", *DUEL, *words.split()])
    assert run_command(cli.app) == 0
    return sorted(here.glob("run/decisions/*.parquet"))


def test_a_resumed_run_has_the_rows_of_an_unbroken_one(saved):
    shutil.copy(saved[0], saved[0].with_stem(f"{23:013}"))  # as a kill after the last save leaves
    assert len(simulate.load("run").decisions()) == simulate.load("run")["decisions"]
    resumed = simulate.resume("run", games=120, threads=2).decisions()
    whole = simulate.run(*DUEL, games=120, keep_decisions=True, threads=1, **SHORT).decisions()
    assert comparable(resumed).equals(comparable(whole))
    assert resumed.attrs == whole.attrs
    assert list(pd.read_parquet("run/decisions")["action"]) == list(whole["action"])


@pytest.mark.parametrize(
    "use", [lambda: simulate.load("run").decisions(), lambda: simulate.resume("run", games=80)]
)
def test_a_damaged_or_missing_file_is_named(saved, use):
    saved[-1].write_bytes(saved[-1].read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{saved[-1].name} is damaged"):
        use()
    saved[-1].unlink()
    with pytest.raises(InputError, match="a file is missing"):
        use()


def test_rows_with_another_meaning_are_not_added(saved, monkeypatch):
    monkeypatch.setattr(decision_rows, "action_names", lambda setup: ("hold", "roll"))
    with pytest.raises(InputError, match="observations or actions of Pig have changed"):
        simulate.resume("run", games=80)


def test_a_strategy_at_fault_is_still_the_one_blamed(here):
    @simulate.strategy(pig, compiled=False)
    def broken(view, params, rng):
        return 1 // (view.turn < 4) and pig.Do.roll

    with pytest.raises(simulate.StrategyError, match="broken raised ZeroDivisionError"):
        simulate.run(pig, "hold_at", broken, keep_decisions=True, out="run", seed=1)
    assert not (here / "run").exists()
