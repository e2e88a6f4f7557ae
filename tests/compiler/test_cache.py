import hashlib
import json
import os
import pickle
import shutil
import subprocess
from contextlib import suppress

import pytest
from llvmlite import ir
from numba.core import callconv

import simulate
from simulate.compiler import cache, convention
from tests.conftest import COMMAND

pytestmark = pytest.mark.slow

FIRST_OR_LAST = """
import helper

@strategy(pompom)
def mine(view, params, rng):
    return pompom.nth_legal(view, helper.pick(pompom.count_legal(view)))
"""
RUN = "run", "pompom", "my.py::mine", "--games", "50", "--seed", "1", "--no-report", "--json"


@pytest.fixture
def own_cache(here, write):
    """A cache that already holds the game, so that only the user's strategy is to compile."""
    simulate.run("pompom", "random", games=1)
    (here / "cache").mkdir()
    for entry in cache.folder().glob("[!.]*"):
        with suppress(FileNotFoundError):  # another worker may prune an old entry meanwhile
            shutil.copy2(entry, here / "cache")
    write(f"# {here}\n{FIRST_OR_LAST}")
    write("def pick(count):\n    return 0\n", "helper.py", header="")
    return {"POMSIM_CACHE": str(here / "cache")}


def outcome(done):
    return json.loads(done.stdout)["digest"], "Compiling" in done.stderr


def test_an_edit_is_compiled_and_nothing_else_is(pomsim, write, own_cache, here):
    first, compiled = outcome(pomsim(*RUN, env=own_cache))
    assert compiled
    assert outcome(pomsim(*RUN, env=own_cache)) == (first, False)
    # A value that the helper reads from a data file is compiled in too.
    source = (
        "LAST = int(open('last.txt').read())\ndef pick(count):\n    return LAST * (count - 1)\n"
    )
    write(source, "helper.py", header="")
    (here / "last.txt").write_text("1")
    assert outcome(pomsim(*RUN, env=own_cache))[0] != first
    (here / "last.txt").write_text("0")
    assert outcome(pomsim(*RUN, env=own_cache)) == (first, True)


def test_two_first_runs_at_once_and_a_damaged_entry(pomsim, own_cache, here):
    before = set((here / "cache").iterdir())
    both = [
        subprocess.Popen([*COMMAND, *RUN], env=os.environ | own_cache, stdout=subprocess.PIPE)
        for _ in range(2)
    ]
    (digest,) = {json.loads(process.communicate()[0])["digest"] for process in both}
    assert outcome(pomsim(*RUN, env=own_cache)) == (digest, False)
    (entry,) = set((here / "cache").glob("*.kernel")) - before
    entry.write_bytes(entry.read_bytes()[:-100] + bytes(100))
    assert outcome(pomsim(*RUN, env=own_cache)) == (digest, True)
    assert outcome(pomsim(*RUN, env=own_cache)) == (digest, False)


def test_the_least_recently_used_entries_go(here, monkeypatch):
    monkeypatch.setenv("POMSIM_CACHE", str(here))
    monkeypatch.setitem(cache.MAX_ENTRIES, cache.KERNEL, 3)
    for age, key in enumerate("abc"):
        cache.write(key, key.encode())
        os.utime(here / f"{key}.kernel", (age, age))
    cache.read("a")
    cache.write("d", b"d")
    cache.prune()
    assert [cache.read(key) for key in "abcd"] == [b"a", None, b"c", b"d"]


def test_a_cache_that_cannot_be_written_is_no_error(here, monkeypatch):
    (here / "file").touch()
    monkeypatch.setenv("POMSIM_CACHE", str(here / "file" / "cache"))
    cache.write("a", b"a")
    assert cache.read("a") is None


def test_an_entry_that_cannot_be_restored_is_compiled_afresh(pomsim, own_cache, here):
    before = set((here / "cache").iterdir())
    digest, _ = outcome(pomsim(*RUN, env=own_cache))
    (entry,) = set((here / "cache").glob("*.kernel")) - before
    simulate.run("pompom", "my.py::mine", games=1)  # the entry names its module
    needed, parts = pickle.loads(entry.read_bytes()[32:])
    for content in (pickle.dumps((needed, parts[:-1])), pickle.dumps((["no_such_symbol"], parts))):
        entry.write_bytes(hashlib.sha256(content).digest() + content)
        assert outcome(pomsim(*RUN, env=own_cache)) == (digest, True)


def test_numbas_own_switches_change_no_result(pomsim, write, own_cache):
    expected, _ = outcome(pomsim(*RUN[:4], 3, *RUN[5:], env=own_cache))
    plain = pomsim(*RUN[:4], 3, *RUN[5:], env=own_cache | {"NUMBA_DISABLE_JIT": "1"})
    assert outcome(plain) == (expected, False)
    assert "NUMBA_DISABLE_JIT" in plain.stderr
    source = "import numpy\nTABLE = numpy.zeros(2, int)\ndef pick(n):\n    return TABLE[n]\n"
    write(source, "helper.py", header="")
    failed = pomsim(*RUN, env=own_cache | {"NUMBA_BOUNDSCHECK": "0"}, status=1)
    assert "raised IndexError" in failed.stderr


def test_another_calling_convention_is_a_message(monkeypatch):
    monkeypatch.setattr(callconv, "errcode_t", ir.IntType(64))
    with pytest.raises(simulate.PomsimError, match="calls compiled functions in a way"):
        convention.require_known_convention()
