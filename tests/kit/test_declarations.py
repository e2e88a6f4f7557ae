"""What an author declares, read in plain Python."""

import copy
import pickle
from pathlib import Path

import pytest

import simulate
from simulate import InputError, Rng, kit
from simulate.kit import Actions, Cards, Game, Names, State, action, hidden, number, option, zone
from tests.games.suite import match_of, traces, view_bytes
from tests.kit.games import partners

PARTNERS = partners.game


def test_cards_in_each_way_of_writing_them():
    counted = Cards({"Throne Room": 2, "moat": 1})
    assert (counted.throne_room, counted["MOAT"], list(counted.copies)) == (0, 1, [2, 1])
    assert list(Cards(range(3, 6)).value) == [3, 4, 5]
    assert list(Cards(["a", "b", "a"]).copies) == [2, 1]
    assert list(Cards([1, 1, 2], copies=2).copies) == [4, 2]
    rows = [{"name": "wood", "needs": "axe", "cost": 1.5}, {"name": "hut", "needs": "Wood"}]
    listed = Cards(rows)
    assert (list(listed.needs), list(listed.cost)) == ([listed.axe, listed.wood], [1.5, 0])
    suits = Names("red", "blue")
    combined = Cards(suit=suits, rank=range(1, 3), copies=2)
    assert (combined["blue-1"], combined.suit[2], combined.rank[2]) == (2, suits.blue, 1)
    assert list(Cards(suit=suits, rank=[1, 1, 1, 2], copies=2).copies) == [6, 2, 6, 2]


def test_actions_are_numbered_densely_and_give_back_their_arguments():
    class Do(Actions):
        pass_ = action()
        move = action(a=range(8), b=range(1, 9), c=Names("x", "y"), d=range(30))

    made = [
        (Do.move(a, b, c, d), (a, b, c, d))
        for a in range(8)
        for b in range(1, 9)
        for c in range(2)
        for d in range(30)
    ]
    assert [Do.pass_, *(number for number, _ in made)] == list(range(3841))
    for made_action, arguments in made[::37]:
        getters = Do.move.a, Do.move.b, Do.move.c, Do.move.d
        assert tuple(get(made_action) for get in getters) == arguments
    assert Do.pass_ not in Do.move
    with pytest.raises(ValueError, match="of another kind"):
        Do.move.a(Do.pass_)


class Nothing(State):
    pass


class Go(Actions):
    go = action()


def state_with(**fields):
    return type("Table", (State,), fields)


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: state_with(seat=0), "Every game has seat already"),
        (lambda: state_with(names=["a"]), "names is not a field"),
        (lambda: number(5, 1), "the lower first"),
        (lambda: option(3), "with its range"),
        (lambda: option(9, 1, 5), "outside its range"),
        (lambda: hidden(option(True)), "everybody knows the rules"),
        (lambda: zone(["a"]), "takes the game's Cards"),
        (lambda: Names("a", "A"), "twice"),
        (lambda: Cards({"a": 5000}), "1 to 2,000 cards"),
        (lambda: Cards(range(10**9)), "limit of 2,000 cards"),
        (lambda: Cards(rank=range(10**9), suit="ab"), "limit of 2,000 cards"),
        (lambda: Cards([{"name": n} for n in range(20_000)]), "limit of 2,000 cards"),
        (lambda: Names(range(10**9)), "1 to 2,000 names"),
        (lambda: action(coins=range(10**30)), "limit is 20,000"),
        (lambda: Game("g", Nothing, Go, players=range(10**9)), "from 1 to 8"),
        (lambda: Cards({"a": 2}, copies=3), "would do nothing"),
        (lambda: Cards([{"suit": "a"}], suite=Names("a")), "Did you mean 'suit'"),
        (lambda: Cards([{"cost": "3"}]).cost, "numbers as text"),
        (lambda: kit.private(hidden(int)), "private or hidden, not both"),
        (lambda: kit.private(kit.array(2, hidden(int))), "private or hidden, not both"),
        (lambda: hidden(kit.private(int)), "hidden or private, not both"),
        (lambda: kit.per_seat(zone(Cards(["a"])), start=3), "only numbers and flags take a start"),
        (lambda: action(card=[1, 2]), r"needs range\(low, high\)"),
        (
            lambda: type(Actions)("Do", (Actions,), {"go": action(a=range(10**5))}),
            "limit is 20,000",
        ),
        (lambda: Game("my game!", Nothing, Go), "letters, digits"),
        (lambda: Game("g", Go, Nothing), "needs its actions"),
        (lambda: Game("g", Nothing, Go, players=range(2, 10)), "from 1 to 8"),
        (lambda: Game("g", Nothing, Go, outcome="lowets"), "Did you mean 'lowest'"),
        (lambda: Game("g", Nothing, Go, players=range(2, 5), teams=2), "divide each player count"),
        (lambda: Game("g", Nothing, Go).GAME, "still needs a function under @game.legal"),
        (lambda: Game("g", Nothing, Go).legal(lambda view: 0), r"must take \(view, allow\)"),
        (lambda: Game("g", Nothing, Go).metric(lambda: 0), r"must take \(state, seat\)"),
        (lambda: Game("g", state_with(a=kit.grid(9000, 9000, bool)), Go), "limit is 1,000,000"),
    ],
)
def test_a_wrong_declaration_says_why(declare, message):
    with pytest.raises(InputError, match=message):
        declare()


