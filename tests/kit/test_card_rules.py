"""A card's numbers are rules, with no option written."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import simulate
from simulate import InputError, Rng, kit
from simulate.core.header import bare_copy
from simulate.engine.loop import SEAT_SCORE
from simulate.learning.inputs import inputs_of
from simulate.loading.catalog import find_game
from tests.games.suite import match_of, traces

pytestmark = pytest.mark.usefixtures("unrecorded")
FILE = """\
Name,Cost,Copies,Luck,Rare,Type,Mixed,Size
Old Mill,3,2,0.5,x,Land,1,1
Inn,5,1,0,,Action,X,1
"""
GAME = """
from simulate.kit import *
from simulate import strategy
CARDS = Cards.from_csv("cards.csv")
# ABOVE
class Table(State):
    deck = hidden(zone(CARDS, full=True))
    hand = private(zone(CARDS))
    said: int

class Do(Actions):
    say = action(number=range(20))

game = Game("prices", Table, Do, players=1, compiled=COMPILED)

def price(card):
    return CARDS.cost[card] + int(100 * CARDS.luck[card]) + 1000 * CARDS.rare[card]  # PRICE

@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)

@game.legal
def legal(view, allow):
    allow.all(Do.say)

@game.apply
def apply(state, action):
    state.said, state.over = Do.say.number(action), True
    state.deck.move_all(state.hand[0])

@game.score
def score(state):
    return sum([price(card) for card in state.hand[0]])

@game.metric
def cheapest(state):
    return min(CARDS.cost)

@game.metric
def said(state):
    return state.said

@strategy(game)
def quote(view, params, rng):
    return Do.say(CARDS.cost[CARDS.old_mill])

@strategy(game, compiled=False)
def plain_quote(view, params, rng):
    return Do.say(CARDS.cost[CARDS.old_mill])
"""
USUAL = 2 * 1053 + 5


def game_with(write, compiled=False, above="", price=""):
    write(FILE, "cards.csv", "")
    text = GAME.replace("COMPILED", str(compiled)).replace("# ABOVE", above)
    return write(text.replace("# PRICE", price), "prices.py", "")


def outcome(game, strategy="quote", **rules):
    """The score, the lowest cost, and what the strategy took the mill's to be."""
    result = simulate.run(game, strategy, games=4, seed=1, rules=rules)
    assert not result["warnings"]
    metrics = {row["metric"]: row["value"]["mean"] for row in result["metrics"]}
    return result["seats"][0]["score"]["mean"], metrics["cheapest"], metrics["said"]


@pytest.mark.parametrize("compiled", [True, False])
def test_rules_metrics_and_strategies_follow_a_change_with_no_compiling(
    write, monkeypatch, compiled
):
    game = game_with(write, compiled)
    assert outcome(game) == outcome(game, "plain_quote") == (USUAL, 3, 3)
    monkeypatch.setattr("simulate.compiler.kernel._compile", None)
    monkeypatch.setattr("simulate.compiler.kernel._restore", None)
    for strategy in "quote", "plain_quote":
        assert outcome(game, strategy, **{"old_mill.cost": 7}) == (USUAL + 8, 5, 7)
    assert outcome(game, **{"inn.luck": 0.25, "old_mill.rare": "no"}) == (USUAL + 25 - 2000, 3, 3)
    assert outcome(game, **{"old_mill.copies": 1}) == (USUAL - 1053, 3, 3)
    assert outcome(game) == (USUAL, 3, 3)


def test_threads_play_with_different_numbers_at_once(write):
    game = game_with(write, compiled=True)
    matches = [match_of(game, ["quote"], **{"inn.cost": cost}) for cost in (5, 6, 9)]
    matches[0].compile()
    with ThreadPoolExecutor(3) as pool:
        played = pool.map(lambda match: match.play(0, 60_000).planes, 3 * matches)
    assert [{*planes[SEAT_SCORE].ravel()} for planes in played] == 3 * [
        {USUAL + more} for more in (0, 1, 4)
    ]


def test_a_position_carries_its_own_numbers(write):
    setup = match_of(game_with(write), ["quote"], **{"inn.cost": 6, "old_mill.cost": 13}).setup
    game, (cards,) = setup.game, setup.game.cards.sets
    state = bare_copy(setup.start)
    game.rules.deal(state, Rng(1))
    game.rules.apply(state, 0)
    assert game.rules.score(state, 0) == USUAL + 1 + 20
    assert game.rules.score(pickle.loads(pickle.dumps(state)), 0) == USUAL + 1 + 20
    assert list(cards.cost) == [3, 5]


