import json
import shlex
from pathlib import Path

import pytest

import simulate
from simulate.experiments.check import playing
from tests.conftest import ROOT
from tests.reports.results import printed

pytestmark = pytest.mark.slow

SOURCE = Path(__file__).with_name("flawed_game.py").read_text("utf-8")
GAMES = ROOT / "tests" / "kit" / "games"
ONE_TABLE = {"players": 2, "rules": {"rounds": 2}}


def checked(flaw, *edits, **options):
    source = SOURCE.replace('FLAW = ""', f"FLAW = {flaw!r}")
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    Path("flawed.py").write_text(source, encoding="utf-8")
    return simulate.check("flawed.py", **{"games": 40, "seed": 1} | options)


@pytest.mark.parametrize(
    ("flaw", "kind", "words"),
    [
        ("index", "error", "With 3 players and rounds=3"),
        ("too large", "error", "120"),
        ("empty deck", "error", "this zone is empty"),
        ("no legal action", "no legal action", "seat 0 has no legal action"),
        ("endless", "does not end", "limit of 40 steps"),
        ("dice", "does not repeat", "Draw from `chance`"),
        ("global", "shared state", "change played"),
        ("lost", "card lost", "discard = zone(CARDS)"),
        ("duplicated", "card duplicated", "2 times, in hand["),
        ("open deck", "view leaks", "deck is shuffled and drawn from"),
        ("code shown", "view leaks", "shown is public, and gives away code[1]"),
        ("draw shown", "view leaks", "gives away the card that hand[0] got last"),
        ("lazy sample", "wrong sample", "at 0, outside its range"),
        ("sample changes view", "wrong sample", "view.streak"),
        ("sample changes own", "wrong sample", "view.code"),
        ("sample duplicates", "wrong sample", "2 times"),
        ("sample raises", "wrong sample", "IndexError"),
        ("dead action", "never legal", "claim was never legal"),
    ],
)
def test_it_names_each_flaw(here, flaw, kind, words):
    narrowed = {"index": {"games": 3}, "dead action": {"games": 1}}
    report = checked(flaw, **narrowed.get(flaw, ONE_TABLE))
    problem = report["problems"][0]
    assert (report["passed"], {p["kind"] for p in report["problems"]}) == (False, {kind})
    assert words in problem["message"]
    assert problem["command"].startswith(("pomsim trace flawed.py", "pomsim check flawed.py"))
    assert problem["position"] or kind in ("shared state", "never legal")
    marked = [n for n, line in enumerate(SOURCE.splitlines(), 1) if line.endswith(f"# {flaw}")]
    if marked:
        assert (Path(problem["file"]).name, problem["line"]) == ("flawed.py", *marked)


def test_a_global_that_carries_a_hidden_card_to_legal_is_found(here):
    problems = checked("peeks", games=5, **ONE_TABLE)["problems"]
    assert [problem["kind"] for problem in problems] == ["shared state", "view leaks"]
    assert "the legal actions" in problems[1]["message"]


def test_a_sound_game_passes_at_every_table_with_notes(here):
    report = checked(
        "",
        ("@game.sample\n", ""),
        ("state.end_turn()", "state.over = state.seat; state.seat = 1"),
        games=10,
    )
    assert report["problems"] == []
    assert [(row["players"], row["options"]) for row in report["checks"]] == [
        (players, options) for players in (2, 3) for options in ("default", "rounds=1", "rounds=3")
    ]
    assert "2 or 3 players" in printed(report.summary).splitlines()[-1]
    assert {note["kind"] for note in report["notes"]} == {"never legal", "no search", "no turns"}
    assert report["actions"][1] == {"kind": "claim", "actions": 3, "never_legal": 2}


def test_a_showdown_and_a_good_sampler_raise_no_alarm(here):
    assert checked("", **ONE_TABLE)["problems"] == []


def test_an_action_that_other_tables_may_allow_is_only_a_note(here):
    report = checked("dead action", games=3, players=2)
    assert report["passed"]
    assert "claim was never legal" in report["notes"][0]["message"]


def test_the_command_fails_and_its_advice_repeats_the_fault(command):
    checked("index", games=1)
    done = command("check", "flawed.py", "--games", 5, status=1)
    assert "Flawed failed the check: error." in done.stdout
    (advice,) = [line for line in done.stdout.splitlines() if line.startswith("Reproduce: ")]
    assert "IndexError" in command(*shlex.split(advice)[2:], status=1).stderr


def test_an_endless_loop_ends_the_check(here, monkeypatch):
    monkeypatch.setattr(playing, "STUCK_SECONDS", 0.5)
    loop = "    while __import__('os').path.exists('spin'):\n        pass\n"
    first = "    hand = state.hand[state.seat]\n"
    (here / "spin").touch()
    try:
        report = checked("", (first, loop + first), games=1)
    finally:
        (here / "spin").unlink()
    assert [problem["kind"] for problem in report["problems"]] == ["endless loop"]


def test_compiled_rules_that_differ_from_their_python_are_found(here):
    source = (GAMES / "flood.py").read_text("utf-8")
    overflowing = "+= 1 + ((state.turn + 2**31) * 2**62 > 2**63)"
    (here / "wraps.py").write_text(source.replace("+= 1", overflowing), encoding="utf-8")
    report = simulate.check("wraps.py", players=2, games=5, seed=1)
    assert [problem["kind"] for problem in report["problems"]] == ["differs from Python"]


@pytest.mark.parametrize(("game", "players"), [(GAMES / "partners.py", 4), ("pompom", 3)])
def test_shipped_games_raise_no_alarm(game, players):
    report = simulate.check(game, players=players, games=30, seed=1)
    assert json.loads(json.dumps(report.summary))["problems"] == []


def test_a_strategy_is_checked_with_teams_and_without_rivals():
    teams = simulate.check(GAMES / "partners.py", "counter", players=4, games=20, seed=1)
    together = simulate.check(GAMES / "flood.py", "deepest", players=2, games=20, seed=1)
    assert teams["passed"]
    assert [row["against"] for row in teams["strength"]] == ["random"]
    shares = {row["played_by"]: row["win_share"] for row in together["strength"]}
    assert shares["deepest"]["low"] > shares["random"]["high"]