def test_a_zone_behaves_as_a_list_of_cards():
    start = match_of(PARTNERS, ["random"]).setup.start
    state = start._with_memories(bytes(start), b"", writable=True)
    deck, trick = state.deck, state.trick
    deck.deal(trick, 3)
    trick.insert(0, deck.pop(1))
    assert (list(trick), trick.top(), trick.index(31), len(deck)) == ([1, 32, 31, 30], 30, 2, 29)
    trick.sort()
    trick.move(31, state.hand[3])
    assert (list(trick), 31 in trick, 31 in state.hand[3]) == ([1, 30, 32], False, True)
    trick.move_all(deck)
    assert bytes(trick) == bytes(start.trick)
    with pytest.raises(IndexError):
        state.hand[4]


def positions(players):
    return [
        s for game in traces(match_of(PARTNERS, ["random"], players), 3) for s in game.states[:-1]
    ]


@pytest.mark.parametrize("players", [4, 8])
def test_a_sampled_world_keeps_the_view_and_the_cards_and_nothing_else(players):
    for step, state in enumerate(positions(players)):
        world = kit.sample_world(state, Rng(step))
        assert view_bytes(PARTNERS.GAME, world) == view_bytes(PARTNERS.GAME, state)
        zones = [world.deck, world.trick, *world.hand, *world.taken]
        assert sorted(card for cards in zones for card in cards) == list(range(33))
        assert [len(hand) for hand in world.hand] == [len(hand) for hand in state.hand]
        assert list(world.hand[state.seat]) == list(state.hand[state.seat])
        assert kit.sample_world(world, Rng(999)) == kit.sample_world(state, Rng(999)) != world


def test_a_sealed_choice_is_not_in_the_next_view_and_is_guessed_in_a_world():
    first = positions(4)[0]
    worlds = [kit.copy_world(first) for _ in range(3)]
    for tricks, world in enumerate(worlds):
        kit.play(world, partners.Do.bid(tricks))
    assert len({view_bytes(PARTNERS.GAME, world) for world in worlds}) == 1
    guessed = set()
    for key in range(30):
        world = kit.sample_world(worlds[0], Rng(key))
        while world.together:
            kit.play(world, partners.Do.bid(2))
        guessed.add(tuple(world.bid))
    assert guessed == {(bid, 2, 2, 2) for bid in range(3)}


def test_a_view_has_only_what_its_seat_sees_and_is_a_value():
    seen = []

    @simulate.strategy(PARTNERS, compiled=False)
    def looker(view, params, rng):
        seen.append(view)
        return kit.nth_legal(view, 0)

    state, view = simulate.trace(PARTNERS, looker, seed=1).states[5], seen[5]
    assert list(view.hand) == list(state.hand[1])
    assert (view.deck_size, list(view.hand_size), view.tricks(0)) == (17, [3, 4, 4, 4], 0)
    with pytest.raises(AttributeError, match="It is hidden"):
        view.deck  # noqa: B018
    assert pickle.loads(pickle.dumps(view)) == copy.deepcopy(view) == view
    assert pickle.loads(pickle.dumps(state)) == state


@pytest.mark.slow
def test_an_own_question_and_the_worth_of_each_action():
    asked = simulate.whatif(PARTNERS, "ambition", "counter", games=1500, seed=1)
    gain = {row["high_cards"]: row["score"] for row in asked["cells"]}
    assert gain[0]["high"] < min(0, gain[1]["low"]) <= gain[1]["high"] < gain[2]["low"]
    actions = simulate.whatif(PARTNERS, "actions", "counter", games=200, seed=1)
    cases = {row["action"]: row["cases"] for row in actions["cells"]}
    assert [cases[f"bid {tricks}"] for tricks in range(3)] == [800] * 3
    assert len(cases) == 3 + 33


def test_plain_python_rules_play_the_same_games(write):
    source = Path(partners.__file__).read_text().replace("teams=2", "teams=2, compiled=False")
    compiled, plain = (
        simulate.run(game, "counter", "random", games=8, seed=1)
        for game in (PARTNERS, write(source, "plain.py", header=""))
    )
    assert (plain["digest"], plain["metrics"]) == (compiled["digest"], compiled["metrics"])


def test_one_seats_extra_roll_leaves_the_others_dice_alone():
    def faces(first):
        found = simulate.trace("pig", first, "hold_at", seats="fixed", seed=1)
        steps = zip(found.states, found.states[1:-1], found.actions, strict=False)
        rolls = ((was, now) for was, now, action in steps if was.seat == 1 and action == 0)
        return [now.at_risk - was.at_risk if now.at_risk else 1 for was, now in rolls]

    timid, bold = faces("hold_at:total=2"), faces("hold_at:total=30")
    shared = min(len(timid), len(bold))
    assert shared > 10
    assert timid[:shared] == bold[:shared]
