"""What numba does differently from Python is found by trying both."""

import json
import warnings

import pytest

import simulate
from simulate.engine import strategy_comparison
from tests.conftest import HEADER_LINES

pytestmark = pytest.mark.slow

DIFFERENT = {
    "bool arrays": """
        fruit = np.array([pompom.best_fruit(view.hand, s) > 0 for s in range(4)])
        veg = np.array([pompom.best_veg(view.hand, s) > 0 for s in range(4)])
        if view.phase == pompom.TURN and (~(fruit * veg)).sum() == 4:
            return pompom.DRAW
    """,
    "unbound": """
        if view.turn > 3:
            limit = 1
        if limit > 5:
            return pompom.DRAW
    """,
    "logarithm": """
        if math.log(view.markets_held) > 5:
            return pompom.DRAW
    """,
    "memory": """
        memory.total = ~view.rules.refresh
    """,
}


def mine(write, body):
    source = '@strategy(pompom, memory={"total": 0})\ndef mine(view, params, rng, memory):'
    write(f"import math\n{source}{body.rstrip()}\n        return greedy(view, rng)\n")
    return "my.py::mine"


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_a_warning_in_a_run_and_fails_a_check(write, name):
    strategy = mine(write, DIFFERENT[name])
    with pytest.warns(UserWarning, match="does not play as its Python does"):
        result = simulate.run("pompom", strategy, "greedy", games=20, seed=1)
    (warning,) = result["warnings"]
    assert (result["games"], warning["kind"]) == (20, "differs from Python")
    for part in ("Compiled, it answers", "As Python, it ", "compiled=False", "row: "):
        assert part in warning["message"]
    if name == "unbound":
        assert f"(my.py, line {HEADER_LINES + 6})" in warning["message"]
    report = simulate.check("pompom", strategy, games=2, players=2, seed=1)
    assert [problem["kind"] for problem in report["problems"]] == ["differs from Python"]


def test_the_outcome_is_remembered(write, pomsim, monkeypatch):
    words = "run", "pompom", mine(write, DIFFERENT["unbound"]), "--games", 4, "--json"
    first = pomsim(*words, "--no-report")
    assert "As Python, it raised UnboundLocalError" in first.stderr
    monkeypatch.setattr(strategy_comparison, "_compare", None)
    with pytest.warns(UserWarning, match="Python"):
        again = simulate.run("pompom", words[2], games=4)
    assert again["warnings"] == json.loads(first.stdout)["warnings"]


def test_a_strategy_inside_another_is_compared_too(write):
    strategy = mine(write, DIFFERENT["logarithm"])
    with pytest.warns(UserWarning, match="^Warning: my.py::mine does not"):
        simulate.run("pompom", f"flatmc:simulations=1,rollout={strategy}", games=1, players=2)


def test_code_that_agrees_or_is_too_slow_as_python_gets_no_warning(write):
    slow = """
        if view.phase == pompom.OFFER:
            for step in range(10**8 * view.players):
                memory.total |= step & 1
                if memory.total and step > 10**7:
                    break
    """
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert simulate.run("pompom", mine(write, slow), games=1, seed=1)["warnings"] == []
