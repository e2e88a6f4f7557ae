import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import cli
import simulate
from reports.terminal.process import run_command
from tests.conftest import COMMAND


def test_a_run_prints_its_summary_and_writes_a_folder(pomsim, command, here):
    done = pomsim("run", "pompom", "greedy", "patient", "rusher", "random", "--games", "2k")
    (folder,) = (here / "runs").iterdir()
    assert {"manifest.json", "summary.json", "report.html"} <= {f.name for f in folder.iterdir()}
    assert str(simulate.load(folder)["seed"]) in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    page = (folder / "report.html").read_text("utf-8")
    (folder / "report.html").unlink()
    command("report", folder)
    assert (folder / "report.html").read_text("utf-8") == page


def test_json_has_the_promised_keys_and_no_strategys_prints(pomsim, command, write):
    write("""
        @strategy(pompom, compiled=False)
        def loud(view, params, rng):
            print("thinking")
            return greedy(view, rng)
    """)
    done = pomsim(
        "run",
        "pompom",
        "my.py::loud",
        "random",
        "--games",
        3,
        "--json",
        "--no-report",
        "--out",
        "r",
    )
    summary = json.loads(done.stdout)
    promised = "game players rules seed games deals decisions strategies seats digest timing"
    assert set(promised.split()) <= summary.keys()
    assert "thinking" in done.stderr
    games = [
        json.loads(line) for line in command("replay", "r", "0-2", 3, "--json").stdout.splitlines()
    ]
    assert sum(len(game["steps"]) for game in games) == summary["decisions"]
    assert list(games[0]) == [
        "game",
        "index",
        "rules",
        "seats",
        "deal",
        "steps",
        "scores",
        "win_shares",
    ]
    assert "The game ends" in command("replay", "r", 1).stdout
    assert command("replay", "r", 1, "--html").stdout.strip().endswith("replay-1.html")


def test_pdb_stops_in_a_plain_python_strategy(pomsim, write):
    write("""
        @strategy(pompom, compiled=False)
        def mine(view, params, rng):
            if view.turn == 3:
                breakpoint()
            return greedy(view, rng)
    """)
    done = pomsim(
        "trace", "pompom", "my.py::mine", "--seed", 1, input="p view.turn * 1111\n" + "c\n" * 9
    )
    assert "3333" in done.stdout


@pytest.mark.parametrize("game", ["pompom", "pompeji"])
def test_the_starter_works_and_is_never_overwritten(command, here, brief_check, game):
    command("new", game, "my.py")
    checked = command("check", game, "my.py::mine", "--games", 20, "--json")
    assert json.loads(checked.stdout)["passed"]
    (here / "my.py").write_text("mine")
    assert "already exists" in command("new", game, "my.py", status=2).stderr
    assert (here / "my.py").read_text() == "mine"


def test_list_shows_options_strategies_and_parameters(command):
    shown = command("list").stdout
    assert all(
        word in shown for word in ("cut_jitter", "one_bend", "saboteur", "sell_at=8", "omen")
    )


@pytest.mark.parametrize(
    "words",
    [
        "run pompom gredy",
        "run pompom greedy --games 0",
        "run pompom greedy --rule penalty",
        "run pompom greedy --gmes 5",
        "run pompom",
        "sweep pompom greedy",
        "replay nowhere 1",
        "export pompom board.json",
        "run pompom \x1b[2Jgreedy.py::x",
    ],
)
def test_bad_input_takes_two_lines_at_most_and_writes_nothing(command, here, words):
    done = command(*words.split(), status=2)
    assert done.stderr.startswith("Error: ")
    assert len(done.stderr.splitlines()) <= 2
    assert "\x1b" not in done.stderr
    assert not done.stdout
    assert not list(here.iterdir())


def run_into(output):
    command = [*COMMAND, "run", "pompom", "greedy", "--games", "9", "--out", "run"]
    done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, timeout=300)
    assert Path("run/report.html").exists() and "Report: " in done.stderr
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr
    return done


def test_a_reader_that_leaves_early_costs_no_report(here):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert run_into(pipe).returncode == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_an_error_that_costs_no_report(here):
    with Path("/dev/full").open("w") as full:
        done = run_into(full)
    assert done.returncode == 1
    assert done.stderr.endswith("Cannot write to standard output: No space left on device.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot catch SIGTERM")
def test_sigterm_saves_the_work_like_ctrl_c(pomsim, write):
    write(f"""
        import os
        games = []

        @strategy(pompom, compiled=False)
        def mine(view, params, rng):
            if view.turn == 1:
                games.append(0)
                if len(games) == 200:
                    os.kill(os.getpid(), {int(signal.SIGTERM)})
            return pompom.nth_legal(view, 0)
    """)
    done = pomsim("run", "pompom", "my.py::mine", "--games", "1e9", "--out", "a b", status=130)
    assert done.stdout.startswith("Partial result") and 'pomsim resume "a b"' in done.stderr
    assert simulate.load("a b")["games"] > 0


@pytest.mark.parametrize(("words", "passed"), [([], None), (["--trials", "80"], "80")])
def test_resume_passes_trials_on_only_when_given(monkeypatch, words, passed):
    given = {}

    def resume(folder, **options):
        given.update(options)
        raise simulate.InputError("enough")

    monkeypatch.setattr(simulate, "resume", resume)
    monkeypatch.setattr(sys, "argv", ["pomsim", "resume", "run", *words])
    assert run_command(cli.app) == 2
    assert given["trials"] == passed


def test_version_and_completion(pomsim):
    assert pomsim("--version").stdout.startswith("pomsim 0.")
    asking = {"_POMSIM_COMPLETE": "complete_bash", "COMP_WORDS": "pomsim tou", "COMP_CWORD": "1"}
    assert pomsim(env=asking).stdout.split() == ["tournament"]


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"numba", "numpy", "pandas"}),
        (
            ["run", "pompeji", "greedy", "--games", "9", "--no-report"],
            {"pandas", "matplotlib", "pyarrow", "simulate.compiler.linking"},
        ),
    ],
)
def test_heavy_libraries_load_only_when_needed(command, words, unwanted):
    command(*words)  # so that there is nothing left to compile
    code = (
        "import sys, cli; from reports.terminal.process import run_command; "
        f"sys.argv[1:] = {words}; run_command(cli.app); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "cli" in done.stdout.split()
    assert not unwanted & set(done.stdout.splitlines()[-1].split())


def test_help_has_every_command_in_one_group(command):
    from cli import app

    listed = re.findall(r"^  (\w+)  ", command("--help").stdout, re.MULTILINE)
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)
