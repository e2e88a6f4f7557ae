"""Which settings `tune` plays, and how a search is extended."""

import json
import shlex
import shutil
from importlib.metadata import version
from itertools import product
from pathlib import Path

import pytest

import simulate
from simulate.core.listener import Listener, listening
from simulate.engine.folder import Folder
from simulate.experiments.shared import command, execution
from simulate.experiments.shared.request import Request
from simulate.experiments.tune import Tune
from simulate.experiments.tune.space import Range, nearest_untried
from tests.conftest import without_timing
from tests.engine.test_folder import FIXTURES, edit_manifest
from tests.notices import Notices

OPTIONS = {"against": "greedy", "games": 40, "seed": 1}


def tune(trials, strategy="patient", ranges=None, **options):
    return simulate.tune("pompom", strategy, trials=trials, ranges=ranges, **OPTIONS | options)


def settings(result):
    return [tuple(trial["values"].values()) for trial in result["trials"]]


class StopAt(Listener):
    def __init__(self, games):
        self.games = games

    def progress(self, games, planned):
        if games >= self.games:
            raise KeyboardInterrupt


@pytest.fixture
def stop_at(monkeypatch):
    monkeypatch.setattr(command, "_MOST_GAMES_A_CHUNK", 8)

    def stop_at(games, call):
        with listening(StopAt(games)), pytest.raises(simulate.Interrupted) as stop:
            call()
        return stop.value.result

    return stop_at


@pytest.mark.parametrize(
    ("given", "values", "start", "step"),
    [
        ("6..8", [6, 7, 8], 8, None),
        ("7..7", [7], 7, None),
        ((7, 7), [7], 7, None),
        (" 3 .. 13 : 4 ", [3, 7, 11], 7, 4),
        ((2, 6, 2), [2, 4, 6], 6, 2),
    ],
)
def test_a_small_space_is_played_once_and_whole(given, values, start, step):
    result = tune(20, "patient:insure=true", {"sell_at": given})
    assert sorted(settings(result)) == [(value,) for value in values]
    assert (result["exhaustive"], result["partial"]) == (True, False)
    assert (result["start"], result["steps"]) == ({"sell_at": start}, {"sell_at": step})
    assert result["games"] == 40 * (len(values) + 2)
    assert result["versions"]["optuna"] == version("optuna")


def test_no_setting_is_played_twice_and_fewer_trials_are_the_first_of_more():
    most, every = tune(23), tune(24)
    assert sorted(settings(every)) == list(product(range(2, 14), (False, True)))
    assert settings(most) == settings(every)[:23]
    assert (most["exhaustive"], every["exhaustive"]) == (False, True)


@pytest.mark.parametrize(
    ("given", "values"),
    [("0..0.35:0.1", [0, 0.1, 0.2, 0.3]), ((1e-5, 3e-5, 1e-5), [1e-5, 2e-5, 3e-5]), ("2..2", [2])],
)
def test_floats_in_steps_are_exact_and_the_printed_command_gives_them_again(given, values):
    @simulate.strategy(simulate.pompom, dial=0.123, compiled=False)
    def mine(view, params, rng):
        return simulate.pompom.nth_legal(view, 0)

    result = tune(9, mine, {"dial": given}, games=1)
    assert sorted(settings(result)) == [(value,) for value in values]
    words = shlex.split(result["repeat"])
    printed = dict([words[words.index("--range") + 1].split("=")])
    assert settings(tune(9, mine, printed, games=1)) == settings(result)


@pytest.mark.parametrize("values", [Range(0.0, 1.0), Range(-0.12345, 0.98765), Range(2.0, 9e6)])
def test_a_range_without_a_step_has_short_distinct_values_up_to_its_ends(values):
    row = [values.value(index) for index in range(values.size)]
    assert row == sorted(set(row))
    assert (row[0], row[-1]) == (values.low, values.high)
    assert [values.index(value) for value in row] == list(range(values.size))
    assert max(len(str(value)) for value in row) <= 9


