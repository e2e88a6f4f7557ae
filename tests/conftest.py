import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# The tests' many small strategies would push a user's own kernels out of their cache.
os.environ.setdefault("POMSIM_CACHE", str(ROOT / ".pytest_cache" / "kernels"))
pytest.register_assert_rewrite("tests.games.suite")

COMMAND = [sys.executable, "-P", "-m", "cli"]
HEADER = """\
import numpy as np
from simulate import pompom, ranged, scorer, strategy
from strategies.pompom import greedy, patient
"""
HEADER_LINES = HEADER.count("\n")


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


def without_timing(summary):
    return {key: value for key, value in summary.items() if key != "timing"}


def covers(estimate, value):
    return estimate["low"] <= value <= estimate["high"]
