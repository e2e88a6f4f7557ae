"""PettingZoo's own tests, on every built-in game."""

import copy
import sys
import warnings
from importlib.util import find_spec

import pytest

import simulate
from simulate.loading.catalog import game_names
from tests.live import relay

pytestmark = pytest.mark.xdist_group("live")
installed = pytest.mark.skipif(not find_spec("pettingzoo"), reason="needs the extra pettingzoo")


def played_out(env):
    """The last reward, flags and info of each agent, if all take their lowest action."""
    env.reset(seed=1)
    endings = {}
    for agent in env.agent_iter():
        seen, *endings[agent] = env.last()
        env.step(int(seen["action_mask"].argmax()) if seen["action_mask"].any() else None)
    return endings


@pytest.mark.slow
@installed
@pytest.mark.parametrize("game", game_names())
def test_the_api_test_and_the_seed_test_pass(game):
    from pettingzoo.test import api_test, seed_test

    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        # Its own games with a mask, whose spaces are a Dict too, are excused from these by name.
        warnings.filterwarnings("ignore", "Observation is not a NumPy|Observation space for each")
        api_test(simulate.pettingzoo_env(game, seed=1), num_cycles=1000)
        seed_test(lambda: simulate.pettingzoo_env(game))


@installed
def test_the_end_brings_rewards_and_says_whether_it_was_cut_off():
    assert played_out(simulate.pettingzoo_env(relay, None, "rising")) == {
        "player_0": [-3, True, False, {"score": -3}]
    }
    assert played_out(simulate.pettingzoo_env(relay, rules={"twist": "endless"})) == {
        "player_0": [1, False, True, {"score": 1}],
        "player_1": [-1, False, True, {"score": -1}],
    }


@installed
def test_an_agent_that_waits_sees_nothing_of_the_one_that_decides():
    env = simulate.pettingzoo_env("kuhn_poker", render_mode="ansi")
    env.reset(seed=1)
    assert not any(part.any() for part in env.observe("player_1").values())
    own, opening = env.observe("player_0")["observation"], env.render()
    env.step(1)
    assert (env.observe("player_0")["observation"] == own).all()
    assert env.observe("player_0")["action_mask"].tolist() == [0, 0]
    assert env.observe("player_1")["action_mask"].tolist() == [1, 1]
    assert env.render() != opening


@installed
def test_a_copy_is_a_new_environment_with_the_same_arguments():
    env = simulate.pettingzoo_env("pig", None, "hold_at", None, rules={"goal": 20})
    assert played_out(copy.deepcopy(env)) == played_out(env)
    assert env.possible_agents == ["player_0", "player_2"]


def test_without_pettingzoo_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(simulate.InputError, match=r"pip install 'pomsim\[pettingzoo\]'"):
        simulate.pettingzoo_env("pig")
