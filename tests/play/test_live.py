"""`simulate.play`, and the terminal that stands on it."""

import copy
import io
import json
import pickle

import pytest

import simulate
from reports.play.menu import Menu
from reports.play.terminal import play_in_terminal
from simulate import InputError, StrategyError
from simulate.engine.wording import legal_actions
from tests.live import relay


def finish(game):
    while not game.over:
        game.move(game.legal[-1])


def test_a_move_is_answered_and_can_be_taken_back():
    game = simulate.play("goofspiel", "random", seat=0, seed=1)
    before = repr(game)
    for wrong in ("bid 14", "bid", ""):
        with pytest.raises(InputError):
            game.move(wrong)
    assert (repr(game), game.can_undo, game.version) == (before, False, 1)
    game.move("BID 7")
    after = repr(game)
    assert len(game.trace.actions) == 2 and "bid 7" not in game.legal
    game.undo()
    assert repr(game) == before
    game.move("7")
    assert repr(game) == after


def test_the_same_deal_comes_again_and_a_new_one_differs():
    game = simulate.play("hearts", "random", seed=1)
    first, seats = (game.seat, game.legal), set()
    game.move(game.legal[0])
    game.same_deal()
    assert (game.seat, game.legal) == first and game.number == 1
    for _ in range(12):
        game.new_game()
        seats.add(game.seat)
        assert (game.seat, game.legal) != first
    assert len(seats) == 4


def test_the_same_call_goes_on_where_the_last_one_stopped(here):
    with simulate.play("pig", "hold_at", rules={"goal": 30}, out=True) as game:
        finish(game)
        game.new_game()
        game.move("roll")
        left = repr(game), game.seat, game.number
        with pytest.raises(InputError, match="Another process"):
            simulate.play("pig", "hold_at", rules={"goal": 30}, out=True)
    with simulate.play("pig", "hold_at", rules={"goal": 30}, out=True) as game:
        assert (repr(game), game.seat, game.number) == left
    with simulate.play("pig", "hold_at", out=True) as other:
        assert other.folder != game.folder and other.number == 0
    with pytest.raises(InputError, match="other players, rules or files"):
        simulate.play("pig", "random", out=game.folder)
    (account,) = simulate.review(game.folder, games=9)["accounts"]
    assert account["name"] == "you" and account["result"] in (0, 1)
    with pytest.raises(InputError, match="has not been finished"):
        simulate.review(game.folder, 1)
    with pytest.raises(InputError, match="games of `play`"):
        simulate.resume(game.folder)


def test_it_plays_on_from_an_earlier_step_and_keeps_the_game(here):
    with simulate.play("goofspiel", "random", seat=0, seed=1, out="saved") as game:
        game.move("bid 7")
        then = repr(game)
        finish(game)
        game.play_on(2)
        assert (repr(game), game.number) == (then, 1)
        with pytest.raises(InputError, match="step must be from 0 to 26"):
            game.play_on(27, 0)
    games = json.loads((here / "saved" / "moves.json").read_text())["games"]
    assert [len(one["moves"]) for one in games] == [26, 2]


@pytest.mark.slow
def test_it_starts_from_a_position_in_the_seat_that_is_to_move(here):
    (here / "p.toml").write_text("players = 3\nseat = 2\nbanked = [30, 85, 7]\nat_risk = 21")
    with simulate.play("pig", "hold_at", position="p.toml", out=True) as game:
        assert (game.seat, game.trace.seats) == (2, ["hold_at", "hold_at", "you"])
        assert "banked = [30, 85, 7]" in game.hint(games=8)["position"]
        game.move("hold")
        assert game.trace.states[1].banked[2] == 28
        left = repr(game)
    with simulate.play("pig", "hold_at", position="p.toml", out=True) as game:
        assert repr(game) == left
        finish(game)
    assert simulate.review(game.folder, games=8)["seat"] == 2


def test_the_strategies_take_the_other_seats():
    game = simulate.play("pig", "hold_at", "random", seat=1)
    assert game.trace.seats == ["hold_at", "you", "random"]
    assert simulate.play("pig", "random", players=4, seat=3).trace.seats == [*3 * ["random"], "you"]
    assert simulate.play("shut_the_box").trace.seats == ["you"]
    with pytest.raises(InputError, match="name 3 strategies"):
        simulate.play("pig", "random", "random", players=4)
    with pytest.raises(InputError, match="seat must be from 0 to 1"):
        simulate.play("pig", "random", seat=2)


def test_a_failing_strategy_leaves_the_game_as_it_was(write):
    file = write("""
        from simulate.games.classics.pig import game

        @strategy(game, compiled=False)
        def broken(view, params, rng):
            return 7
    """)
    game = simulate.play("pig", f"{file}::broken", seat=0, seed=1)
    with pytest.raises(StrategyError, match="illegal action"):
        while True:
            before = repr(game)
            game.move(game.legal[-1])
    assert repr(game) == before and game.legal


def test_it_is_played_by_typing(command, monkeypatch, here):
    typed = ["jump", "9", "hint", "rules", "Roll", "undo", *30 * ["1", "hold"]]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
    words = "play", "pig", "hold_at", "--terminal", "--seat", 0, "--seed", 3, "--rule", "goal=25"
    done = command(*words, "--json")
    summary, told = json.loads(done.stdout), done.stderr
    assert summary["over"] and summary["record"]["seats"] == ["you", "hold_at"]
    for line in [
        "'jump' is not a legal move",
        "The moves are numbered 1 to",
        "with a chance of winning",
        "Roll a die as often as you dare",
        "Seat 1 (hold_at): roll",
        "The highest score wins",
        "Type review",
    ]:
        assert line in told
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert "game 1" in command(*words).stdout


