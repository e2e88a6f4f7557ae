"""House rules: head starts in any game on points, and variants of any game."""

import warnings
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import simulate
from simulate import Rng, pompeji, pompom
from simulate.learning.files import About, PlayerFile
from simulate.loading.catalog import find_game
from simulate.loading.sources import Sources
from tests.conftest import ROOT
from tests.games.suite import match_of, traces, view_bytes

HOUSE = str(ROOT / "examples" / "house_rules.py")
HEADER = "from simulate.kit import *\n"
EVERY_RULE = {"starting_cards": "0/1/2/4", "calamities": 1, "insurance_price": 2}
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unrecorded")]


def kept(game, strategy, **rules):
    games = simulate.run(
        game, strategy, games=400, seed=1, rules=rules, keep_games=True
    ).kept_games()
    return (
        games.pivot(index="game", columns="seat", values=name) for name in ("score", "win_share")
    )


@pytest.mark.parametrize("game", ["pompom", "pompeji"])
def test_start_points_are_added_and_a_half_wins_ties(game):
    scores, _ = kept(game, "greedy")
    ahead, shares = kept(game, "greedy", start_points="0/1/2.5/-1")
    assert (ahead - scores == [0, 1, 2, -1]).all().all()
    is_level = ahead[2] == ahead.max(axis=1)
    assert (ahead[is_level].eq(ahead[is_level][2], axis=0).sum(axis=1) > 1).any()
    assert (shares[2] == is_level).all()


def test_a_head_start_lowers_a_score_where_the_lowest_wins_and_moves_up_a_racer():
    scores, ahead = (next(kept("hearts", "random", start_points=p)) for p in (0, [3, 0, 0, 0]))
    assert (ahead - scores == [-3, 0, 0, 0]).all().all()
    first = simulate.trace("pig", "hold_at", rules={"start_points": "0/30"}).states[0]
    assert list(first.banked) == [0, 30]


@pytest.mark.parametrize(
    ("game", "points", "message"),
    [
        ("pompom", "0/1/2", "has 3 values, but there are 4 players"),
        ("pompom", "0/1/2/0.3", "whole points and halves"),
        ("pompom", "0/1/x/2", "must be a number"),
        ("kuhn_poker", "0/1", "not won on points"),
        ("four_in_a_row", "0/1", "not won on points"),
    ],
)
def test_start_points_that_make_no_sense(game, points, message):
    with pytest.raises(simulate.InputError, match=message):
        simulate.run(game, "random", rules={"start_points": points})


def test_the_example_is_short_and_at_its_defaults_is_the_base_game():
    source = (ROOT / "examples" / "house_rules.py").read_text()
    assert len(source.splitlines()) < 80
    assert "._" not in source
    house, base = (
        simulate.run(g, "patient", "greedy", games=300, seed=1) for g in (HOUSE, "pompom")
    )
    assert (house["digest"], house["statistics"]) == (base["digest"], base["statistics"])
    assert (house["family"], house["warnings"]) == ("pompom", [])


def test_each_house_rule_does_what_it_says():
    match = match_of(HOUSE, ["patient"], **EVERY_RULE, last_insures_first=True)
    offers, left_out = 0, Counter()
    for game in traces(match, 24):
        first, last = game.states[0], game.states[-1]
        assert (
            [pompom.count(hand) for hand in first.hands]
            == [0, 1, 2, 4]
            == list(first.hand_size)[:4]
        )
        assert pompom.count(first.compost & pompom.CALAMITIES) == pompom.count(first.compost) == 3
        left_out.update(pompom.each(first.compost))
        for before, state in zip(game.states, game.states[1:], strict=False):
            if state.phase == pompom.OFFER != before.phase:
                points = [
                    pompom.standing(state, s) - 2 * state.insurance_taken[s] for s in range(4)
                ]
                assert points[state.seat] == min(points)
                offers += 1
        usual = [match.setup.game.base.rules.score(last, seat) for seat in range(4)]
        assert game.scores == [usual[seat] - 2 * last.insurance_taken[seat] for seat in range(4)]
    assert offers > 24
    assert len(left_out) == 4


@pytest.mark.parametrize("players", [2, 6])
def test_worlds_of_a_variant_keep_the_cards_and_its_rules(players):
    rules = EVERY_RULE | {"starting_cards": 4, "calamities": 0, "row_size": 6, "cut_jitter": 5}
    match = match_of(HOUSE, ["random"], players, **rules)
    for step, state in enumerate([s for game in traces(match, 4) for s in game.states[:-1:3]]):
        world = pompom.sample_world(state, Rng(step))
        assert view_bytes(match.setup.game, world) == view_bytes(match.setup.game, state)
        pile = list(world.pile)[: world.pile_size]
        sets = [*world.hands, *world.sold, world.row, world.compost]
        cards = [card for cards in sets for card in pompom.each(cards)]
        assert sorted(cards + [card for card in pile if card >= 0]) == list(range(52))
        assert pile.count(-1) == list(state.pile)[: state.pile_size].count(-1)


