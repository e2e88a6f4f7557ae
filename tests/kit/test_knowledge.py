"""What a seat knows of the unseen cards: all that it has seen, nothing more, and never a guess."""

import textwrap
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import simulate
from simulate import InputError, Rng, kit
from simulate.core.addresses import address_of
from simulate.core.header import bare_copy
from simulate.engine.position_codec import PositionCodec
from simulate.kit.ledgers import ledger as book
from simulate.kit.positions.text import as_toml, read_toml
from simulate.kit.views import publisher
from simulate.learning.inputs import inputs_of
from simulate.loading.catalog import find_game
from tests.kit.knowing import (
    HEADER,
    LANTERNS,
    MARKET,
    MASQUERADE,
    SEALED,
    assert_sound,
    fish,
    fits,
    random_game,
    table,
    trick,
    zones_of,
)


@pytest.fixture
def never_lost(monkeypatch):
    def lose_track(ledger):
        raise AssertionError("a ledger has lost track")

    monkeypatch.setattr(book, "lose_track", lose_track)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players", "games"),
    [("hearts", 4, 3), (LANTERNS, 3, 5), (MASQUERADE, 4, 30), (MARKET, 3, 2), ("goofspiel", 2, 2)],
    ids=lambda value: Path(str(value)).stem,
)
def test_the_true_position_is_always_possible_and_can_be_typed(
    game, players, games, never_lost, monkeypatch
):
    monkeypatch.setattr("simulate.engine.position_codec._TRIAL_GAMES", 0)
    setup = table(game, players)
    codec = PositionCodec(setup)
    for seed in range(games):
        for step, (state, _) in enumerate(random_game(setup, seed)):
            assert_sound(setup, state, step)
            if step % 3 == 0 and not state.over:
                written = codec.write(state)
                read = codec.read(read_toml(as_toml(written).encode(), "test"))
                assert codec.write(read) == written or game == MARKET  # whose order is left out
                for deck in setup.game.records.decks:
                    zones = zones_of(setup.game, state, deck)
                    assert fits(address_of(read._known) + deck.offset, zones), written


def after_first_move(write, code):
    return [state for state, _ in random_game(table(trick(write, code)), 0, steps=2)][-1]


@pytest.mark.parametrize(
    ("code", "left", "top"),
    [
        ("pass", [2, 3], 2),
        ("chance.shuffle(state.left)", [2, 3], None),
        ("chance.shuffle(state.left); state.box.deal(state.left)", [1, 2, 3], 1),
        ("state.left.add(state.box.draw())", [1, 2, 3], 1),
        ("state.left.add(0); state.box.remove(0)", [0, 2, 3], 0),
        ("state.left.add(state.box[0]); state.box[0] = state.left.pop(0)", None, None),
        ("state.spare.add(state.box[0]); state.box[0] = state.left.draw()", [3], 3),
        ("chance.shuffle(state.left); state.left.deal(state.right)", [], None),
        (
            "chance.shuffle(state.left); state.left.deal(state.right); state.right.show()",
            "one",
            "one",
        ),
        ("chance.shuffle(state.left); state.left.show(1, top=1)", [2, 3], "one"),
        ("chance.shuffle(state.left); state.left.show(0, top=1)", [2, 3], None),
    ],
)
def test_what_has_been_seen_is_known(write, code, left, top):
    state = after_first_move(write, code)
    assert_sound(table("trick.py"), state, 0)
    if left is not None:
        assert list(state.left_known()) == (sorted(state.left) if left == "one" else left)
        chances = state.left_chances(len(state.left) - 1)
        assert (chances.argmax() if chances.max() == 1 else None) == (
            state.left.top() if top == "one" else top
        )


@pytest.mark.parametrize(
    "code",
    [
        "state.spare.add(state.left.pop(state.left.index(1)))",
        "card = min(state.left); state.left.remove(card); state.spare.add(card)",
        "for card in state.left:\n    if card == 1:\n        state.left.move(card, state.spare)",
        "state.left.move(1, state.spare); state.coin = len(list(filter(None, state.left))) % 2",
    ],
)
def test_a_card_that_is_laid_face_up_leaves_the_rest_of_its_zone_known(write, code):
    # The zone has the 3, which is known, and the 1, which could as well be the 0 or the 2.
    start = """
        state.left.deal(state.right); state.box.move_all(state.right); chance.shuffle(state.right)
        state.right.move(1 + 0 * state.coin, state.left)
    """
    state = after_first_move(write, textwrap.dedent(start) + code)
    assert list(state.left_known()) == [3]


