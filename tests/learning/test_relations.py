"""What a learner is told of how a card ranks among the others."""

import pytest

import simulate
from simulate import Rng
from simulate.core.worlds import count_legal, nth_legal
from simulate.games.classics import deck_builder, goofspiel, hearts
from simulate.kit import Cards, Names
from simulate.learning.rankings import UNRANKED, ranking_of
from tests.kit.games import partners
from tests.learning.test_network import position, seen

Face = Names("nine", "jack", "queen", "king", "ten", "ace")
WITH_JOKER = [*({"pips": n, "sign": s} for n in (7, 3, 5, 9) for s in "ab"), {"name": "joker"}]
SERIALS = [{"name": f"card {chr(97 + n)}", "id": n, "cost": n % 4} for n in range(20)]


@pytest.mark.parametrize(
    ("cards", "suits", "ranks"),
    [
        (hearts.CARDS, [card // 13 for card in range(52)], [*range(13)] * 4),
        (Cards(face=Face, colour=Names("red", "blue")), [0, 1] * 6, [n // 2 for n in range(12)]),
        (Cards(WITH_JOKER), [0, 1] * 4 + [UNRANKED], [2, 2, 0, 0, 1, 1, 3, 3, UNRANKED]),
        (Cards(range(35, 2, -1), copies=2), [0] * 33, [*range(32, -1, -1)]),
    ],
)
def test_suits_and_ranks_are_found_under_any_names(cards, suits, ranks):
    found = ranking_of(cards)
    assert ([*found.suits], [*found.ranks]) == (suits, ranks)


@pytest.mark.parametrize(
    "cards", [deck_builder.CARDS, goofspiel.CARDS, Cards(SERIALS), Cards(["a", "b", "c"])]
)
def test_prices_serial_numbers_and_small_decks_rank_nothing(cards):
    assert ranking_of(cards) is None


def relations_by_counting(state, card):
    suit, rank, seat = partners.CARDS.suit, partners.CARDS.rank, state.seat
    others = [c for other in range(state.players) if other != seat for c in state.taken[other]]
    groups = {
        "hand": [*state.hand[seat]],
        "trick": [*state.trick],
        "taken": [*state.taken[seat]],
        "taken of others": others,
    }
    groups["out of sight"] = set(range(len(partners.CARDS))).difference(*groups.values())
    found = {"its suit is led"} if state.led == suit[card] else set()
    for name, cards in groups.items():
        gaps = [rank[other] - rank[card] for other in cards if suit[other] == suit[card]]
        above, below = min(sum(gap > 0 for gap in gaps), 3), min(sum(gap < 0 for gap in gaps), 3)
        same, near = sum(rank[other] == rank[card] for other in cards), (1 in gaps) + (-1 in gaps)
        if cards:
            found.add(f"{name} has {above} higher and {below} lower in its suit")
        if same or near:
            found.add(f"{name} has {same} of its rank and {near} next to it")
    return found


def told(inputs, subject):
    return {name.removeprefix(subject) for name in inputs if ": " in name}


@pytest.mark.parametrize("players", [4, 6])
def test_they_are_what_counting_the_cards_gives(players):
    checked, rng = 0, Rng(players)
    for key in range(5):
        game, state = position(partners.game, players=players, key=key)
        while not state.over:
            found, actions = seen(game, state)
            on_top = relations_by_counting(state, state.trick.top()) if state.trick else set()
            assert told(found, "top of trick: ") == on_top
            for action, traits in actions.items() if len(actions) > 1 else ():
                if not state.together:
                    card = partners.CARDS[action.removeprefix("play ")]
                    assert told(traits, "play card: ") == relations_by_counting(state, card)
                    checked += 1
            game.rules.apply(state, nth_legal(state, rng.below(count_legal(state))))
    assert checked > 50


@pytest.mark.slow
def test_a_learner_soon_ducks_tricks_with_any_card(here, unrecorded):
    player = simulate.learn("hearts", games=5000, seed=1)["player"]
    found = simulate.run("hearts", player, *3 * ["random"], games=2000, seed=1)
    assert found["strategies"][0]["win_share"]["low"] > 0.47  # 0.41 without them