def test_search_plays_by_the_house_rules():
    def taken(price):
        rules = {"insurance_price": price, "penalty": 0}
        searcher = "flatmc:rollout=random,simulations=60"
        result = simulate.run(HOUSE, searcher, players=2, games=30, seed=1, rules=rules)
        return result["statistics"]["insurance"][0]["taken"]["mean"]

    assert taken(20) < taken(0) / 2


def test_a_variant_of_pompeji_may_forbid_and_keep_fields_of_its_own(write):
    variant = """
        from simulate import pompeji

        class House(State):
            mercy = option(True, "an Omen must pass")
            spared = per_seat(int)

        game = Variant("merciful", pompeji, House)

        @game.legal
        def legal(view, allow):
            game.base.legal(view, allow)
            if view.mercy and view.phase == pompeji.OMEN:
                for square in pompeji.each(pompeji.choices(view)):
                    allow.forbid(pompeji.omen(square))

        @game.apply
        def apply(state, action, chance):
            state.spared[state.seat] += state.phase == pompeji.OMEN and action == pompeji.PASS
            game.base.apply(state, action, chance)
    """
    game = write(variant, "merciful.py", HEADER)
    with pytest.warns(UserWarning, match="choose what this variant forbids"):
        result = simulate.run(game, "greedy", games=50, seed=1)
    assert result["statistics"]["pieces"][0]["omen"]["mean"] == 0
    assert [warning["kind"] for warning in result["warnings"]] == ["forbidden choice"]
    last = simulate.trace(game, "random", seed=1)
    assert sum(last.states[-1].spared) == last.states[-1].omens_drawn > 0
    assert isinstance(last.states[0], pompeji.View)
    assert "spared: " in last.as_text()
    usual = simulate.run(game, "greedy", games=50, seed=1, rules={"mercy": False})
    assert usual["digest"] == simulate.run("pompeji", "greedy", games=50, seed=1)["digest"]


def test_a_variant_of_a_classic_may_add_actions_and_be_varied_again(write):
    bold = """
        from simulate.games.classics import pig

        class More(pig.Do):
            concede = action()

        game = Variant("bold", pig, actions=More)

        @game.legal
        def legal(view, allow):
            game.base.legal(view, allow)
            allow(More.concede)

        @game.apply
        def apply(state, action, chance):
            if action == More.concede:
                state.banked[state.seat], state.at_risk, state.over = -1, 0, True
            else:
                game.base.apply(state, action, chance)
    """
    doubled = """
        import bold

        game = Variant("doubled", bold.game)

        @game.score
        def score(state, seat):
            return 2 * game.base.score(state, seat)
    """
    write(bold, "bold.py", HEADER)
    result = simulate.run(
        write(doubled, "doubled.py", HEADER), "hold_at", "random", games=200, seed=1
    )
    scores = result.strategy_scores.groupby("strategy")["score"].min()
    assert (scores["random"], result["strategies"][0]["win_share"]["mean"]) == (-2, 1)
    assert result["warnings"] == []


CLIMB = """
    from simulate import scorer

    class Climb(State):
        height = per_seat(0, 9)

    class Do(Actions):
        up = action(steps=range(1, 5))

    class Sees(Features):
        steps = feature()

    game = Game("climb", Climb, Do, players=1, scores=(0, 9), compiled=False)

    @game.legal
    def legal(view, allow):
        allow.all(Do.up)

    @game.apply
    def apply(state, action):
        state.height[0], state.over = Do.up.steps(action), True

    @game.score
    def score(state, seat):
        return state.height[seat]

    @game.action_features(Sees)
    def describe(view, see):
        for steps in range(1, 5):
            see(Do.up(steps), Sees.steps, steps)

    @scorer(game)
    def eager(view, action, params, rng):
        return Do.up.steps(action)
"""
CAREFUL = """
    import climb

    game = Variant("careful", climb.game)

    @game.legal
    def legal(view, allow):
        game.base.legal(view, allow)
        allow.forbid(climb.Do.up(4))
"""


@pytest.mark.parametrize("player", ["eager", "keen.npz", "keen.npz:simulations=30"])
def test_a_scorer_or_a_learned_player_takes_its_best_legal_move(player, write, here):
    base, variant = write(CLIMB, "climb.py", HEADER), write(CAREFUL, "careful.py", HEADER)
    about = replace(About.of(find_game(base, Sources())), temperature=0.0)
    # With no negative weight, the action with the largest inputs is the favourite.
    weights = np.full(about.shape.size, 0.01, np.float32)
    (here / "keen.npz").write_bytes(bytes(PlayerFile(about, weights)))
    with warnings.catch_warnings(action="ignore"):  # it has been trained for no table
        results = [simulate.run(game, player, games=10, seed=1) for game in (base, variant)]
    assert [result["strategies"][0]["score"]["mean"] for result in results] == [4, 3]
    assert "forbidden choice" not in [warning["kind"] for warning in results[1]["warnings"]]
