"""A long run takes its memory from the system once, and plays apart from the compiler's heap."""

import platform
import subprocess
import sys
import threading

import pytest

import simulate
from simulate.engine.pools import compile_apart
from simulate.experiments.shared.command import Command

pytestmark = pytest.mark.slow

# In a process of its own, since any large array that another test has freed has the same effect.
# On a busy machine one run may still take many pages, but without reuse every run does.
FEWEST_PAGES_TAKEN_BY_A_RUN = """
import itertools
import resource
import simulate

def pages_so_far():
    simulate.run("pompom", "random", games=600_000, seed=1, threads=1)
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt

totals = [pages_so_far() for _ in range(6)]
print(min(after - before for before, after in itertools.pairwise(totals)))
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="It is how glibc's allocator works.")
def test_chunks_reuse_the_memory_of_earlier_ones(monkeypatch):
    monkeypatch.delenv("MALLOC_TRIM_THRESHOLD_", raising=False)  # a local Dask cluster sets it
    pages = subprocess.check_output([sys.executable, "-c", FEWEST_PAGES_TAKEN_BY_A_RUN])
    assert int(pages) < 4_000  # each of its ten chunks would take about 1,600


def test_the_thread_that_compiles_lives_on_so_that_no_player_inherits_its_heap(monkeypatch):
    threads, compile_ = [], Command.compile

    def noted(command):
        threads.append(threading.current_thread())
        compile_(command)

    monkeypatch.setattr(Command, "compile", noted)
    for _ in range(2):
        simulate.run("pig", "random", games=10, seed=1)
    first, second = threads
    assert first is second is not threading.current_thread() and first.is_alive()


FORKED = """
import os
from simulate.engine.pools import compile_apart

compile_apart(int)
if not os.fork():
    os._exit(compile_apart(lambda: 7))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It has no fork.")
def test_a_forked_process_compiles_on_a_thread_of_its_own():
    assert int(subprocess.check_output([sys.executable, "-c", FORKED], timeout=60)) == 7


def test_compiling_goes_on_after_a_failure():
    with pytest.raises(ZeroDivisionError):
        compile_apart(lambda: 1 / 0)
    assert compile_apart(lambda: 7) == 7