@pytest.mark.parametrize(
    "name", ["Old Mill.Cost", "old-mill.cost", " OLDMILL . cost", "CARDS.old_mill.cost"]
)
def test_names_work_as_people_type_them(write, name):
    result = simulate.run(game_with(write), "random", games=1, rules={name: "4"})
    assert result["rules"] == {"old_mill.cost": 4}
    assert [card["cost"] for card in result["layout"]["cards"][0]] == [4, 5]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("old_mil.cost=4", "no card 'old_mil', in old_mil.cost. Did you mean 'old_mill.cost'?"),
        ("inn.cots=4", "Inn has no 'cots'. Did you mean 'cost'?"),
        ("cost.inn=4", "The card comes first: inn.cost"),
        ("inn_cost=4", "Did you mean 'inn.cost'?"),
        ("Inn=4", "Did you mean 'inn.cost'?"),
        ("inn.type=Land", "The type of Inn is a word"),
        ("inn.mixed=2", "cards.csv, line 3: mixed holds numbers, but this is 'X'"),
        ("inn.cost=2.5", "inn.cost must be a whole number"),
        ("inn.copies=-1", "inn.copies must be from 0 to 2,000"),
        ("inn.copies=2000", "That makes 2,002 cards"),
    ],
)
def test_a_mistake_is_named(write, command, rule, message):
    assert message in command("run", game_with(write), "random", "--rule", rule, status=2).stderr


@pytest.mark.parametrize("game", ["pompom", "pompeji", "pig"])
@pytest.mark.parametrize("way", [("run", "--rule", "a.cost=2"), ("sweep", "--vary", "a.cost=1,2")])
def test_a_game_without_such_numbers_says_so(command, game, way):
    said = command(way[0], game, "random", *way[1:], status=2).stderr
    assert "has no cards with numbers that a rule can change" in said


def test_a_name_in_two_sets_needs_its_set(write):
    game = game_with(write, above='SHOP = Cards([{"name": "inn", "cost": 1}])')
    with pytest.raises(InputError, match=r"could be CARDS\.inn\.cost or SHOP\.inn\.cost"):
        outcome(game, **{"inn.cost": 4})
    assert outcome(game, **{"cards.inn.cost": 4})[0] == USUAL - 1


def test_a_sweep_over_copies_gets_the_room_and_search_knows_them(write, command):
    game = game_with(write)
    vary = {"Inn.copies": "0,30", "inn.cost": "1..2"}
    rows = simulate.sweep(game, "quote", vary=vary, games=2, seed=1)["seats"]
    assert [(*row["values"].values(), row["score"]["mean"] - 2106) for row in rows] == [
        (0, 1, 0), (0, 2, 0), (30, 1, 30), (30, 2, 60),
    ]  # fmt: skip
    for copies in 0, 30:
        state = next(traces(match_of(game, ["quote"], **{"inn.copies": copies}), 1)).states[0]
        assert sorted(kit.sample_world(state, Rng(1)).deck) == [0, 0, *[1] * copies]
        position = simulate.Position(game, rules={"inn.copies": copies}, said=0)
        assert position.play("say 0").scores == [2106 + 5 * copies]
    assert simulate.check(game, games=5, seed=1, rules={"inn.copies": 9})["problems"] == []


def test_a_variant_follows_the_numbers_and_the_copies_of_its_base(write):
    game_with(write)
    variant = """
        import prices
        from simulate.kit import Variant
        game = Variant("doubled", prices.game)

        @game.score
        def score(state, seat):
            return 2 * game.base.score(state, seat)
    """
    rules = {"inn.copies": 3, "inn.cost": 6}
    assert outcome(write(variant, "doubled.py", ""), **rules) == (2 * (2106 + 18), 3, 3)


def test_a_saved_run_resumes_and_replays_under_its_numbers(write, here):
    game, rules = game_with(write), {"Inn.cost": 9, "inn.copies": 4}
    simulate.run(game, "quote", games=4, seed=1, rules=rules, out="saved")
    whole = simulate.run(game, "quote", games=8, seed=1, rules=rules)
    (here / "cards.csv").unlink()
    resumed = simulate.resume("saved", games=8)
    assert resumed["seats"] == whole["seats"]
    assert simulate.replay("saved", 5)[0].scores == [2106 + 36]


