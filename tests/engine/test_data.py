"""The files that users' code reads as it loads are part of the run, as its source is."""

import json
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import simulate
from simulate.loading import store
from simulate.loading.sources import Sources
from tests.conftest import HEADER_LINES, ROOT

MINE = """
@strategy(pompom, compiled=False)
def mine(view, params, rng):
    return patient(view, rng, sell_at=int(LIMIT))
"""
pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("error::UserWarning"),
    pytest.mark.usefixtures("unrecorded"),
]


def digest(strategy, games=8, **options):
    return simulate.run("pompom", strategy, games=games, seed=1, **options)["digest"]


def plays_as(limit, folder="run"):
    """Whether a saved run goes on, and replays, as `patient` with that limit."""
    expected = f"patient:sell_at={limit}"
    replayed = simulate.replay(folder, 4)[0].actions
    return (
        simulate.resume(folder, games=16)["digest"] == digest(expected, 16)
        and replayed == simulate.trace("pompom", expected, seed=1, deal=4).actions
    )


def write_data(folder, limit):
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "w.npy", [limit])
    np.array([limit], float).tofile(folder / "w.bin")
    (folder / "w.txt").write_text(f"{limit}\n")


def forget(manifest="run/manifest.json"):
    """Leave only the keys that the first release wrote."""
    found = json.loads(Path(manifest).read_text())
    del found["checksum"]
    for path in found.pop("data"):
        del found["files"][path]
    for origin in found["objects"].values():
        del origin["line"]
    Path(manifest).write_text(json.dumps(found))


@pytest.mark.parametrize(
    "reading",
    [
        "open('data/w.txt').read()",
        "json.loads(Path('data', 'w.txt').resolve().read_text())",
        "np.load('data/w.npy')[0]",
        "np.load(HERE / '../data/w.npy', mmap_mode='r')[0]",
        "np.loadtxt(HERE.resolve().parent / 'data' / 'w.txt')",
        "np.fromfile('./data/w.bin')[0]",
        "pd.read_csv('data/w.txt', header=None).iloc[0, 0]",
        "[file.read_text() for file in Path('data').glob('*.txt')][0]",
    ],
)
def test_data_is_saved_and_a_correction_takes_effect(reading, write, here, monkeypatch):
    imports = "import json\nfrom pathlib import Path\nimport pandas as pd\n"
    write(f"{imports}HERE = Path(__file__).parent\nLIMIT = {reading}\n", "old/bots/helper.py")
    write("from helper import LIMIT\n" + MINE, "old/bots/my.py")
    monkeypatch.chdir(here / "old")
    write_data(Path("data"), 11)
    assert digest("bots/my.py::mine", out="../run") == digest("patient:sell_at=11")
    write_data(Path("data"), 3)
    assert digest("bots/my.py::mine") == digest("patient:sell_at=3")
    monkeypatch.chdir(here)
    shutil.rmtree("old")
    write_data(Path("data"), 5)
    assert len(list(Path("run/source").iterdir())) == 3
    assert plays_as(11)
    assert Path.cwd() == here


def test_a_file_that_appears_takes_effect(write, here):
    write("import os\nLIMIT = open('w.txt').read() if os.path.exists('w.txt') else 3\n" + MINE)
    write("try:\n LIMIT = open('w.txt').read()\nexcept OSError:\n LIMIT = 3\n" + MINE, "try.py")
    for limit in (3, 11):
        assert digest("my.py::mine") == digest("try.py::mine") == digest(f"patient:sell_at={limit}")
        write_data(here, 11)


def test_namesakes_in_two_folders_keep_their_own_data(write, here):
    for folder, limit in (("a", 3), ("b", 11)):
        write("LIMIT = np.load(__file__[:-5] + 'w.npy')[0]\n" + MINE, f"{folder}/my.py")
        write_data(here / folder, limit)
    expected = digest(["patient:sell_at=3", "patient:sell_at=11"])
    assert digest(["a/my.py::mine", "b/my.py::mine"], out="run") == expected
    shutil.rmtree("a")
    assert simulate.resume("run", games=16)["digest"] == digest(
        ["patient:sell_at=3", "patient:sell_at=11"], 16
    )


