import errno
import itertools
import json
import os
import shutil
from pathlib import Path

import pytest

import reports
import simulate
from simulate.core import files
from simulate.engine import folder
from simulate.loading.catalog import built_in
from strategies.pompom import greedy, rusher
from tests.conftest import without_timing

FIXTURES = Path(__file__).parents[1] / "fixtures"
MINE = """
from helper import LIMIT

@strategy(pompom)
def mine(view, params, rng):
    return patient(view, rng, sell_at=LIMIT)
"""


@pytest.fixture
def saved(write):
    write(MINE)
    write("LIMIT = 11\n", "helper.py", header="")
    return simulate.run(
        "pompom", "my.py::mine", "greedy", games=400, seed=1, keep_games=True, out="run"
    )


def edit_manifest(**changes):
    path = Path("run/manifest.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_folder_loads_as_it_was_saved(saved):
    loaded = simulate.load("run")
    assert loaded.summary == saved.summary
    assert loaded.films == saved.films
    assert list(loaded.strategies["name"]) == ["my.py::mine", "greedy"]
    assert len(loaded.kept_games()) == 800


def test_a_later_edit_changes_no_replay_and_no_extension(saved, write, here, monkeypatch):
    whole = simulate.run("pompom", "my.py::mine", "greedy", games=900, seed=1, keep_games=True)
    before = [game.as_json() for game in simulate.replay("run", "0-5")]
    write("LIMIT = 2\n", "helper.py", header="")
    (here / "my.py").unlink()
    (here / "run").rename(here / "moved")
    monkeypatch.chdir(here / "moved")
    assert [game.as_json() for game in simulate.replay(".", "0-5")] == before
    extended = simulate.resume(".", games=900)
    assert without_timing(extended.summary) == without_timing(whole.summary)
    assert extended.kept_games().equals(whole.kept_games())


def test_loading_and_reporting_run_none_of_the_folders_code(saved):
    for file in Path("run/source").iterdir():
        file.write_text("raise RuntimeError\n")
    assert "my.py::mine" in reports.page(simulate.load("run"))
    with pytest.raises(simulate.InputError, match=r"source.*has changed"):
        simulate.replay("run", 0)


@pytest.mark.parametrize(
    "call", [lambda: simulate.replay("run", 0), lambda: simulate.resume("run")]
)
def test_changed_rules_or_strategies_are_refused_but_harmless_edits_pass(saved, monkeypatch, call):
    @simulate.strategy(simulate.pompom)
    def rewritten(view, params, rng):
        return greedy(view, rng)

    monkeypatch.setitem(built_in(simulate.pompom.GAME), "greedy", rewritten)
    assert call()
    monkeypatch.setitem(built_in(simulate.pompom.GAME), "greedy", rusher)
    with pytest.raises(simulate.InputError, match="a change in the strategy greedy"):
        call()
    edit_manifest(rules_version=0)
    with pytest.raises(simulate.InputError, match="rules of Pom Pom have changed"):
        call()


def test_a_folder_that_holds_something_is_left_alone(here):
    (here / "run").mkdir()
    (here / "run" / "notes.txt").write_text("mine")
    for out in ("run", "run/notes.txt", "run/notes.txt/below"):
        with pytest.raises(simulate.InputError, match=out):
            simulate.run("pompom", "greedy", games=1, out=out)
    assert [file.read_text() for file in (here / "run").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    "edit", [{"seed": 2}, {"seats": "fixed"}, {"rules": {"penalty": 9}}, {"games": 800}]
)
def test_edited_arguments_are_refused(saved, edit):
    simulate.resume("run", games=500)
    arguments = json.loads(Path("run/manifest.json").read_text())["arguments"]
    edit_manifest(arguments=arguments | edit)
    for call in (lambda: simulate.resume("run", games=900), lambda: simulate.replay("run", 0)):
        with pytest.raises(simulate.InputError, match=r"manifest\.json has been edited"):
            call()
    assert simulate.load("run")["games"] == 500
    edit_manifest(arguments=arguments)
    assert simulate.resume("run", games=600)["games"] == 600


@pytest.mark.parametrize(
    ("fixture", "edit"),
    [("run-pompom", {"seed": 2}), ("tune", {"games": 1000}), ("sweep", {"games": 9000})],
)
def test_edited_arguments_are_refused_without_a_checksum(here, fixture, edit):
    shutil.copytree(FIXTURES / "format-1" / fixture, "run")
    edit_manifest(arguments=json.loads(Path("run/manifest.json").read_text())["arguments"] | edit)
    with pytest.raises(simulate.InputError, match=r"manifest\.json"):
        simulate.resume("run")


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP])
def test_a_disk_without_locks_or_syncing_still_takes_a_run(here, monkeypatch, number):
    def refuse(code):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", lambda *_: refuse(number))
    monkeypatch.setattr(os, "fsync", lambda _: refuse(errno.EINVAL))
    with pytest.warns(UserWarning, match="has no locks"):
        simulate.run("pompom", "greedy", games=10, out="run")
        assert simulate.resume("run", games=20)["games"] == 20
    assert not list(Path("run").glob(".*"))


