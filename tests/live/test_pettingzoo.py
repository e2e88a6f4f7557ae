"""PettingZoo's own tests, on every built-in game."""

import copy
import pickle
import sys
import warnings
from importlib.util import find_spec

import numpy as np
import pytest

import simulate
from simulate import Rng, kit
from simulate.engine.position_codec import PositionCodec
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
def test_the_api_seed_and_render_tests_pass(game):
    from pettingzoo.test import api_test, render_test, seed_test

    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        # Its own games with a mask, whose spaces are a Dict too, are excused from these by name.
        warnings.filterwarnings("ignore", "Observation is not a NumPy|Observation space for each")
        api_test(simulate.pettingzoo_env(game, seed=1), num_cycles=1000)
        seed_test(lambda: simulate.pettingzoo_env(game))
        render_test(lambda render_mode: simulate.pettingzoo_env(game, render_mode=render_mode))


@installed
def test_the_end_brings_rewards_and_says_whether_it_was_cut_off():
    assert played_out(simulate.pettingzoo_env(relay, None, "rising")) == {
        "player_0": [-3, True, False, {"score": -3}]
    }
    assert played_out(simulate.pettingzoo_env(relay, rules={"twist": "endless"})) == {
        "player_0": [1, False, True, {"score": 1}],
        "player_1": [-1, False, True, {"score": -1}],
    }


def shown_to(env, agent):
    seen = env.observe(agent)["observation"]
    return {name: value for name, value in zip(env.observation_names, seen, strict=True) if value}


def move(env):
    env.step(int(env.last()[0]["action_mask"].argmax()))


@installed
def test_an_agent_that_waits_sees_the_table_as_it_is_now_with_its_own_hand():
    env = simulate.pettingzoo_env("kuhn_poker", render_mode="ansi")
    env.reset(seed=1)
    state = simulate.trace("kuhn_poker", "random", seats="fixed", seed=1).states[0]
    hands = [{f"hand has {('jack', 'queen', 'king')[hand.top()]}"} for hand in state.hand]
    for actions, stakes in ([], [0, 0]), ([1], [1, 0]), ([1], [1, 1]):
        for action in actions:
            env.step(action)
        for seat, agent in enumerate(env.possible_agents):
            seen = shown_to(env, agent)
            assert {name for name in seen if " has " in name} == hands[seat]
            assert [seen.get(f"stake[+{s ^ seat}]=2", 0) for s in (0, 1)] == stakes
            is_to_move = agent == env.agent_selection and not env.terminations[agent]
            assert env.observe(agent)["action_mask"].tolist() == 2 * [is_to_move]


@installed
@pytest.mark.parametrize("game", ["pompom", "pompeji", "hearts", "goofspiel"])
def test_what_a_waiting_agent_sees_does_not_depend_on_what_it_cannot_know(game):
    env = simulate.pettingzoo_env(game)
    env.reset(seed=1)
    codec, inner = PositionCodec(env._game.setup), env._game
    for step in range(9):
        move(env)
        state = inner.state_of(0)
        watcher = (state.seat + 1) % state.players
        other = codec.world(codec.draft(state, watcher), Rng(step))
        assert bytes(other) != bytes(state)
        twin = copy.deepcopy(env)
        twin._game._waiting.states[0] = np.frombuffer(bytes(other), np.int64)
        assert shown_to(twin, f"player_{watcher}") == shown_to(env, f"player_{watcher}")
        assert env.last()[0]["observation"].tolist() == kit.observe(state).tolist()


@installed
def test_each_agent_sees_where_a_game_was_stopped():
    env = simulate.pettingzoo_env(relay, rules={"twist": "endless"}, render_mode="ansi")
    env.reset(seed=1)
    for _ in range(9):
        move(env)
    seen = [shown_to(env, agent) for agent in env.agents]
    assert [(each["total[+0]"], each["total[+1]"]) for each in seen] == [(5, 4), (4, 5)]
    assert "stopped at its limit" in env.render()


@installed
def test_features_that_need_a_decision_are_0_without_one(write):
    source = """
        from simulate.kit import Features, Variant, count_legal, feature
        from tests.live import relay

        class Sees(Features):
            narrowness = feature()

        game = Variant("seeing", relay)

        @game.features(Sees)
        def features(view, see):
            see(Sees.narrowness, 1 / count_legal(view))
    """
    env = simulate.pettingzoo_env(write(source, "seeing.py", ""))
    env.reset(seed=1)
    move(env)
    assert shown_to(env, "player_1")["feature narrowness"] == 0.5
    with pytest.warns(UserWarning, match=r"no decision \(seeing.py, line \d+\), and are 0"):
        seen = shown_to(env, "player_0")
    assert seen["total[+0]"] == 1 and "feature narrowness" not in seen


@installed
def test_it_renders_by_its_mode(capsys):
    text, printed, silent = (
        simulate.pettingzoo_env("kuhn_poker", render_mode=mode) for mode in ("ansi", "human", None)
    )
    for env in text, printed, silent:
        with pytest.raises(simulate.InputError, match=r"Call reset\(\)"):
            env.last()
        env.reset(seed=1)
    assert text.render().endswith("player_0 is to move")
    assert capsys.readouterr().out == text.render() + "\n"
    assert printed.render() is None and capsys.readouterr().out
    with pytest.warns(UserWarning, match="needs a mode"):
        assert silent.render() is None


@installed
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
def test_a_copy_goes_on_independently_from_the_same_position(duplicate):
    def rest_of(env):
        seen = []
        for agent in env.agent_iter():
            seen.append((agent, shown_to(env, agent), env.last()[1:], env.render()))
            env.step(None) if env.terminations[agent] else move(env)
        return seen

    options = {"rules": {"goal": 20}, "render_mode": "ansi"}
    env = simulate.pettingzoo_env("pig", None, "hold_at", None, **options)
    env.reset(seed=1)
    move(env)
    twin = duplicate(env)
    rest = rest_of(env)
    assert len(rest) > 3 and rest_of(twin) == rest
    assert twin.possible_agents == ["player_0", "player_2"]


def test_without_pettingzoo_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(simulate.InputError, match=r"pip install 'pomsim\[pettingzoo\]'"):
        simulate.pettingzoo_env("pig")
