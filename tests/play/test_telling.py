"""What each move is called, and what it is said to have changed, in any game of the kit."""

import re
from functools import cache

import pytest

import simulate
from reports.commands import story_of
from reports.commands.advise import hint_in_brief
from reports.commands.review.mistakes import Mistake
from reports.names import renamed, seat_names
from reports.play.choices import choices_of, prompt_of, teller_of
from reports.play.rules import how_it_is_won, rules_of
from reports.telling.faces import descriptions, faces_of
from reports.telling.moves import MoveReader
from reports.telling.recordings import told_steps
from simulate.engine.outlook import scene_seen
from simulate.kit.glossary import glossary_of
from tests.kit.knowing import HEADER, LANTERNS, MASQUERADE, table
from tests.play.games import DUEL, GEMS, MARKUP, MATCHES, SHOP


def told_of(game):
    return told_steps(None, game.setup.layout, game.trace.as_recording(game.seat))


@cache
def hearts():
    game = simulate.play("hearts", "random", seat=0, seed=2)
    while not game.over:
        game.move(game.legal[0])
    return game


def test_each_trick_is_shown_whole_with_who_took_it():
    states, told = hearts().trace.states, told_of(hearts())[1:]
    cards = [step["action"].split()[1] for step in hearts().trace.as_json()["steps"]]
    ends = [step for step, words in enumerate(told) if words["cleared"]]
    assert ends == list(range(15, 64, 4))
    for step in ends:
        was, now = ([len(pile) for pile in states[at].taken] for at in (step, step + 1))
        (taker,) = (seat for seat in range(4) if now[seat] > was[seat])
        pile = f"seat {taker}’s taken cards" if taker else "your taken cards"
        trick = cards[step - 3 : step + 1]
        assert told[step]["cleared"] == {"trick": {"cards": trick, "to": pile}}
        assert told[step]["laid_by"] == {"trick": [s.seat for s in states[step - 3 : step + 1]]}
        titles = (
            card.translate(str.maketrans("CDHS", "♣♦♥♠")).replace("T", "10") for card in trick
        )
        sentence = "{}, {}, {} and {} go from the trick to {}.".format(*titles, pile)
        assert told[step]["changes"][0] == sentence


def test_it_says_which_way_the_cards_are_passed():
    told = told_of(hearts())
    assert told[0]["changes"] == ["Passing still to come: right."]
    assert told[12]["changes"][:2] == [
        "8♣, 3♦ and 7♦ go from your passed cards to seat 3’s hand.",
        "K♦, 10♦ and 6♦ go to your hand.",
    ]
    assert (told[4]["move"], told[4]["changes"], told[4]["cleared"]) == ("pass a card", [], {})
    assert told[4]["idle"] == ["deck", "trick", "taken"] and told[-1]["idle"] == ["deck", "passed"]


def test_a_users_game_is_told_in_its_authors_words(write):
    game = simulate.play(write(DUEL, "duel.py", HEADER), "random", seat=1, seed=1)
    glossary = glossary_of(game.setup)
    assert glossary["fields"] == {
        "mood": "how the wind blows",
        "loot": "The cards that a player has won.",
    }
    meanings = {kind: about["meaning"] for kind, about in glossary["actions"].items()}
    assert meanings == {
        "lay_down": "the higher card wins",
        "loot": "loot is never legal",
        "pay_up": "",
    }
    assert prompt_of(game).text == "Lay down: the higher card wins."
    assert [(one["words"], one["homes"]) for one in choices_of(game)] == [
        ("lay down old fox", ["hand 1"]),
        ("lay down Red Hen", ["hand 1"]),
    ]
    assert MoveReader(glossary).read("pay_up -1").words == "pay up -1 coins"
    game.move("Red Hen")
    opening, _, taken, _ = told_of(game)
    assert opening["changes"] == ["The weather: dead calm."] and "box" in opening["idle"]
    assert taken["cleared"]["laid 1"]["cards"] == ["Red Hen"] and len(taken["cleared"]) == 2
    assert taken["changes"][-1] == "Seat 0’s tricks won: 0 → 1."


@pytest.mark.parametrize(
    ("game", "name", "words"),
    [
        ("four_in_a_row", "drop 4", "drop column 4"),
        ("shut_the_box", "shut 1 3 4", "shut 1 3 4"),
        (LANTERNS, "tell_colour 1 red", "tell colour: partner 1, red"),
        (MASQUERADE, "accuse 2 spy", "accuse: seat 2, spy"),
    ],
    ids=range(4),
)
def test_an_argument_is_named_where_its_value_does_not_say_what_it_is(game, name, words):
    assert MoveReader(glossary_of(table(game))).read(name).words == words


