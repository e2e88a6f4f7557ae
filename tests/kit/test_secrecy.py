"""Two histories that a seat cannot tell apart give that seat the same bytes."""

import json
import textwrap
from collections import defaultdict

import pytest

import simulate
from reports.telling.teller import Teller
from simulate import InputError
from simulate.core.game import Moment
from simulate.core.header import bare_copy
from simulate.kit.glossary import glossary_of
from simulate.kit.views import publisher
from tests.kit.knowing import (
    HEADER,
    SEALED,
    TRICK,
    assert_sound,
    fish,
    random_game,
    table,
    trick,
)

SLEIGHTS = [
    "state.right.add(state.box.pop(chance.below(2))); state.box.deal(state.left)",
    "state.box.deal(state.right, 2)\nif state.coin:\n    state.left.swap(state.right)",
    "state.box.deal(state.right, 2); maybe_swap(state)",
    "pass_on(state.box, state.cups[state.coin]); pass_on(state.box, state.cups[1 - state.coin])",
    "if state.coin:\n    chance.shuffle(state.left)",
    "if state.coin:\n    state.left.sort()",
    "if state.coin:\n    state.left.insert(0, state.left.draw())",
    "state.left.insert(chance.below(3), state.box.draw())",
    "state.left.deal(state.right, chance.below(3)); state.left.move_all(state.cups[0])\n"
    "state.right.move_all(state.cups[0]); state.cups[0].move_all(state.left)",
    "chance.shuffle(state.box); state.box.deal(state.left); state.box.deal(state.right)",
    "state.box.move(state.coin, state.left); state.box.deal(state.right)",
    "if state.coin:\n    state.box.move(0, state.left); state.box.move(1, state.right)\n"
    "else:\n    state.box.move(1, state.left); state.box.move(0, state.right)",
    "state.box.draw(); state.box.draw()\nif state.coin:\n    state.left.add(0)\n"
    "if not state.coin:\n    state.left.add(1)",
    "state.left[0], state.left[1] = state.left[state.coin], state.left[1 - state.coin]",
    "cards = [state.left.draw(), state.left.draw()]; chance.shuffle(cards)\n"
    "for card in cards:\n    state.left.add(card)",
    "(state.left if state.coin else state.right).add(state.box.draw())\n"
    "(state.right if len(state.left) == 3 else state.left).add(state.box.draw())",
    "state.coin and state.left.insert(0, state.left.draw())",
    "for _ in range(2):\n    if chance.below(2):\n        break\n"
    "    state.left.insert(0, state.left.draw())",
    "chance.shuffle(state.left); state.left.deal(state.spare); state.spare.deal(state.right)",
    "import random\nrandom.Random(state.coin + 4).shuffle(state.left)",
    "state.box.deal(state.right, 2)\n"
    "(lambda: None, lambda: state.left.swap(state.right))[state.coin]()",
    "cups = [state.cups[0], state.cups[1]]; chance.shuffle(cups)\n"
    "for cup in cups:\n    state.left.deal(cup)",
    *(
        f"{listing}\nstate.right.add(state.left.pop(picks[0]))"
        for listing in (
            "picks = []; same = picks; same += [state.coin]",
            "rows = [[0]]; picks = rows[0]; rows[0][0] = state.coin",
            "picks = [0]; rows = [picks, [0]]; rows[state.coin][0] = 1",
            "rows = [[], []]; rows[state.coin].append(1); picks = [len(rows[0])]",
            "picks = [0, 1]\nif state.coin:\n    picks.reverse()",
            "picks = [0, 1]; del picks[state.coin]",
            "import heapq\npicks = [1]; heapq.heappush(picks, state.coin)",
            "def pick(at=state.coin):\n    return at\npicks = [pick()]",
            "rest = iter([0, 1])\nif state.coin:\n    next(rest)\npicks = [next(rest)]",
            "picks = list(map(lambda card: card * state.coin % 2, state.left))",
        )
    ),
    "state.box.deal(state.hand[0]); state.box.deal(state.hand[1])\n"
    "while state.coin and state.turn < 3:\n"
    "    state.hand[state.seat].swap(state.cups[0]); state.end_turn()\n"
    "state.cups[0].move_all(state.right); state.hand[1].move_all(state.right)\n"
    "state.hand[0].move_all(state.right); state.over = True; return",
    "if state.coin:\n    state.spare.add(state.left.pop(0))\n"
    "else:\n    state.left.move(3, state.spare)",
    "state.left.deal(state.right); state.box.deal(state.right); state.box.deal(state.left)\n"
    "chance.shuffle(state.left); chance.shuffle(state.right)\n"
    "for zone in (state.left, state.right) if state.coin else (state.right, state.left):\n"
    "    zone.deal(state.spare)",
    "state.box.deal(state.right, 2); chance.shuffle(state.left)\n"
    "if state.coin:\n    state.left.show(); state.left.swap(state.right)\n"
    "else:\n    state.left.show()\nstate.left.move_all(state.box); state.box.sort()",
]