def test_code_that_is_named_with_a_tilde_finds_its_data(write, here, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(here / "home"))
    write("LIMIT = np.load(__file__[:-5] + 'w.npy')[0]\n" + MINE, "home/bots/my.py")
    write_data(here / "home/bots", 11)
    digest("~/bots/my.py::mine", out="run")
    shutil.rmtree("home")
    assert plays_as(11)


def test_a_full_path_must_still_lead_to_the_same_data(write, here):
    write(f"LIMIT = np.load({str(here / 'w.npy')!r})[0]\n" + MINE)
    write_data(here, 11)
    digest("my.py::mine", out="run")
    write_data(here, 3)
    digest("my.py::mine")
    with pytest.raises(simulate.InputError, match=r"w\.npy by its full path"):
        simulate.replay("run", 0)
    write_data(here, 11)
    assert plays_as(11)


@pytest.mark.parametrize("why", ["too large", "an earlier release"])
def test_data_that_was_not_saved_is_named_and_checked(write, here, monkeypatch, why):
    write("SMALL = open('w.txt').read()\nLIMIT = np.load('w.npy')[0]\n" + MINE)
    write_data(here, 11)
    if why == "too large":
        monkeypatch.setattr(store, "MAX_DATA_BYTES", 100)
        with pytest.warns(UserWarning, match=r"w\.npy.* limit of 100 bytes"):
            digest("my.py::mine", out="run")
    else:
        digest("my.py::mine", out="run")
        forget()
    with pytest.warns(UserWarning, match=r"no copy of w\.npy"):
        assert plays_as(11)
        write_data(here, 3)
        with pytest.raises(simulate.InputError, match=r"a change in .*w\.npy"):
            simulate.resume("run", games=20)


def test_a_file_that_is_read_during_play_cannot_change_unnoticed(write, here):
    write(MINE.replace("LIMIT", "np.loadtxt('w.txt')"))
    write_data(here, 11)
    digest("my.py::mine", games=2, out="run")
    write_data(here, 3)
    with pytest.warns(UserWarning, match="now go differently"):
        simulate.replay("run", 0)