def test_dice_are_told_as_a_whole_roll():
    game = simulate.play("shut_the_box", seed=1)
    while not game.over:
        game.move(game.legal[0])
    rolls = [f"Dice: {state.dice[0]}, {state.dice[1]}." for state in game.trace.states]
    told = [step["changes"][-1] for step in told_of(game)[1:]]
    assert len(told) > 2 and told == rolls[1:]


def test_a_card_is_marked_where_the_move_takes_it_from():
    game, marked = simulate.play("deck_builder", "random", seat=0, seed=2), {}
    while len(marked) < 3:
        for choice in choices_of(game):
            if choice["card"]:
                homes = marked.setdefault(choice["name"].split()[0], set())
                homes.update(home.split()[0] for home in choice["homes"])
        game.move(next((move for move in game.legal if "Bonfire" in move), game.legal[0]))
    assert marked == {"buy": {"supply"}, "play": {"hand"}, "scrap": {"hand"}}
    game = simulate.play("deck_builder", "random", seat=0, seed=2)
    for _ in range(5):  # to an Orchard, after whose one scrap the rest of the hand is laid out
        game.move(game.legal[-2])
    homes = {one["name"]: one["homes"] for one in choices_of(game)}
    assert homes["scrap Penny"] == homes["scrap Field"] == ["hand 0"]


def test_two_purchases_differ_in_no_effect_but_their_own_cards():
    game, effects = simulate.play("deck_builder", "random", seat=0, seed=2), []
    for move in ("buy Mill", "buy Inn"):
        game.move(move)
        before, after = (moment.scene for moment in game.trace.moments(0)[:2])
        effects.append(
            teller_of(game).effects(before, before | {"discards": after["discards"]}, move)
        )
        game.undo()
    assert effects == 2 * [["Field and 4 × Penny go to your discards."]]
    for _ in range(30):  # until a purchase is followed by a reshuffle
        before, move = scene_seen(game.setup, game.trace.states[-1], 0), game.legal[0]
        steps = len(game.trace.states)
        game.move(move)
        after = scene_seen(game.setup, game.trace.states[steps], 0)
        if before["discards"][0] and not after["discards"][0]:
            break
    else:
        pytest.fail("no reshuffle")
    shuffled = before | {part: after[part] for part in ("deck", "discards")}
    assert teller_of(game).effects(before, shuffled, move) == []


def test_cards_are_never_said_to_go_where_only_their_likes_went():
    """A turn's end takes pennies from the table, and lays a rival's pennies there."""
    game = simulate.play("deck_builder", "random", seat=0, seed=2)
    for _ in range(25):
        game.move(game.legal[0])
    sentences = [sentence for step in told_of(game) for sentence in step["changes"]]
    assert any(sentence.startswith("Your hand now: ") for sentence in sentences)
    assert not [s for s in sentences if "from your hand to seat 1" in s or "to your hand." in s]


def test_a_table_that_is_the_next_players_is_not_told_as_the_movers():
    game = simulate.play("deck_builder", "random", seat=0, seed=2)
    for _ in range(25):
        game.move(game.legal[0])
    seats = [state.seat for state in game.trace.states]
    relaid = [
        (step["changes"][0], seats[number + 1])
        for number, step in enumerate(told_of(game)[1:])
        if seats[number] != seats[number + 1] and "The table now" in " ".join(step["changes"])
    ]
    assert set(relaid) == {("Your turn begins.", 0), ("Seat 1’s turn begins.", 1)}
    turns = zip(told_of(game)[1:], seats, game.trace.states[1:], strict=False)
    coins = [
        (step["is_handed_over"], sentence == f"Coins: {after.coins}.")
        for step, seat, after in turns
        for sentence in step["changes"]
        if after.seat != seat and after.coins and sentence.startswith("Coins")
    ]
    assert set(coins) == {(True, True)}


def test_a_cards_text_is_followed_by_the_numbers_that_a_rule_has_changed(write):
    rules = {f"{MARKUP}.gives": 0, f"{MARKUP}.cost": 5, "mill.cost": 0}
    setup = simulate.play(write(SHOP, "shop.py", HEADER), "random", rules=rules).setup
    told = descriptions(setup.layout, glossary_of(setup))
    assert "In this game" not in told["mill"]
    changes = told[MARKUP].partition("In this game: ")[2].rstrip(".").split(", ")
    assert sorted(changes) == ["cost 5 instead of 2", "gives 0 instead of 1"]
    assert (
        "The cost of mill: 1",
        "mill.cost=1",
    ) in rules_of(simulate.play("shop.py", "random", rules={"mill.cost": 1}).setup).options