@pytest.fixture
def typing(monkeypatch, capsys):
    """Plays these lines in the terminal, and gives all that it has shown, on one line."""

    def typing(game, *lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        play_in_terminal(game)
        return " ".join(capsys.readouterr().out.split())

    return typing


def test_a_typed_number_is_never_another_move_than_the_one_that_it_names(typing):
    game = simulate.play("goofspiel", "random", seat=0, seed=1)
    shown = typing(game, "bid 1", "3", "1", "a")
    assert [step["action"] for step in game.trace.as_json()["steps"][::2]] == [
        f"bid {card}" for card in (1, 3, 2)
    ]
    assert "'1' is not a legal move" in shown and "a) bid 2 b) bid 4" in shown
    assert Menu({"play a": "play a", "bid 2": "bid 2"}).entries == ["b) play a", "c) bid 2"]


def test_the_terminal_tells_of_tricks_cards_and_stakes_and_asks_before_a_new_game(typing):
    game = simulate.play("hearts", "random", seat=0, seed=2)
    shown = typing(game, *"1111", "new", "no")
    assert "2♣, Q♣, 6♦ and 5♣ go from the trick to seat 3’s taken cards." in shown
    assert "hearts may be led: no" in shown and "10♦" in shown and "TD" not in shown
    menu = Menu({"play TD": "play 10♦", "play TC": "play 10♣"})
    assert {menu.meant(typed) for typed in ("10c", "play 10♣", "Play 10C")} == {"play TC"}
    assert "This game is not finished" in shown and game.number == 0
    typing(game, "new", "yes")
    assert game.number == 1
    shown = typing(
        simulate.play("deck_builder", "random", seat=0, seed=2, rules={"mill.cost": 3}), "cards"
    )
    assert "buy Mill type Action, cost 3. Draw three cards." in shown
    assert "Manor: type Land, cost 8. Six points." in shown
    assert "start 7" not in shown and "per ten" not in shown
    game = simulate.play("pompom", "random", seat=0, seed=2)
    assert "asks for a new row" in typing(game, "Draw from the pile", *30 * "1")


def test_replay_takes_saved_games_and_keeps_the_secrets_of_an_unfinished_one(command, here):
    with simulate.play("goofspiel", "random", seat=0, seed=1, out="saved") as game:
        finish(game)
        ended = game.trace
        game.same_deal()
        game.move("bid 7")
    for number, trace, step in ((0, ended, 5), (1, game.trace, 2)):
        text = command("replay", "saved", number, "--position", step).stdout
        (here / "p.toml").write_text(text, "utf-8")
        position = simulate.Position.read("goofspiel", "p.toml")
        assert position.legal == [*legal_actions(game.setup, trace.states[step])]
    assert simulate.replay("saved", 0)[0].as_text() == ended.as_text()
    assert command("replay", "saved", 0, "--html").stdout.strip().endswith("replay-0.html")
    for words in ([], ["--position", 1]):
        assert "has not been finished" in command("replay", "saved", 1, *words, status=2).stderr


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_goes_on_independently_and_is_not_saved(duplicate, here):
    with simulate.play("goofspiel", "random", out=True) as game:
        game.move("bid 7")
        twin, saved = duplicate(game), (game.folder / "moves.json").read_text()
        finish(twin)
        assert (game.folder / "moves.json").read_text() == saved and len(game.legal) == 12
        finish(game)
        assert repr(twin) == repr(game)


def test_it_tells_of_a_choice_that_a_variant_forbids(write, command, monkeypatch):
    table = write(relay.NO_TWOS, "no_twos.py", ""), "rising"
    told = "1 of 1 games had a strategy of the base game choose what this variant forbids"
    with simulate.play(*table, seat=0, out=True) as game:
        game.move("add 1")
        assert game.warnings == []
        with pytest.warns(UserWarning, match=told):
            game.move("add 1")
    with pytest.warns(UserWarning, match=told), simulate.play(*table, seat=0, out=True) as game:
        assert [warning["kind"] for warning in game.summary()["warnings"]] == ["forbidden choice"]
        game.undo()
        assert game.warnings == []
    monkeypatch.setattr("sys.stdin", io.StringIO("add 1\nadd 1\n"))
    assert command("play", *table, "--terminal", "--seat", 0).stderr.count(told) == 1


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("moves", 100_000 * "[" + 100_000 * "]", "moves.json is damaged"),
        ("deal", 200 * "[" + 200 * "]", "moves.json is damaged"),
        ("seat", "2", "seat in moves.json must be from 0 to 1"),
        ("moves", '["hold"]', "its move 0, hold, is not legal"),
    ],
    ids=["too deep to parse", "deep", "no such seat", "an illegal move"],
)
def test_a_saved_game_that_cannot_be_is_refused_and_kept(key, value, message, here):
    with simulate.play("pig", "hold_at", seat=0, out="saved"):
        file = here / "saved" / "moves.json"
    saved = json.loads(file.read_text())
    del saved["games"][0]["first_replaced"]  # which older folders lack
    file.write_text(json.dumps(saved))
    simulate.play("pig", "hold_at", seat=0, out="saved").close()
    saved["games"][0][key] = "VALUE"
    file.write_text(spoilt := json.dumps(saved).replace('"VALUE"', value))
    with pytest.raises(InputError, match=message):
        simulate.play("pig", "hold_at", seat=0, out="saved")
    assert file.read_text() == spoilt
