"""That the benchmark runs and judges. Nothing here depends on how fast the machine is."""

import io
from dataclasses import replace
from pathlib import Path

import pytest
from rich.console import Console

from benchmarks import clues, commands, environments, learning, play, versions
from benchmarks.measures import Suite, Target, one_round, show
from simulate.compiler import cache
from simulate.games.pompom.guessing import fitted_weights


@pytest.mark.parametrize(
    ("must", "aim", "verdict"),
    [(1, 2, "aim"), (1, 3, "ok"), (3, 4, "MISS"), (3, 2, "aim"), (3, 1, "ok"), (1.5, 1, "MISS")],
)
def test_a_target_is_judged_on_the_median_of_each_rounds_ratio(must, aim, verdict):
    rounds = [{"a": 2, "b": 1}, {"a": 20, "b": 10}, {"a": 900, "b": 100}]
    console = Console(file=io.StringIO())
    reached = show(Suite([], [Target("ratio", "a", "b", must, aim)]), rounds, console)
    assert reached == (verdict != "MISS")
    assert console.file.getvalue().split()[-1] == verdict


def test_a_limit_is_missed_from_above():
    limit = Target("seconds", "a", None, 5, None, is_a_limit=True)
    assert (limit.verdict(4), limit.verdict(6)) == ("ok", "MISS")


def test_every_target_has_its_figure(tmp_path):
    suite = play.suite(1e-4, tmp_path, {})
    figures = one_round(suite)
    assert all(figures[target.ours] > 0 for target in suite.targets)


def test_the_environments_target_has_both_figures(tmp_path):
    suite = environments.suite(1e-3, tmp_path)
    suite = replace(suite, probes=[probe for probe in suite.probes if "env" in probe.name])
    assert suite.targets[0].in_round(one_round(suite)) > 0


def test_a_learning_target_has_its_figure(tmp_path):
    suite = learning.from_nothing(1e-4, tmp_path)
    figures = one_round(replace(suite, probes=suite.probes[:1]))
    assert 0 <= suite.targets[0].in_round(figures) <= 100


@pytest.mark.slow
def test_clues_guess_hands_better_than_inference_does_and_can_be_fitted():
    shipped = clues.errors_of(fitted_weights(), 150)
    uniform, inferred, typed, clued = (typical for _, typical in shipped.values())
    assert clued < typed < inferred < uniform
    assert all(abs(mean) < 1.5 for mean, _ in list(shipped.values())[2:])
    assert clues.errors_of(clues.fit(1000), 150)["by clues"][1] < inferred - 1


def test_the_pytorch_yardstick_trains():
    pytest.importorskip("torch")
    assert environments.torch_training("hearts", seconds=0)["decisions/s"] > 0


@pytest.mark.parametrize("game", ["pig", "hearts"])
def test_each_edit_to_a_classic_is_other_code(game):
    first, second = (compile(commands.edited_classic(game, n), game, "exec") for n in (1, 2))
    assert first != second


def test_another_install_is_measured_beside_ours(tmp_path):
    """Here the other one is this one, with its cache, so only the games can be known to agree."""
    for side in ("ours", "theirs"):
        (tmp_path / side).symlink_to(cache.folder(), target_is_directory=True)
    suite = versions.suite(1e-5, tmp_path, Path(commands.POMSIM), {})
    figures = one_round(replace(suite, probes=suite.probes[:1]))
    assert figures["run pompom random, same games"]
    assert suite.targets[0].in_round(figures) > 0