def test_saved_code_with_data_still_finds_a_library_on_its_path(write, here, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    write("EXTRA = 1\n", "lib/elsewhere.py", header="")
    start = "import sys\nsys.path.append(__file__[:-5] + 'lib')\nfrom elsewhere import EXTRA\n"
    write(start + "LIMIT = np.load('w.npy')[0] + EXTRA\n" + MINE)
    write_data(here, 10)
    digest("my.py::mine", out="run")
    sys.path.pop()
    del sys.modules["elsewhere"]
    write_data(here, 3)
    digest("my.py::mine", games=1)
    sys.path.pop()
    del sys.modules["elsewhere"]
    assert plays_as(11)


def test_a_library_of_saved_code_is_run_in_the_real_folder(write, here, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    write("TEXT = open('unsaved.txt').read()\n", "near/nearby.py", header="")
    Path("unsaved.txt").write_text("real")
    source = b"import sys\nsys.path.append('near')\nimport nearby\nTEXT = open('w.txt').read()"
    module = Sources({"my.py": source, "w.txt": b"saved"}, data=["w.txt"]).load("my.py")
    del sys.modules["nearby"]
    assert (module.nearby.TEXT, module.TEXT) == ("real", "saved")


@pytest.fixture
def imported(write, here, monkeypatch):
    monkeypatch.syspath_prepend(here)
    write_data(here, 11)
    write("import numpy as np\nLIMIT = np.load('w.npy')[0]\n", "limits.py", header="")
    deeds = "print('hello')\nnp.random.seed(1)\n"
    write("from limits import LIMIT\n" + deeds + MINE, "bot.py")
    yield import_module("bot")
    del sys.modules["bot"], sys.modules["limits"]


def test_an_imported_object_brings_its_data_and_repeats_no_deed(imported, here, capsys):
    capsys.readouterr()
    first_draw = np.random.random()
    digest(imported.mine, out="run")
    assert np.random.random() != first_draw
    write_data(here, 3)
    with pytest.warns(UserWarning, match=r"w\.npy has changed since mine was imported"):
        digest(imported.mine, out="later")
    assert plays_as(11) and plays_as(11, "later")
    assert capsys.readouterr().out == ""


def test_an_object_that_its_file_does_not_give_is_named(imported):
    imported.LIMIT = 3
    with pytest.warns(UserWarning, match=r"LIMIT in bot\.py differs"):
        digest(imported.mine, out="run")
    with pytest.raises(simulate.InputError, match="cannot be played again"):
        simulate.replay("run", 0)


def run_script(write, above, start):
    """What it warns of. It adds to a log at its top level, or where it starts its run."""
    start += "simulate.run(pompom, mine, games=8, seed=1, out='run')\n"
    write("import simulate\nLIMIT = 11\n" + above + MINE + start)
    done = subprocess.run([sys.executable, "my.py"], capture_output=True, text=True, check=True)
    assert simulate.load("run")["digest"] == digest("patient:sell_at=11")
    return done.stderr


GUARD, LOG = "if __name__ == '__main__':\n    ", "open('log', 'a').write('x'); "


def test_a_script_with_a_guard_is_not_started_again(write):
    assert run_script(write, "", GUARD + LOG) == ""
    assert plays_as(11)
    assert Path("log").read_text() == "x"


@pytest.mark.parametrize(
    ("above", "start", "cause"),
    [
        (LOG, "", "my.py has no guard"),
        (LOG, GUARD, f"my.py, line {HEADER_LINES + 3}: Loading the file again would repeat"),
        ("simulate.run(pompom, greedy, games=1)", GUARD + LOG, "would repeat this (pomsim.run)"),
    ],
    ids=["none", "a change above it", "a run above it"],
)
def test_a_script_is_asked_for_a_guard(write, above, start, cause):
    assert cause in run_script(write, above, start)
    with pytest.raises(simulate.InputError, match='under `if __name__ == "__main__":`') as refusal:
        simulate.replay("run", 0)
    assert cause in str(refusal.value)
    assert Path("log").read_text() == "x"


@pytest.mark.parametrize(("folder", "limit"), [("first", 11), ("derived", 7)])
def test_a_stored_script_without_a_guard_is_not_started_again(here, folder, limit):
    """An earlier release wrote these folders. Never regenerate them."""
    shutil.copytree(ROOT / "tests/fixtures/unguarded-script" / folder, "run")
    shutil.copytree("run", "first")  # which the script begins by removing
    assert plays_as(limit)
    forget("first/manifest.json")
    manifest = json.loads(Path("first/manifest.json").read_text())
    Path("first/manifest.json").write_text(json.dumps(manifest | {"directory": str(here)}))
    Path("w.txt").write_text("5")
    with pytest.warns(UserWarning, match=r"no copy of w\.txt"):
        assert plays_as(limit, "first")
    assert sorted(path.name for path in here.iterdir()) == ["first", "run", "w.txt"]


def test_of_a_stored_scripts_failures_the_one_that_matters_is_blamed(write):
    write("raise SystemExit\nW = np.load('w.npy')\nLIMIT = W[0]\n1 / 0\n" + MINE)
    sources = Sources()
    sources.expect_object({"file": "my.py", "name": "mine"})
    with pytest.raises(simulate.InputError, match=f"line {HEADER_LINES + 2}: FileNotFoundError"):
        sources.load("my.py")


def test_a_file_may_start_a_run_of_its_own_strategy(write):
    write("import simulate\nLIMIT = 11\n" + MINE + "simulate.run(pompom, 'my.py::mine', games=1)")
    assert digest("my.py::mine") == digest("patient:sell_at=11")


@pytest.mark.parametrize("order", [("game.py", "my.py"), ("my.py", "game.py")])
def test_a_file_is_one_module_and_is_loaded_again_only_when_it_must(write, here, order):
    write_data(here, 11)
    write("LIMIT = open('w.txt').read()\n", "game.py", header="")
    write("import game\n", header="")
    write("from . import game\n", "other.py", header="")

    def load():
        sources = Sources()
        modules = {path: sources.load(path) for path in order}
        game = modules["game.py"]
        assert modules["my.py"].game is game is sources.load(str(here / "other.py")).game
        assert sources.saved_data == ["w.txt"]
        return game

    first = load()
    write("import game  # edited\n", header="")
    assert load() is first
    alone = Sources()
    assert alone.load("game.py") is first
    assert set(alone.files) == {"game.py", "w.txt"}
    write_data(here, 3)
    corrected = load()
    assert (first.LIMIT, corrected.LIMIT) == ("11\n", "3\n")
    elsewhere = Sources(alone.files, "/another/machine", alone.data).load("game.py")
    assert (elsewhere.__name__, elsewhere.LIMIT) == (first.__name__, first.LIMIT)


@pytest.mark.parametrize(
    ("statement", "value"),
    [
        ("import json, tools.numbers", "tools.numbers.LIMIT"),
        ("import tools.numbers as numbers", "numbers.LIMIT"),
        ("from tools import numbers", "numbers.LIMIT"),
        ("from .tools.numbers import LIMIT as limit", "limit"),
        ("from . import limits", "limits.LIMIT"),
    ],
)
def test_an_import_in_a_function_finds_the_saved_module_beside_it(statement, value):
    files = {}
    for limit in (3, 11):
        files[f"{limit}/my.py"] = f"def get():\n    {statement}\n    return {value}\n".encode()
        files[f"{limit}/tools/numbers.py"] = b"from ..limits import *\n"
        files[f"{limit}/limits.py"] = f"LIMIT = {limit}\n".encode()
    sources = Sources(files)
    modules = [sources.load(f"{limit}/my.py") for limit in (3, 11)]
    assert [module.get() for module in modules] == [3, 11]
    assert not {"tools", "limits"} & sys.modules.keys()


def test_two_live_runs_of_one_source_each_import_their_own_data():
    def loaded(limit):
        files = {
            "a.py": b"import helper\ndef read():\n    from helper import LIMIT\n    return LIMIT\n",
            "helper.py": b"LIMIT = int(open('w.txt').read())\n",
            "w.txt": str(limit).encode(),
        }
        return Sources(files, data=["w.txt"]).load("a.py")

    first, second = loaded(3), loaded(9)
    assert [first.read(), second.read(), first.read()] == [3, 9, 3]


def test_an_object_may_import_inside_its_function(imported, write):
    write(MINE.replace("    return", "    from limits import LIMIT\n    return"), "late.py")
    digest(import_module("late").mine, out="run")
    del sys.modules["late"]
    assert plays_as(11)


def test_an_error_in_saved_code_names_the_users_file_and_line(write):
    files = {"bots/my.py": b"open('w.txt')\nopen('lost.txt')\n", "w.txt": b""}
    with pytest.raises(simulate.InputError, match=r"(?s)^bots/my.py, line 2: File.*no copy"):
        Sources(files, data=["w.txt"]).load("bots/my.py")


@pytest.mark.parametrize(
    ("typed", "folder"),
    [(r".\my.py", ""), (r"sub\my.py", "sub/"), (r"D:\bots\my.py", "D:/bots/")],
)
def test_a_run_from_windows_goes_on_anywhere(write, here, typed, folder):
    write("from helper import LIMIT\n" + MINE)
    write("LIMIT = open('data/w.txt').read()\n", "helper.py", header="")
    write_data(here / "data", 11)
    digest("my.py::mine", out="run")
    manifest = json.loads(Path("run/manifest.json").read_text())
    del manifest["checksum"]
    manifest["directory"] = r"C:\Users\me"
    manifest["arguments"]["strategies"] = [f"{typed}::mine"]
    for name in ("my.py", "helper.py"):
        manifest["files"][folder + name] = manifest["files"].pop(name)
        Path(name).unlink()
    Path("run/manifest.json").write_text(json.dumps(manifest))
    assert plays_as(11)


def test_code_from_windows_finds_its_data_by_backslashes():
    files = {"my.py": rb"TEXT = open(r'data\w.txt').read()", "data/w.txt": b"11"}
    assert Sources(files, r"C:\Users\me", ["data/w.txt"]).load(r".\my.py").TEXT == "11"