def test_a_reader_that_blocks_a_rename_only_delays_it(here, monkeypatch):
    blocked, rename = itertools.cycle([True, True, False]), Path.replace

    def replace(source, target):
        if next(blocked):
            raise PermissionError(errno.EACCES, "Access is denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    result = simulate.run("pompom", "greedy", games=10, out="run")
    assert simulate.load("run").summary == result.summary
    blocked = itertools.repeat(True)
    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    with pytest.raises(simulate.PomsimError, match="Access is denied"):
        simulate.resume("run")
    assert simulate.load("run").summary == result.summary


def test_a_folder_with_an_unfinished_run_says_how_to_resume(saved):
    def advice(out):
        with pytest.raises(simulate.InputError) as refusal:
            simulate.run("pompom", "greedy", out=out)
        return str(refusal.value)

    assert "another --out" in advice("run")
    summary = Path("run/summary.json")
    earlier = summary.read_bytes()
    simulate.resume("run", games=500)
    summary.write_bytes(earlier)  # killed as it grew
    assert advice("run").endswith("pomsim resume run")
    summary.unlink()  # killed before its first summary
    assert advice("run").endswith("pomsim resume run")
    shutil.copytree(FIXTURES / "format-1" / "run-interrupted", "stopped")
    assert advice("stopped").endswith("pomsim resume stopped")


def test_two_processes_cannot_write_one_folder(saved, pomsim):
    with folder.Folder("run").locked():
        assert "Another process" in pomsim("resume", "run", status=2).stderr


@pytest.mark.parametrize("damage", [b"", b"[]", b"{}", b'{"format": 1}', b"\xff\x00 not it"])
@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("manifest.json", lambda: simulate.load("run")),
        ("summary.json", lambda: simulate.load("run")),
        ("tallies.npz", lambda: simulate.resume("run")),
        ("games/0000000000000.parquet", lambda: simulate.resume("run")),
        ("games/0000000000000.parquet", lambda: simulate.load("run").kept_games()),
    ],
)
def test_damage_is_blamed_on_its_file(saved, name, call, damage):
    Path("run", name).write_bytes(damage)
    with pytest.raises(simulate.InputError, match=f"{Path(name).name} is damaged"):
        call()


def test_missing_files_and_newer_formats_are_named(saved):
    Path("run/games/0000000000000.parquet").unlink()
    with pytest.raises(simulate.InputError, match=r"games has .* a file is missing"):
        simulate.resume("run")
    edit_manifest(format=folder.FORMAT + 1)
    with pytest.raises(simulate.InputError, match=r"manifest.json has format 2.*Upgrade"):
        simulate.load("run")
    with pytest.raises(simulate.InputError, match="not a run folder"):
        simulate.load("nowhere")


@pytest.mark.parametrize(
    ("index", "message"), [(400, "0 to 399"), ("5-2", "range"), ("x", "range")]
)
def test_a_bad_index_is_refused(saved, index, message):
    with pytest.raises(simulate.InputError, match=message):
        simulate.replay("run", index)


def test_a_run_cannot_shrink(saved):
    with pytest.raises(simulate.InputError, match="400 games already"):
        simulate.resume("run", games=10)


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("format-*/*")), ids=lambda path: path.name)
def test_every_released_folder_opens_whole(fixture, here):
    """These folders were written by the first version with their format. Never regenerate them."""
    shutil.copytree(fixture, here / "run")
    loaded = simulate.load("run")
    assert all(len(table.columns) or table.empty for table in loaded.tables.values())
    assert loaded["title"] in reports.page(loaded)
    if loaded["command"] == "run":
        kept = loaded.kept_games()
        assert simulate.replay("run", 2)[0].scores == list(kept[kept["game"] == 2]["score"])
        assert simulate.resume("run", games=500)["games"] == 500
    else:
        assert simulate.resume("run")["digest"] == loaded["digest"]
