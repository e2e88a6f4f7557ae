import gc
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.browsing import browser  # noqa: F401 - a fixture

ROOT = Path(__file__).parents[1]
# The tests' many small strategies would push a user's own kernels out of their cache.
os.environ.setdefault("POMSIM_CACHE", str(ROOT / ".pytest_cache" / "kernels"))
pytest.register_assert_rewrite("tests.games.suite")
gc.set_threshold(100_000)  # as the command does: compiling makes many objects and little garbage

COMMAND = [sys.executable, "-P", "-m", "cli"]
HEADER = """\
import numpy as np
from simulate import pompom, ranged, scorer, strategy
from strategies.pompom import greedy, patient
"""
HEADER_LINES = HEADER.count("\n")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share what they compile and play, so they go to one worker."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.module.__name__))


@pytest.fixture(scope="module", autouse=True)
def survivors_frozen():
    """Compiling leaves millions of objects, which each later collection would search again."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture
def unrecorded(monkeypatch):
    """Runs record no games for a viewer, which takes longer than a short run itself."""
    monkeypatch.setattr("simulate.experiments.run.Run.recordings", lambda run, tallies: None)


@pytest.fixture
def brief_check(monkeypatch):
    """Some of the looks that `check` takes go on until their effort is spent, so give them less."""
    for effort in ("strategy._COMPARING", "game._COMPARING", "game._SAMPLING"):
        monkeypatch.setattr(f"simulate.experiments.check.{effort}", 1)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(here):
    """Write a user's file, below the usual imports."""

    def write(source, name="my.py", header=HEADER):
        path = here / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(header + textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
        return name

    return write


@pytest.fixture
def pomsim(here):
    """Run the command in a new process."""

    def pomsim(*words, status=0, env=(), **options):
        done = subprocess.run(
            [*COMMAND, *map(str, words)],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | dict(env),
            timeout=300,
            **options,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return pomsim


@pytest.fixture
def command(here, monkeypatch, capsys):
    """As `pomsim`, but in this process, for where a new one would prove nothing more."""
    import cli
    from reports.terminal.process import run_command

    def command(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["pomsim", *map(str, words)])
        capsys.readouterr()
        found = run_command(cli.app)
        done = subprocess.CompletedProcess(words, found, *capsys.readouterr())
        assert found == status, done.stderr
        return done

    return command


def without_timing(summary):
    return {key: value for key, value in summary.items() if key != "timing"}


def covers(estimate, value):
    return estimate["low"] <= value <= estimate["high"]