@pytest.mark.parametrize(
    ("above", "price"),
    [
        ("DEAREST = max(CARDS.cost)", "+ DEAREST"),
        ("import numpy\nCOSTS = numpy.array(CARDS.cost)\nTWICE = 2 * COSTS", "+ TWICE[card]"),
        ("def costs():\n    return tuple(CARDS.cost)\nCOSTS = costs()", "+ COSTS[card]"),
    ],
)
def test_what_was_worked_out_at_import_is_refused_with_its_line(write, above, price):
    game = game_with(write, above=above, price=price)
    with pytest.raises(
        InputError, match=r"(?s)inn.cost cannot be.*prices.py, line \d: .*CARDS.cost"
    ):
        outcome(game, **{"inn.cost": 4})
    assert outcome(game, **{"inn.luck": 1})[0] == outcome(game)[0] + 100


def test_only_what_may_be_kept_is_refused(write):
    above = "assert sum(CARDS.cost) == 8\nCOST = CARDS.cost\nMILL = CARDS.cost[CARDS.old_mill]"
    game = game_with(write, above=above, price="+ COST[card] + MILL")
    usual = find_game(game).cards.sets[0].cost[1]  # as a script may read it
    assert outcome(game, **{"inn.cost": usual + 1})[0] == outcome(game)[0] + 2
    with pytest.raises(InputError, match="MILL = "):
        outcome(game, **{"old_mill.cost": 4})


def test_a_cache_or_a_strategy_that_keeps_a_number_is_refused(write):
    above = "import functools\n@functools.cache\ndef luck(card):\n    return CARDS.luck[card]"
    game = game_with(write, above=above, price="+ int(luck(card))")
    with pytest.raises(InputError, match="luck reads it, and its cache"):
        outcome(game, **{"inn.luck": 2})
    bot = """
        from prices import *
        MOST = max(CARDS.cost)

        @strategy(game)
        def dearest(view, params, rng):
            return Do.say(MOST)
    """
    with pytest.raises(InputError, match=r"bot\.py, line 2: MOST"):
        outcome(game, write(bot, "bot.py", "") + "::dearest", **{"inn.cost": 4})
    assert outcome(game, **{"inn.cost": 4})[0] == USUAL - 1


def test_a_number_that_nothing_reads_is_warned_of(write):
    with pytest.warns(UserWarning, match="inn.size changes nothing"):
        result = simulate.run(game_with(write), "random", games=1, rules={"inn.size": 2})
    assert [warning["kind"] for warning in result["warnings"]] == ["unread number"]


def test_an_environment_and_a_solved_position_follow_a_change(write):
    game, rules = game_with(write), {"inn.cost": 9, "inn.copies": 2}
    env = simulate.env(game, games=2, seed=1, rules=rules)
    env.reset()
    assert list(env.step([0, 0]).scores[:, 0]) == [2106 + 18] * 2
    open_game = GAME.replace("hidden(zone(CARDS, full=True))", "zone(CARDS)").replace(
        "private(zone(CARDS))", "per_seat(zone(CARDS))"
    )
    open_game = open_game.replace("Do.say.number(action), True", "price(1) * (action == 0), True")
    open_game = open_game.replace("sum([price(card) for card in state.hand[0]])", "state.said")
    game = write(open_game.replace("COMPILED", "False"), "open.py", "")
    advice = simulate.advise(game, {"said": 0}, rules={"inn.cost": 9}, seed=1)
    assert advice["certainty"]["level"] == "proven"
    assert advice["actions"][0]["score"]["mean"] == 9


def test_a_learned_player_keeps_its_inputs_with_more_copies(write):
    game = game_with(write)
    usual = match_of(game, ["random"]).setup.game
    roomier = match_of(game, ["random"], **{"inn.copies": 40}).setup.game
    assert roomier is not usual
    assert {*inputs_of(usual).position} < {*inputs_of(roomier).position}
    assert inputs_of(usual).traits == inputs_of(roomier).traits


def test_a_view_with_more_copies_can_be_pickled(write):
    position = simulate.Position(game_with(write), rules={"inn.copies": 9}, seed=1)
    assert pickle.loads(pickle.dumps(position.view)) == position.view
