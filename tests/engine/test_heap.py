"""A long run takes its memory from the system once, and not again for each chunk."""

import platform
import subprocess
import sys

import pytest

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