@pytest.mark.parametrize(
    ("texts", "facts"),
    [
        (["Draw 2 cards, and a shield.", "Draw three cards at once."], ["cost 2"]),
        (["Draw 2 cards, and a shield.", "Draw four cards at once."], None),
        (["A stout oak by the water.", "A mill on the far hill."], None),
    ],
)
def test_a_face_leaves_out_only_the_numbers_that_every_text_gives(texts, facts):
    oak = {"name": "oak", "cost": 2, "draw": 2, "shield": 1, "start": 4, "text": texts[0]}
    mill = {"name": "mill", "cost": 3, "draw": 3, "text": texts[1]}
    face, _ = faces_of([oak, mill], {"only_for_setup": ["start"]})
    assert face.facts == (facts or ["cost 2", "draw 2", "shield 1", "start 4"])


@pytest.mark.parametrize(
    ("rivals", "shown"),
    [
        (["ismcts:rollout=money", "money:mills=2"], ["computer", "money"]),
        (["money:mills=1", "money:mills=2"], ["money:mills=1", "money:mills=2"]),
    ],
)
def test_rivals_lose_the_parameters_that_do_not_tell_them_apart(rivals, shown):
    assert renamed(rivals, seat_names(["you", *rivals])) == shown
    assert not seat_names(rivals)


@pytest.mark.parametrize("sparkle", [True, False])
def test_the_rules_say_whether_an_option_is_in_force(write, sparkle):
    game = simulate.play(write(GEMS, "gems.py", HEADER), "meek", rules={"sparkle": sparkle})
    rules, die = rules_of(game.setup), "A die adds to each gem"
    told = [[words for words, _ in options] for options in (rules.options, rules.unused)]
    assert told == ([[die], []] if sparkle else [[], [die]])


def test_a_docstring_says_whether_it_is_of_the_score_or_the_tie_break():
    assert how_it_is_won(table("pompeji")) == (
        "The highest score wins. Score: The pieces that this seat has saved. "
        "Tie-break: The fewer pieces in the volcano, the better."
    )


def test_advice_words_its_moves_as_the_page_does(write):
    game = write(MATCHES, "matches.py", HEADER)
    summary = simulate.advise(game, {"left": 4}, player="random", games=50, seed=1).summary
    story = story_of(summary)
    assert "“take 1 stick”" in story.findings[0] and story.certainty.startswith("“Unsettled” means")
    assert {row["action"]: row["name"] for row in story.brief[0].rows} == {
        "take 1 stick": "take 1",
        "take 2 sticks": "take 2",
    }
    older = {key: value for key, value in summary.items() if key not in ("scene", "glossary")}
    assert "“take 1”" in story_of(older).findings[0]


def test_a_review_names_the_better_move_once_and_claims_only_what_is_clear(write):
    game = simulate.play(write(GEMS, "gems.py", HEADER), "grasping", seat=0)
    while not game.over:
        game.move(game.legal[0])
    summary = game.review("grasping", games=200, threads=1).summary
    story = story_of(summary)
    assert story.findings[1].count("pick up star") == 1
    assert "With that move, on average at the end: score" in story.findings[1]
    assert story.findings[0].startswith("Unsettled: The costliest mistake seems to be at step 0.")
    assert "better for the chance of winning, by" in story.findings[0]
    assert "what the computer player “grasping” would have chosen" in " ".join(story.findings)
    assert not Mistake(summary, summary["costliest"][0]).unseen_in_the_chart
    assert story.certainty.startswith("“Unsettled” means")
    for high, verb in ((-0.1, "took away 20"), (0.1, "made no clear difference: -20")):
        summary["accounts"][0]["other_moves"] = {"mean": -0.2, "low": -0.5, "high": high}
        assert f"The others' moves {verb}" in " ".join(story_of(summary).findings)

    endings = {row["measure"]: row for row in summary["comparisons"]["0"]["endings"]}
    for measure, words in (
        ("best_rival", r"at the end: score [^;]*, although best rival’s score"),
        ("score", r"That move wins more often, although on average at the end: score"),
    ):
        endings[measure]["difference"]["mean"] *= -1
        why = story_of(summary).findings[1]
        assert re.search(words, why)
        assert "has star in 100% of games instead of 0%" in why.partition("for better or worse")[2]

    hopeless = {"seat": 0, "win_share": {"mean": 0.01}}
    summary["chances"] = [hopeless | {"step": step} for step in (0, 2, 4, 6)]
    assert "From step 2 on, you could hardly win" in " ".join(story_of(summary).findings)