def test_a_draw_that_hangs_on_a_secret_leaves_the_other_hands_known(write):
    code = (
        "state.box.deal(state.hand[1])\nif state.coin:\n    state.left.deal(state.hand[state.seat])"
    )
    view = after_first_move(write, code)
    publisher(table("trick.py").game.records)(view, 0)
    assert list(view.hand_known(1)) == [1]


def test_what_is_shown_after_a_secret_branch_is_known(write):
    code = "state.box.deal(state.right, 2)\nif state.coin:\n    state.left.swap(state.right)\n"
    state = after_first_move(write, code + "state.left.show()")
    assert list(state.left_known()) == sorted(state.left)


def test_a_card_that_is_drawn_into_a_public_field_is_in_no_world(write):
    game = write(
        SEALED.replace("    vault =", "    trump = choice(CARDS)\n    vault =")
        .replace('Cards({"sword": 3, "shield": 3})', "Cards(range(7))")
        .replace("    for hand in", "    state.trump = state.deck.draw()\n    for hand in"),
        "trump.py",
        HEADER,
    )
    for seed in range(4):
        state = next(random_game(table(game), seed))[0]
        possible = {*state.hand_chances(1, 0).nonzero()[0]}
        assert possible == {*state.deck, *state.hand[1]}


def test_cards_that_are_handed_over_stay_known_to_all(write, never_lost):
    setup, handed = table(fish(write)), 0
    for seed in range(12):
        shown, hands = set(), None
        for state, _ in random_game(setup, seed):
            assert_sound(setup, state, seed)
            before, hands = hands, [set(hand) for hand in state.hand]
            shown |= {c for new, old in zip(hands, before or hands, strict=True) for c in new - old}
            for seat, hand in enumerate(hands):
                assert shown & hand <= set(state.hand_known(seat))
        handed += len(shown)
    assert handed > 12


@pytest.mark.slow
def test_handing_over_plays_the_same_games_when_it_is_compiled(write):
    games = (fish(write, compiled=compiled) for compiled in (False, True))
    assert len({simulate.run(game, "random", games=50, seed=1)["digest"] for game in games}) == 1


def test_a_deck_builders_own_cards_are_known_and_a_rivals_are_pooled(never_lost):
    setup = table(MARKET, 3)
    for state, _ in random_game(setup, 3):
        seat = state.seat
        assert list(state.deck_known(seat)) == sorted(state.deck[seat])
        world = kit.sample_world(state, Rng(1)) if not state.over else state
        for rival in range(3):
            owned = ([*s.deck[rival], *s.hand[rival], *s.discard[rival]] for s in (state, world))
            assert Counter(next(owned)) == Counter(next(owned))


def test_no_world_of_hearts_breaks_a_void_or_forgets_a_passed_card(never_lost):
    from simulate.games.classics.hearts import CARDS, Do

    setup, tried = table("hearts"), 0
    for seed in range(4):
        voids, passed, before = defaultdict(set), defaultdict(set), None
        for state, action in random_game(setup, seed):
            if before and action in Do.pass_:
                passed[before.seat].add(Do.pass_.card(action))
            elif before and before.trick:
                led = CARDS.suit[before.trick[0]]
                voids[before.seat] |= {led} - {CARDS.suit[Do.play.card(action)]}
            before = state
            if state.over or state.passing:
                continue
            world = kit.sample_world(state, Rng(tried))
            for seat, hand in enumerate(world.hand):
                assert not voids[seat] & {CARDS.suit[card] for card in hand}
                assert passed[state.seat] & {*state.hand[seat]} <= {*hand}
            tried += any(voids[seat] for seat in range(4) if seat != state.seat)
    assert tried > 100


def test_where_nobody_need_follow_suit_no_void_is_deduced(write):
    source = """
        from simulate.games.classics import hearts

        game = Variant("free", hearts)

        @game.legal
        def legal(view, allow):
            allow.each(hearts.Do.pass_ if view.passing else hearts.Do.play, view.hand)
    """
    setup = table(write(source, "free.py", HEADER))
    states = [state for state, _ in random_game(setup, 1) if not state.over]
    late = next(state for state in reversed(states) if len(state.hand[state.seat]) == 5)
    unseen = {card for seat in range(4) if seat != late.seat for card in late.hand[seat]}
    rival = (late.seat + 1) % 4
    known = {card for seat in range(4) if seat != late.seat for card in late.hand_known(seat)}
    assert {*late.hand_chances(rival, 0).nonzero()[0]} >= unseen - known


