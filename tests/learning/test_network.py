"""The inputs and the network as plain Python, against what they are meant to be."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import norm

import simulate
from simulate.core.arrays import aligned_zeros
from simulate.core.curves import falling_exp, normal_chance
from simulate.experiments.learn.actor_critic import Plan
from simulate.experiments.learn.workers import Model, Worker
from simulate.learning.encoding import KNOTS, knot_position
from simulate.learning.files import shape_of
from simulate.learning.gradients import add_gradient, whole_unit
from simulate.learning.inputs import inputs_of
from simulate.learning.network import Network, point_at
from simulate.learning.predictor import predictor_of
from simulate.learning.tape import NO_RUN, WIDE
from simulate.loading.catalog import find_game, set_up
from simulate.loading.sources import Sources
from tests.learning import games

GAME_FILE = games.__file__


def position(game, *actions, players=None, key=0, **rules):
    game = find_game(game)
    start = set_up(game, players or game.default_players, rules, Sources()).start
    state = start._with_memories(bytes(start), b"", writable=True)
    game.rules.deal(state, simulate.Rng(key))
    for action in actions:
        game.rules.apply(state, action)
    return game, state


def entries(tape, start, stop):
    return [(tape.entries[place].index, tape.entries[place].value) for place in range(start, stop)]


def traits_of(tape, option):
    found, run = [], option.last_run
    while run != NO_RUN:
        found += entries(tape, tape.runs[run].start, tape.runs[run].stop)
        run = tape.runs[run].earlier
    return found


def seen(game, state):
    """The position's inputs by name, and each legal action's."""
    inputs, predictor = inputs_of(game), predictor_of(game)
    weights = np.zeros(shape_of(inputs).size, np.float32)
    scratch = predictor.new_scratch(weights)
    decision, tape = predictor.rate_actions(scratch, state), predictor.tape_of(scratch)

    def named(found, names):
        total = Counter()
        for index, value in found:
            total[names[index]] += value
        return dict(total)

    options = [tape.options[place] for place in range(decision.option_count)]
    return named(entries(tape, decision.inputs, decision.first), inputs.position), {
        inputs.actions[option.number]: named(traits_of(tape, option), inputs.traits)
        for option in options
    }


def test_amounts_lie_between_marks_and_seats_count_from_the_one_that_decides():
    game, state = position("pig", players=3)
    state.seat, state.at_risk, state.banked[2], state.banked[0] = 2, 9, 35, -3
    found, _ = seen(game, state)
    assert {name: value for name, value in found.items() if "banked" in name or "risk" in name} == {
        "banked[+0]~32": 0.625,
        "banked[+0]~40": 0.375,
        "banked[+0]": 35,
        "banked[+1]~-3": 1,
        "banked[+1]": -3,
        "banked[+2]~0": 1,
        "at_risk~8": 0.5,
        "at_risk~10": 0.5,
        "at_risk": 9,
    }
    assert found["seat=2"] == found["players=3"] == 1


def test_a_count_gives_the_entries_that_its_place_among_the_knots_does():
    game, state = position("pig", goal=1000)
    for count in (*range(70), 255, 256, 257, 640, 999):
        state.at_risk, place = count, knot_position(count)
        below, found = int(place), seen(game, state)[0]
        parts = {KNOTS[below]: below + 1 - place, KNOTS[below + 1]: place - below}
        expected = {f"at_risk~{knot}": part for knot, part in parts.items() if part}
        assert {name: part for name, part in found.items() if "at_risk~" in name} == expected


def test_a_zone_gives_its_cards_and_an_action_its_cards_attributes():
    game, state = position("hearts")
    found, actions = seen(game, state)
    held = {name.removeprefix("hand has ") for name in found if name.startswith("hand has ")}
    assert held == set(game.look.notation.scene({}, state)["hand"][state.seat])
    action, traits = next(iter(actions.items()))
    kind, card = action.split()
    suit = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}[card[1]]
    assert {f"is {action}", f"a {kind}", f"{kind} card.suit={suit}"} <= traits.keys()


def test_a_seat_that_an_action_names_counts_from_the_one_that_decides():
    _, actions = seen(*position(games.gifts, 0, 0, 0))
    assert [n for traits in actions.values() for n in traits if "seat=" in n] == [
        f"give seat=+{steps}" for steps in (1, 2, 3, 0)
    ]


def test_a_grid_gives_its_lines_and_a_variant_its_own_features():
    found, actions = seen(*position(games.helped, 0, 5, 1))
    assert found["board[0][0] towards 0,1=+1,+1,EMPTY,EMPTY"] == 1
    assert found["board[0][0] towards 1,1=+1,+0,EMPTY,EMPTY"] == 1
    assert not any("EMPTY,EMPTY,EMPTY,EMPTY" in name for name in found)
    assert seen(*position(games.helped, 0, 5))[0]["feature in_top 0"] == 1
    offered = {a: {n for n in traits if n.startswith("feature")} for a, traits in actions.items()}
    assert offered["mark 2"] == {"feature top", "feature column 2"}
    assert offered["mark 7"] == {"feature column 3"}


@pytest.mark.parametrize("name", ["pompom", "pompeji", "hearts", "goofspiel", "kuhn_poker"])
def test_the_inputs_do_not_depend_on_what_is_hidden(name):
    (game, state), rng, differed = position(name), simulate.Rng(1), False
    for step in range(1000):
        if state.over:
            break
        if step % 13 < 2:
            world = simulate.kit.sample_world(state, rng)
            differed |= bytes(world) != bytes(state)
            assert seen(game, world) == seen(game, state)
        action = game.actions.nth_legal(state, rng.below(game.actions.count_legal(state)))
        assert action in game.actions.every
        game.rules.apply(state, action)
    assert differed


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [(1, "not a finite number"), (2, "7 is not one of the features"), (3, "is not legal here")],
)
def test_a_mistake_in_a_games_features_is_the_games_fault(mistake, cause, here):
    with pytest.raises(simulate.GameError, match=f"(?s){cause}.*games.py, line .*features for a"):
        simulate.learn(f"{GAME_FILE}::helped", games=4, rules={"mistake": mistake})


def test_features_that_do_not_compile_are_the_games_fault(write):
    source = """
        from simulate.games.classics import pig
        from simulate.kit import Features, Variant, feature

        game = Variant("wordy", pig)

        class Sees(Features):
            to_go = feature()

        @game.features(Sees)
        def position(view, see):
            see(Sees.to_go, view.gaol)
    """
    with pytest.raises(
        simulate.InputError, match=r"(?s)wordy\) does not compile: my.py, line 11.*game's"
    ):
        simulate.learn(write(source, header=""), games=4)


def test_our_own_exponential_is_close():
    powers = np.linspace(-20, 0, 200)
    assert np.allclose([falling_exp(power) for power in powers], np.exp(powers), rtol=1e-4)
    assert falling_exp(-math.inf) == falling_exp(math.nan) == 0


def test_our_own_normal_distribution_is_close():
    deviations = np.linspace(-8, 8, 200)
    assert np.allclose([normal_chance(d) for d in deviations], norm.cdf(deviations), atol=0.01)


def outputs(matrices, inputs, options):
    """The network of the module's own description, in double precision."""

    def summed(matrix, found):
        return sum(matrices[matrix][index] * value for index, value in found)

    context = np.append(np.maximum(summed("first", inputs), 0), 1) @ matrices["second"]
    summary = np.maximum(context, 0)
    logits = [
        np.maximum(context + summed("traits", traits), 0) @ matrices["scorer"][0]
        + summary @ matrices["direct"][number]
        for number, traits in options
    ]
    return np.concatenate([matrices["prospects"][[0, 1, 8, 9]] @ summary, logits])


