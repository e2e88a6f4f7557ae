"""Whatever stops a command, resuming it gives the results of an unbroken one."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

import simulate
from simulate.core.listener import Listener, listening
from simulate.engine import folder
from simulate.experiments.shared import command
from tests.conftest import COMMAND, without_timing

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unrecorded")]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
CALLS = {
    "run": lambda **o: simulate.run("pompeji", "greedy", "random", games=900, keep_games=True, **o),
    "precision": lambda **o: simulate.run("pompom", "greedy", "rusher", precision="2%", **o),
    "compare": lambda **o: simulate.compare("pompom", "greedy", "rusher", margin="3%", **o),
    "tournament": lambda **o: simulate.tournament(
        "pompom", "greedy", "rusher", "random", games=4000, **o
    ),
    "sweep": lambda **o: simulate.sweep(
        "pompom", "greedy", vary={"penalty": [0, 9]}, games=900, **o
    ),
    "tune": lambda **o: simulate.tune(
        "pompom", "patient", against="greedy", games=200, trials=14, **o
    ),
    "whatif": lambda **o: simulate.whatif("pompom", "insure", "greedy", games=900, **o),
}


class CtrlC(Listener):
    def __init__(self, after):
        self.left = after

    def progress(self, games, planned):
        self.left -= 1
        if self.left < 0:
            raise KeyboardInterrupt


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(command, "_MOST_GAMES_A_CHUNK", 100)
    monkeypatch.setattr("simulate.engine.session.SAVE_SECONDS", 0)


@pytest.mark.parametrize("command", CALLS)
def test_every_command_resumes_exactly(command, here, small_chunks):
    whole = CALLS[command](seed=1)
    with listening(CtrlC(0)), pytest.raises(simulate.Interrupted) as stop:
        CALLS[command](seed=1, out="run")
    assert (stop.value.result["games"], stop.value.result["partial"]) == (0, True)
    stops = 0
    while simulate.load("run")["partial"]:
        stops += 1
        try:
            with listening(CtrlC(2 + stops)):
                simulate.resume("run")
        except simulate.Interrupted:
            pass
    assert stops > 1
    assert without_timing(simulate.load("run").summary) == without_timing(whole.summary)


@pytest.mark.parametrize("full_at", range(2, 9))
def test_a_full_disk_loses_nothing(here, small_chunks, monkeypatch, full_at):
    room = iter(range(full_at))

    def sync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        with pytest.raises(simulate.PomsimError, match=r"(?s)No space.*pomsim resume run"):
            CALLS["run"](seed=1, out="run")
    assert simulate.resume("run").kept_games().equals(CALLS["run"](seed=1).kept_games())


def test_it_warns_before_the_rows_fill_the_disk(here, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.warns(UserWarning, match="--keep-games needs about"):
        simulate.run("pompom", "greedy", games=60_000, keep_games=True, out="run")


def start(*words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell that runs the tests in the background leaves SIGINT ignored in its children.
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    return subprocess.Popen([*COMMAND, *map(str, words)], preexec_fn=restore, **pipes)


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@posix_only
def test_kill_9_loses_and_doubles_no_row(here):
    process = start(
        "run",
        "pompom",
        "greedy",
        "random",
        "--games",
        "1e9",
        "--seed",
        1,
        "--keep-games",
        "--threads",
        1,
        "--out",
        "run",
    )
    saved = folder.Folder("run")
    try:
        # Rows beyond the last save are the ones that a careless resume would double.
        wait_for(
            lambda: (
                saved.has_progress
                and len(saved.row_files(10**12)) > len(saved.row_files(saved.read_progress().deals))
            )
        )
    finally:
        process.kill()
        process.communicate()
    games = 2 * saved.read_progress().deals + 1000
    resumed = simulate.resume("run", games=games)
    whole = simulate.run("pompom", "greedy", "random", games=games, seed=1, keep_games=True)
    assert without_timing(resumed.summary) == without_timing(whole.summary)
    assert resumed.kept_games().equals(whole.kept_games())
    assert saved.row_files(10**12) == saved.row_files(resumed["deals"])


@posix_only
@pytest.mark.parametrize("compiled", [True, False])
def test_an_endless_strategy_is_named_and_ctrl_c_still_works(write, compiled):
    write(f"""
        @strategy(pompom, compiled={compiled})
        def endless(view, params, rng):
            while view.turn == 30 and view.row & 1:
                pass
            return greedy(view, rng)
    """)
    process = start(
        "run", "pompom", "greedy", "my.py::endless", "--seed", 1, "--json", "--out", "run"
    )
    try:
        warning = next(line for line in process.stderr if "has not answered" in line)
        process.send_signal(signal.SIGINT)
        output, messages = process.communicate(timeout=60)
    finally:
        process.kill()
    assert warning.startswith("my.py::endless has not answered")
    assert process.returncode == 130
    assert json.loads(output)["partial"]
    assert "pomsim resume run" in messages