def histories(setup, games):
    """For each seat and moment: what it has seen, and what it is told and can read."""
    game, notation = setup.game, setup.game.look.notation
    publish = publisher(game.records)
    for seed in range(games):
        seen, before, last_scenes = defaultdict(list), None, {}
        tellers = [Teller(None, setup.layout, glossary_of(setup), s) for s in range(setup.players)]
        for state, action in random_game(setup, seed):
            assert_sound(setup, state, seed)
            scene = notation.scene(setup.layout, state)
            move = (before.seat, setup.action_name(action), action) if before else (None, "", -1)
            moment = Moment(scene, *move, state, bool(before and before.together))
            for seat in range(setup.players):
                told = notation.seen_by(setup.layout, moment, seat)
                own = action if before and before.seat == seat else None
                seen[seat].append((own, {k: v for k, v in told.scene.items() if k != "_known"}))
                view = bare_copy(state)
                publish(view, seat)
                known = (
                    (bytes(view._known), bytes(view._known_to_all)) if game.records.decks else ()
                )
                kind = told.action.split()[:1] if own is None else []
                tell = tellers[seat].tell
                words = before and tell(last_scenes[seat], told.scene, before.seat, told.action)
                last_scenes[seat] = told.scene
                yield (
                    json.dumps([seat, kind, seen[seat]]),
                    (told.action, json.dumps(told.scene), known, repr(words)),
                )
                seen[seat].append(kind)
            before = state


def assert_alike_histories_give_the_same_bytes(setup, games):
    found = defaultdict(list)
    for history, told in histories(setup, games):
        found[history].append(told)
    assert max(map(len, found.values())) > 3
    for history, versions in found.items():
        assert len(set(versions)) == 1, history


@pytest.mark.slow
@pytest.mark.parametrize("code", SLEIGHTS, ids=range(len(SLEIGHTS)))
def test_a_move_that_hangs_on_a_secret_gives_nothing_away(write, code):
    assert_alike_histories_give_the_same_bytes(table(trick(write, code)), 24)


@pytest.mark.parametrize(
    "code",
    [
        "for zone in (state.left, state.right) if state.coin else (state.right, state.left):\n"
        "    zone.deal(state.spare)",
        "if state.coin:\n    state.left.deal(state.spare); state.right.deal(state.box)\n"
        "else:\n    state.right.deal(state.spare); state.left.deal(state.box)",
        "if state.coin:\n    state.left.deal(state.spare)\nstate.right.deal(state.spare)\n"
        "if not state.coin:\n    state.left.deal(state.spare)",
        "state.left.move_all(state.cups[0]); state.right.move_all(state.cups[1])\n"
        "state.cups[state.coin].deal(state.spare); state.cups[1 - state.coin].deal(state.box)",
        "if state.coin:\n"
        "    state.spare.add(state.left.draw()); state.box.add(state.right.draw())\n"
        "else:\n    state.spare.add(state.right.draw()); state.box.add(state.left.draw())",
    ],
    ids=range(5),
)
def test_like_cards_laid_open_do_not_tell_which_zone_each_came_from(write, code):
    one_of_each = (
        "state.left.deal(state.right); state.box.deal(state.right); state.box.deal(state.left)\n"
        "chance.shuffle(state.left); chance.shuffle(state.right)\n"
    )
    source = TRICK.replace("FIRST", textwrap.indent(one_of_each + code, " " * 8))
    game = write(source.replace("Cards(range(4))", "Cards(range(2), copies=2)"), "two.py", HEADER)
    assert_alike_histories_give_the_same_bytes(table(game), 40)


def test_cards_handed_over_by_a_secret_give_nothing_away(write):
    assert_alike_histories_give_the_same_bytes(table(fish(write, rank="state.wish")), 150)


def test_a_replay_shows_no_card_laid_face_down_and_no_sealed_choice(write):
    game = write(SEALED, "sealed.py", HEADER)
    assert_alike_histories_give_the_same_bytes(table(game), 150)
    steps = simulate.trace(game, "random", seed=1).as_json(seat=0)["steps"]
    assert [step["action"] for step in steps][1::2] == ["lay hidden", "hidden"]


def test_a_secret_that_sample_leaves_unset_is_refused_by_name(write):
    game = write(
        SEALED + "\n@game.sample\ndef sample(state, chance):\n    pass\n", "half.py", HEADER
    )
    with pytest.raises(InputError, match="no way to guess vault"):
        simulate.run(game, "ismcts", games=1)
