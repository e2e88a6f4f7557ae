"""A real scheduler that gives a task up at its first dead worker, and a job with no games in it."""

import os
from contextlib import closing

import dask
import numpy as np
import pytest
from distributed import LocalCluster

from simulate import PomsimError
from simulate.engine import dispatch
from simulate.engine.cluster import ClusterPool
from simulate.engine.job import Chunk, Stage

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]


class Counting:
    """A chunk with a `detail` kills its worker, until that folder holds so many deaths."""

    chunk_limits = 1, 0.2

    def __init__(self, description=""):
        pass

    def stage(self, progress):
        return Stage(1)

    def chunk(self, start, stop, detail):
        if detail and (deaths := len(list(detail[0].iterdir()))) < detail[1]:
            (detail[0] / str(deaths)).touch()
            os._exit(1)
        return Chunk(start, stop, {"digest": np.array([start])})


@pytest.fixture(scope="module")
def fragile():
    local = {"dashboard_address": None, "host": "127.0.0.1", "threads_per_worker": 1}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        # Or the cluster would retire a worker that is down 15 seconds after an earlier death.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        LocalCluster(n_workers=1, **local) as cluster,
    ):
        yield cluster


@pytest.fixture
def pool(fragile, monkeypatch):
    monkeypatch.setattr(dispatch, "_DEATHS_TO_BLAME", 2)
    with closing(ClusterPool(fragile, Counting(), Counting, "")) as pool:
        yield pool


def test_chunks_that_dask_gave_up_are_played_again(pool, tmp_path):
    chunks = [pool.submit(n, n + 1, (tmp_path, 2) if n == 0 else None) for n in range(4)]
    assert [chunk.result(120).tallies["digest"][0] for chunk in chunks] == [0, 1, 2, 3]
    assert len(list(tmp_path.iterdir())) == 2


def test_only_the_chunk_that_kills_workers_is_named(pool, tmp_path):
    chunks = [pool.submit(n, n + 10, (tmp_path, 99) if n == 10 else None) for n in (0, 10, 20)]
    with pytest.raises(PomsimError, match="deals 10 to 19 killed 2 workers in a row"):
        chunks[1].result(120)
    assert [chunks[n].result(120).start for n in (0, 2)] == [0, 20]
