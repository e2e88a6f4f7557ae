"""A long run's own kernel plays the games of the shared one, and a short run never waits for it."""

import threading

import pytest

import simulate
from simulate.engine import tailoring
from simulate.engine.pacing import Pace
from tests.conftest import HEADER_LINES, ROOT, without_timing

pytestmark = pytest.mark.usefixtures("unfilmed")
SIZE = {"games": 600, "seed": 1, "threads": 2}
DELEGATING = """
@strategy(pompom, other=greedy, memory={"moves": 0})
def mine(view, params, rng, memory):
    memory.moves += 1
    if memory.moves % 3 == 0:
        return patient(view, rng, sell_at=5)
    return params.other(view, rng)
"""


@pytest.fixture
def loaded(monkeypatch):
    """Whether each call for a tailored kernel was allowed to compile. The cache is never used."""
    calls, load = [], tailoring.load_tailored

    def noted(*arguments):
        calls.append(arguments[-1])
        return load(*arguments) if arguments[-1] else None

    monkeypatch.setattr(tailoring, "load_tailored", noted)
    tailoring._tailor_of.cache_clear()
    yield calls
    tailoring._tailor_of.cache_clear()


@pytest.fixture
def make_long(monkeypatch):
    """From now on any run counts as long, once it has played its first chunk."""

    def make_long():
        monkeypatch.setattr(tailoring, "SECONDS_TO_COMPILE", 1e-9)
        monkeypatch.setattr(tailoring, "SECONDS_OF_TRIAL", 1e-9)
        monkeypatch.setattr(tailoring, "in_background", lambda work: work())
        tailoring._tailor_of.cache_clear()

    return make_long


CALLS = {
    "a mixed table": lambda: simulate.run("pompom", "greedy", "random", "random", **SIZE),
    "delegates": lambda: simulate.run("pompom", "my.py::mine:other=random", "greedy", **SIZE),
    "search": lambda: simulate.run(
        "pig", "ismcts:simulations=5,rollout=hold_at", "random", **SIZE | {"games": 20}
    ),
    "forks": lambda: simulate.whatif("pompeji", "place", "random", **SIZE | {"games": 20}),
    "a variant": lambda: simulate.run(ROOT / "examples/house_rules.py", "greedy", **SIZE),
}


@pytest.mark.parametrize("kind", CALLS)
def test_a_run_that_switches_gives_the_same_result(kind, write, loaded, make_long):
    write(DELEGATING)
    shared = CALLS[kind]()
    assert True not in loaded
    make_long()
    switched = CALLS[kind]()
    assert loaded.count(True) == 1
    assert without_timing(switched.summary) == without_timing(shared.summary)


def test_each_number_of_players_gets_its_own(loaded, make_long):
    def digests():
        return [simulate.run("pig", "hold_at", players=n, **SIZE)["digest"] for n in (2, 3)]

    shared = digests()
    make_long()
    assert digests() == shared
    assert loaded.count(True) == 2


def test_a_fault_reads_the_same(write, loaded, make_long):
    write("""
        @strategy(pompom)
        def bad(view, params, rng):
            if rng.below(20_000) == 0:
                return view.hand_size[view.turn + 6]
            return pompom.nth_legal(view, 0)
    """)

    def message():
        with pytest.raises(simulate.StrategyError, match=f"line {HEADER_LINES + 4}") as raised:
            simulate.run("pompom", "my.py::bad", games=100_000, seed=2, threads=1)
        return str(raised.value)

    shared = message()
    make_long()
    assert message() == shared
    assert True in loaded


def test_plain_python_keeps_the_shared_kernel(write, loaded, make_long):
    write(DELEGATING.replace("other=greedy", "other=greedy, compiled=False"))
    shared = simulate.run("pompom", "my.py::mine", "greedy", games=40, seed=1)
    make_long()
    long = simulate.run("pompom", "my.py::mine", "greedy", games=40, seed=1)
    assert long["digest"] == shared["digest"]
    assert True not in loaded


def test_a_kernel_that_was_compiled_before_is_taken_up_at_once(monkeypatch):
    found, load = [], tailoring.load_tailored
    with monkeypatch.context() as patch:
        patch.setattr(tailoring, "SECONDS_TO_COMPILE", 0)
        patch.setattr(tailoring, "SECONDS_OF_TRIAL", 0)
        patch.setattr(tailoring, "in_background", lambda work: work())
        simulate.run("pig", "hold_at", **SIZE)
    tailoring._tailor_of.cache_clear()
    monkeypatch.setattr(tailoring, "load_tailored", lambda *a: found.append((a[-1], load(*a))))
    simulate.run("pig", "hold_at", games=1)
    ((may_compile, kernel),) = found
    assert kernel
    assert not may_compile


def test_play_goes_on_while_it_compiles(monkeypatch):
    """The compiler is held up until the run is over."""
    is_over, threads = threading.Event(), []

    def load(*arguments):
        if arguments[-1]:
            threads.append(threading.current_thread())
            is_over.wait(60)

    monkeypatch.setattr(tailoring, "SECONDS_TO_COMPILE", 0)
    monkeypatch.setattr(tailoring, "SECONDS_OF_TRIAL", 0)
    monkeypatch.setattr(tailoring, "load_tailored", load)
    tailoring._tailor_of.cache_clear()
    assert simulate.run("pig", "hold_at", games=600, threads=1)["games"] == 600
    assert [thread.is_alive() for thread in threads] == [True]
    is_over.set()
    tailoring._tailor_of.cache_clear()


def test_the_time_left_goes_by_the_best_speed_so_far():
    pace = Pace(10_000, 0.2)
    pace.learn(1, 0.5)  # mostly a chunk's fixed cost
    assert pace.seconds_for(1000) == 0
    pace.learn(100, 1.0)
    assert pace.seconds_for(1000) == pytest.approx(10)