def test_dealing_within_limits_makes_each_fitting_deal_as_likely(write):
    code = """
        state.box.move_all(state.left); chance.shuffle(state.left)
        state.left.deal(state.right); state.left.deal(state.cups[0]); state.left.deal(state.cups[1])
        state.right.lacks(CARDS.value, 0, when=0 not in state.right)
        for card in (0, 1):
            if card not in state.cups[0]:
                state.cups[0].lacks_card(card)
    """
    setup = table(trick(write, textwrap.dedent(code)))
    states = ([*random_game(setup, seed, steps=2)][-1][0] for seed in range(50))
    state = next(s for s in states if s.right[0] != 0 and s.cups[0][0] > 1)
    worlds = (kit.sample_world(state, Rng(key)) for key in range(800))
    counts = Counter((w.left[0], w.right[0], w.cups[0][0], w.cups[1][0]) for w in worlds)
    assert len(counts) == 2 * 2 * 2
    assert sum((count - 100) ** 2 / 100 for count in counts.values()) < 24  # chi-squared, 7 degrees


def test_a_hint_and_a_peek_are_known_to_those_who_got_them(never_lost):
    setup = table(LANTERNS, 2)
    lanterns, state = setup.game.source.module, next(random_game(setup, 1))[0]
    assert (list(state.hand[1]), len(setup.game.view._at(address_of(state)).hand[0])) != ([], 0)
    colour = lanterns["CARDS"].colour[state.hand[1][0]]
    setup.game.rules.apply(state, lanterns["Do"].tell_colour(1, colour))
    for place, card in enumerate(state.hand[1]):
        possible = {lanterns["CARDS"].colour[c] for c in state.hand_chances(1, place).nonzero()[0]}
        assert possible == (
            {colour} if lanterns["CARDS"].colour[card] == colour else {*range(5)} - {colour}
        )
    setup, peeks = table(MASQUERADE, 3), 0
    for seed in range(40):
        before = None
        for state, action in random_game(setup, seed):
            if before and setup.action_name(action).startswith(("use spy", "use dancer")):
                rival, view = int(setup.action_name(action)[-1]), bare_copy(state)
                publisher(setup.game.records)(view, before.seat)
                assert state.hand[rival][0] in view.hand_known(rival)
                peeks += 1
            before = state
    assert peeks > 15


def test_a_typed_position_says_what_is_known():
    hand = ["2C", "3C", "4C", "5C", "6C", "7C", "8C", "9C", "TC", "JC", "QC", "KC", "AC"]
    typed = {"seat": 0, "hand": hand, "passing": "none"}
    known = [{"zone": "hand 1", "has": ["QS"], "lacks": "hearts"}]
    codec = PositionCodec(table("hearts"))
    position = codec.read(typed | {"known": known})
    for key in range(20):
        held = setup_names(codec, kit.sample_world(position, Rng(key)))
        assert "QS" in held
        assert not any(name.endswith("H") for name in held)
    for wrong, problem in [
        ({"zone": "hand 1", "has": ["2C"]}, "no further 2C is out of sight"),
        ({"zone": "hnad 1"}, "Did you mean 'hand 1'"),
        (
            {"zone": "hand 1", "lacks": "hearts, spades, diamonds"},
            "no deal of the unseen cards fits",
        ),
    ]:
        with pytest.raises(InputError, match=f"known: .*{problem}"):
            codec.read(typed | {"known": [wrong]})


def setup_names(codec, world):
    return codec.game.look.notation.scene(codec.setup.layout, world)["hand"][1]


def test_a_position_may_not_leave_out_what_its_players_would_know():
    setup = table(MARKET)
    codec, states = PositionCodec(setup), [state for state, _ in random_game(setup, 0, steps=12)]
    opening, later = (
        {k: v for k, v in codec.write(s).items() if "known" not in k} for s in states[::11]
    )
    assert list(codec.read(opening).deck_known(0)) == sorted(states[0].deck[0])
    with pytest.raises(InputError, match="known: it is missing"):
        codec.read(later)


def test_the_learner_gets_it_as_inputs():
    names = inputs_of(find_game(LANTERNS)).position
    assert {"hand[+0][4] may be red-1", "deck is known to have red-1"} <= {*names}