def test_a_repeated_suggestion_gives_way_to_its_nearest_neighbour():
    ranges = [Range(0, 10**15), Range(False, True)]
    tried = {(5, False), (5, True), (4, True), (6, True), (4, False), (3, True), (7, True)}
    assert nearest_untried(ranges, [5, True], tried) == [6, False]
    assert nearest_untried(ranges, [9, True], tried) == [9, True]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("2..8:0.5", "step cannot be 0.5"),
        ("2..8:0", "empty"),
        ("8..2", "empty"),
        (range(6, 9), "step of sell_at=6..7:8 is larger"),
        ("7", "LOW..HIGH or LOW..HIGH:STEP"),
        ([2, 3, 4, 5], "LOW..HIGH or LOW..HIGH:STEP"),
    ],
)
def test_a_bad_range_is_refused(given, message):
    with pytest.raises(simulate.InputError, match=message):
        tune(3, ranges={"sell_at": given})


@pytest.mark.parametrize("total", [3, 14, 99])
def test_adding_trials_gives_the_unbroken_search(here, total):
    tune(3, out="run")
    extended = simulate.resume("run", trials=total)
    assert without_timing(extended.summary) == without_timing(tune(total).summary)
    assert without_timing(simulate.resume("run").summary) == without_timing(extended.summary)


@pytest.mark.parametrize(("games", "total"), [(0, 6), (50, 6), (50, 2), (160, 6), (180, 6)])
def test_an_interrupted_search_can_be_given_another_total(here, stop_at, games, total):
    stop_at(games, lambda: tune(4, out="run"))
    extended = simulate.resume("run", trials=total)
    assert without_timing(extended.summary) == without_timing(tune(total).summary)


def test_a_kill_after_the_new_total_was_saved_loses_nothing(here):
    tune(3, out="run")
    manifest = Folder("run").read_manifest()
    manifest["arguments"]["trials"] = 5
    Folder("run").write_json("manifest.json", manifest)
    assert without_timing(simulate.resume("run").summary) == without_timing(tune(5).summary)


def test_a_released_folder_takes_more_trials(here):
    shutil.copytree(FIXTURES / "format-1" / "tune", "run")
    before, extended = simulate.load("run"), simulate.resume("run", trials=6)
    assert extended["trials"][:3] == before["trials"]
    assert len(set(settings(extended))) == 6
    assert extended["games"] == 40 * (6 + 2)


def freely_repeating(trials, **options):
    """A search whose manifest does not limit repeats, as in folders of format 1."""
    own = {"strategies": ["patient"], "against": "greedy", "ranges": {"sell_at": "6..8"}}
    request = Request.new("tune", "pompom", OPTIONS, trials=trials, **own)
    return execution.execute(Tune(request), options)


def test_a_search_that_began_with_repeats_ends_alike_and_adds_none(here, stop_at):
    whole = freely_repeating(7)
    stop_at(260, lambda: freely_repeating(7, out="run"))
    assert without_timing(simulate.resume("run").summary) == without_timing(whole.summary)
    extended = simulate.resume("run", trials=50)
    assert settings(extended)[:7] == settings(whole)
    assert len(settings(extended)) == 7 + 6 - len(set(settings(whole)))
    assert extended["exhaustive"]


def test_resume_says_when_it_has_nothing_to_add_or_optuna_has_changed(here):
    tune(2, ranges={"sell_at": "6..7"}, out="run")
    manifest = json.loads(Path("run/manifest.json").read_text())
    assert manifest["versions"]["optuna"] == version("optuna")
    edit_manifest(versions=manifest["versions"] | {"optuna": "1.0"})
    for trials, said in ((9, "began with Optuna 1.0"), (10, "no trial is added")):
        with listening(notices := Notices()):
            simulate.resume("run", trials=trials)
        (text,) = notices.texts
        assert said in text


def test_trials_are_a_tunes_new_total(here):
    tune(3, out="tune")
    simulate.run("pompom", "greedy", games=1, out="run")
    for folder, options, message in (
        ("tune", {"trials": 2}, "3 trials already"),
        ("tune", {"trials": "many"}, "must be a number"),
        ("tune", {"games": 80}, "--games does not extend a tune"),
        ("run", {"trials": 9}, "--trials does not extend a run"),
    ):
        with pytest.raises(simulate.InputError, match=message):
            simulate.resume(folder, **options)
