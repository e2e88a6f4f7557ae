"""Zones do the same compiled as in Python, whether they hold a few cards or many."""

import pytest

import simulate

HEADER = "from simulate.kit import *\n"
SHUFFLING = """
CARDS = Cards(range(6), copies=4)

class Table(State):
    pile = zone(CARDS, full=True)
    hand = per_seat(zone(CARDS))

class Do(Actions):
    give = action(target=SEATS)

game = Game("shuffling", Table, Do, players=2, compiled=COMPILED)

@game.legal
def legal(view, allow):
    allow.each(Do.give, range(view.players))

@game.apply
def apply(state, action, chance):
    expected = [card for card in state.pile]
    card = state.pile[chance.below(len(state.pile))]
    assert state.pile.index(card) == expected.index(card)
    state.pile.move(card, state.hand[Do.give.target(action)])
    expected.remove(card)
    assert [card for card in state.pile] == expected
    first, second = [card for card in state.hand[0]], [card for card in state.hand[1]]
    EXCHANGE
    assert [card for card in state.hand[0]] == second
    assert [card for card in state.hand[1]] == first
    state.over = not state.pile
    state.end_turn()

@game.score
def score(state, seat):
    return len(state.hand[seat])
"""


def shuffling(write, compiled, exchange="state.hand[0].swap(state.hand[1])"):
    text = SHUFFLING.replace("COMPILED", str(compiled))
    return write(text.replace("EXCHANGE", exchange), "shuffling.py", HEADER)


@pytest.mark.parametrize("compiled", [True, False])
def test_a_zone_acts_as_a_list(write, compiled):
    result = simulate.run(shuffling(write, compiled), "random", games=20, seed=1)
    assert result["decisions"] == 20 * 24


@pytest.mark.parametrize("compiled", [True, False])
def test_an_exchange_by_assignment_is_refused(write, compiled):
    exchange = "state.hand[0], state.hand[1] = state.hand[1], state.hand[0]"
    with pytest.raises(simulate.PomsimError, match=r"(?s)shuffling.py.*zone.swap|zone.swap.*line"):
        simulate.run(shuffling(write, compiled, exchange), "random", games=2, seed=1)


def test_check_does_not_miss_seats_that_no_table_has(write):
    report = simulate.check(shuffling(write, False), games=2, seed=1)
    assert report["actions"] == [{"kind": "give", "actions": 2, "never_legal": 0}]
