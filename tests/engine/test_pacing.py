"""Chunk sizes, for a job whose chunks say how long they took instead of taking that long."""

from concurrent.futures import Future

import numpy as np
import pytest

from simulate.engine.job import Chunk, Progress, Stage
from simulate.engine.pacing import Pace
from simulate.engine.session import Session
from tests.conftest import without_timing
from tests.engine.test_interruption import CALLS

TARGET = 0.2


class Pretended:
    """A job and its pool. `cost` gives a chunk's seconds from its deals and the time so far."""

    chunk_limits = 10_000, TARGET

    def __init__(self, deals, cost, workers=2, stage_deals=None):
        self.deals, self.cost, self.workers = deals, cost, workers
        self.stage_deals = stage_deals or deals
        self.clock, self.sizes = 0.0, []
        session = Session(self, self, Progress())
        while stage := self.stage(session.progress):
            session.play(stage)
        assert session.progress.tallies["digest"][0] == sum(range(deals))

    def stage(self, progress):
        return Stage(progress.deals + self.stage_deals) if progress.deals < self.deals else None

    def submit(self, start, stop, detail):
        seconds = self.cost(stop - start, self.clock)
        self.clock += seconds
        self.sizes.append(stop - start)
        future = Future()
        tallies = {"digest": np.array([sum(range(start, stop))])}
        future.set_result(Chunk(start, stop, tallies, seconds=seconds))
        return future


@pytest.mark.parametrize("workers", [1, 2, 8])
@pytest.mark.parametrize("fixed", [0.11, 0.19, 0.3, 2])
def test_a_fixed_cost_that_fills_the_target_makes_chunks_grow(fixed, workers):
    job = Pretended(2000, lambda deals, _: fixed + deals * 1e-4, workers)
    assert len(job.sizes) < 20 * workers


def test_chunks_recover_when_the_machine_becomes_busy():
    job = Pretended(100_000, lambda deals, clock: (0.01 if clock < 5 else 0.5) + deals * 1e-3)
    assert job.clock < 1.6 * 100


@pytest.mark.parametrize("fixed", [0, 0.01, 0.1])
@pytest.mark.parametrize("each", [0.3, 5])
def test_slow_strategies_get_single_deals(fixed, each):
    job = Pretended(200, lambda deals, _: fixed + deals * each)
    assert max(job.sizes) == 1
    assert job.sizes.count(0) < 20


def test_one_unlucky_measurement_does_not_make_long_chunks():
    job = Pretended(2000, lambda deals, _: deals * 0.01 if deals else 30)
    assert max(job.sizes) * 0.01 <= 6 * TARGET


def test_chunks_shrink_when_play_slows_down():
    job = Pretended(20_000, lambda deals, clock: deals * (1e-4 if clock < 0.5 else 0.02))
    assert max(job.sizes) > 1000
    assert max(job.sizes[-100:]) == pytest.approx(TARGET / 0.02, abs=1)


def test_the_small_chunks_that_end_a_stage_do_not_slow_the_next():
    job = Pretended(40_000, lambda deals, _: 0.03 + deals * 1e-5, stage_deals=4000)
    assert job.sizes.count(2000) >= 9


@pytest.mark.parametrize("command", CALLS)
def test_empty_chunks_change_no_result(command, monkeypatch):
    usual = CALLS[command](seed=1)
    turns = iter(range(10**6))
    monkeypatch.setattr(Pace, "wants_empty_chunk", lambda _: next(turns) % 3 == 1)
    assert without_timing(CALLS[command](seed=1).summary) == without_timing(usual.summary)