def test_a_review_says_where_its_judge_is_weak(write):
    game = simulate.play(write(GEMS, "gems.py", HEADER), "meek", seat=0)
    for gem in ("chip", "ruby"):  # as the judge would
        game.move(f"pick_up {gem}")
    summary = game.review("meek", games=30, threads=1).summary
    assert not story_of(summary).findings[0].count("doubtful")
    (note,) = Mistake(summary, summary["costliest"][0]).unseen_in_the_chart
    assert "it follows the computer player “meek”" in note
    game.play_on(0)
    for gem in ("star", "opal"):
        game.move(f"pick_up {gem}")
    story = story_of(game.review("meek", games=30, threads=1).summary)
    assert "Its judge, the computer player “meek”, is weaker than you" in story.findings[0]
    assert "pomsim learn" in story.notes[0] and "pomsim learn" not in " ".join(story.findings)


def test_pom_pom_says_who_asks_and_what_is_at_stake():
    game, asked = simulate.play("pompom", "random", seat=0, seed=2, rules={"penalty": 4}), {}
    assert prompt_of(simulate.play("pompom", "random", seat=0, seed=1)).text.count("compost") == 0
    while len(asked) < 3:
        if game.over:
            game.new_game()
        kind = game.legal[0].split()[0]
        if kind in ("agree", "lose", "insure"):
            asked[kind] = prompt_of(game).text, game.trace.as_json()["steps"], game.legal
        game.move(
            game.legal[0]
            if kind == "insure"
            else "draw"
            if "draw" in game.legal
            else game.legal[-1]
        )
    text, steps, _ = asked["agree"]
    proposer = next(step["seat"] for step in reversed(steps) if step["action"] == "propose")
    assert text.startswith(f"Seat {proposer} asks for a new row. If all agree, ")
    text, steps, legal = asked["lose"]
    seat, action = next(
        (s["seat"], s["action"]) for s in reversed(steps) if "compost" in s["action"]
    )
    season = legal[0].removeprefix("lose ").split("-")[0]
    assert text.startswith(f"Seat {seat} has composted the {action[8:]}, which strikes {season}.")
    assert "uncovered the Market card" in asked["insure"][0]
    assert "costs 4 points if you still hold it" in asked["insure"][0]


@pytest.mark.parametrize(
    ("losses", "brief"),
    [
        ([(0, 0, 0.1)] * 3, "All 3 moves come out equal"),
        ([(0, 0, 0.004), (0.001, 0, 0.004)], "Both moves come out equal"),
        ([(0, 0, 0), (0, 0, 0), (0.2, 0.1, 0.3)], "“a” and “b” come out equal, and are best"),
        ([(0, 0, 0.1), (0.01, 0, 0.1)], None),
        ([(0, 0, 0), (0.2, 0.1, 0.3)], "“a” is best"),
    ],
)
def test_a_hint_says_which_moves_are_equal(losses, brief):
    rows = [
        {"action": name, "loss": dict(zip(("mean", "low", "high"), loss, strict=True))}
        for name, loss in zip("abc", losses, strict=False)
    ]
    summary = {"actions": rows, "margin": 0.005, "strategies": [{"name": "expert"}]}
    told = f"{brief}, as far as the computer can tell." if brief else "Too close to call. Try “a”."
    assert hint_in_brief(summary) == told


def test_a_review_names_the_wins_that_a_move_missed_or_allowed(write):
    game = simulate.play(write(MATCHES, "matches.py", HEADER), "modest", seat=0)
    for sticks in (2, 2, 1):  # from 7, 4 and 1 left
        game.move(f"take {sticks}")
    result = game.review(threads=1)
    why = {row["step"]: Mistake(result.summary, row).why for row in result["costliest"]}
    assert not result["has_chance"] and why == {
        0: [
            "With “take 2 sticks”: Left: 7 → 5.",
            "With “take 1 stick”: Left: 7 → 6.",
            "Under best play, “take 1 stick” keeps a chance of winning of 100.0%, and "
            "“take 2 sticks” leaves 0.0%.",
        ],
        2: ["After “take 2 sticks”, seat 1 can win at once with “take 2 sticks”."],
    }
    game.play_on(0)
    for sticks in (1, 2, 1):  # from 7, 5 and 2 left
        game.move(f"take {sticks}")
    result = game.review(threads=1)
    assert Mistake(result.summary, *result["costliest"]).why[0] == "“take 2 sticks” wins at once."