def test_the_network_and_its_gradient_are_as_described():
    (game, state), chance = position(games.helped, 0, 5), np.random.default_rng(1)
    shape, predictor = shape_of(inputs_of(game)), predictor_of(game)
    model, network = Model.empty(shape), Network()
    model.weights[:] = chance.normal(0, 0.2, shape.size)
    scratch = predictor.new_scratch(model.weights)
    estimates = predictor.predict_outcome(scratch, state)
    wins, points = [*estimates.wins][:2], [*estimates.points][:2]
    decision, tape = predictor.rate_actions(scratch, state), predictor.tape_of(scratch)
    options = [tape.options[place] for place in range(decision.option_count)]
    given = (
        entries(tape, decision.inputs, decision.first),
        [(o.number, traits_of(tape, o)) for o in options],
    )
    expected = outputs(shape.matrices(model.weights.astype(float)), *given)
    assert np.allclose(
        [*wins, *points], [*1 / (1 + np.exp(-expected[:2])), *expected[2:4]], atol=1e-4
    )
    assert np.allclose([o.logit for o in options], expected[4:] - expected[4:].max(), atol=1e-4)

    gradient, gradients = aligned_zeros(shape.size, np.int32), chance.normal(size=len(expected))
    worker = Worker(game, Plan(), model, gradient, np.zeros(sum(shape.rows), np.float32))
    sums = worker.work.sums
    sums.unit = whole_unit(1)
    sums.second_back = back = np.ascontiguousarray(shape.matrices(model.weights)["second"][:WIDE].T)
    sums.wins[0], sums.wins[1], sums.points[0], sums.points[1] = gradients[:4]
    for option, of_logit in zip(options, gradients[4:], strict=True):
        option.logit = of_logit
    point_at(network, model.weights.ctypes.data, shape.starts)
    add_gradient(network, sums, tape, decision, 2)
    assert back.any()
    for matrix, found in shape.matrices(gradient / sums.unit).items():
        direction = np.zeros(shape.size)
        shape.matrices(direction)[matrix][:] = np.sign(found) + chance.normal(size=found.shape)
        ends = [
            outputs(shape.matrices(model.weights + e * direction), *given) for e in (1e-7, -1e-7)
        ]
        change = (ends[0] - ends[1]) @ gradients / 2e-7
        assert change == pytest.approx(gradient @ direction / sums.unit, rel=0.01), matrix


@pytest.mark.parametrize(("weight", "is_pulled_back"), [(0.01, False), (1.0, True)])
def test_only_units_that_have_grown_large_are_pulled_back(weight, is_pulled_back):
    game, state = position(games.helped, 0, 5)
    shape, predictor = shape_of(inputs_of(game)), predictor_of(game)
    model, network = Model.empty(shape), Network()
    model.weights[:] = weight
    scratch = predictor.new_scratch(model.weights)
    decision, tape = predictor.rate_actions(scratch, state), predictor.tape_of(scratch)
    gradient = aligned_zeros(shape.size, np.int32)
    worker = Worker(game, Plan(), model, gradient, np.zeros(sum(shape.rows), np.float32))
    sums, back = worker.work.sums, np.zeros((64, WIDE), np.float32)
    sums.unit, sums.second_back = whole_unit(1), back
    for place in range(decision.option_count):
        tape.options[place].logit = 0
    point_at(network, model.weights.ctypes.data, shape.starts)
    add_gradient(network, sums, tape, decision, 2)
    matrices = shape.matrices(gradient)
    assert matrices["first"].any() == matrices["second"].any() == is_pulled_back
    assert (gradient >= 0).all()
