"""A user's game is saved with its run, however it was given."""

import json
import shutil
import subprocess
import sys

import pytest

import simulate
from tests.engine.own_game import FILES, write_files


@pytest.mark.parametrize("game", ["my/mine.py", "my/house.py::triple"])
def test_a_run_outlives_its_files(here, game):
    write_files(here / "my")
    lineup = "my/bots.py::coy", "taker"
    whole = simulate.run(game, *lineup, games=40, seed=1)
    simulate.run(game, *lineup, games=20, seed=1, out="run")
    shown = simulate.replay("run", 3)[0].as_json()
    saved = json.loads((here / "run" / "manifest.json").read_text("utf-8"))["files"]
    assert {"my/cards.csv", "my/helper.py", "my/mine.py", "my/bots.py"} <= saved.keys()
    (here / "my" / "cards.csv").write_text(FILES["cards.csv"].replace("5", "9"))
    assert simulate.run(game, *lineup, games=40, seed=1)["digest"] != whole["digest"]
    assert simulate.replay("run", 3)[0].as_json() == shown
    shutil.rmtree(here / "my")
    assert simulate.resume("run", games=40)["digest"] == whole["digest"]


def test_a_scripts_game_is_saved(here):
    write_files(here)
    start = 'import simulate\nif __name__ == "__main__":\n'
    start += '    simulate.run(game, taker, "random", games=20, seed=1, out="run")\n'
    (here / "script.py").write_text(FILES["mine.py"] + start)
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    whole = simulate.run("mine.py", "taker", "random", games=40, seed=1)
    for name in (*FILES, "script.py"):
        (here / name).unlink()
    assert simulate.resume("run", games=40)["digest"] == whole["digest"]


def test_a_notebooks_game_plays_but_cannot_be_replayed(here):
    write_files(here)
    cell = {"__name__": "__main__"}
    exec(FILES["mine.py"].replace("from helper import bonus", "bonus = lambda seat: seat"), cell)
    expected = simulate.run("mine.py", "taker", "random", games=20, seed=1)["digest"]
    for taker, out in ((cell["taker"], None), ("taker", "run")):
        result = simulate.run(cell["game"], taker, "random", games=20, seed=1, out=out)
        assert result["digest"] == expected
    with pytest.raises(simulate.InputError, match="defined in a notebook"):
        simulate.replay("run", 0)


def test_an_installed_package_offers_a_game_and_strategies(here, pomsim):
    write_files(here / "site")
    info = here / "site" / "mine-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[pomsim.games]\nmine = mine\n[pomsim.strategies]\nmine = bots\n"
    )
    words = "run", "mine", "coy", "taker", "--games", 20, "--seed", 1, "--json", "--no-report"
    done = pomsim(*words, env={"PYTHONPATH": str(here / "site")})
    expected = simulate.run("site/mine.py", "site/bots.py::coy", "taker", games=20, seed=1)
    assert json.loads(done.stdout)["digest"] == expected["digest"]
