"""The guides to Pom Pom and Pompeji: their pages, strategies and advice all say the same."""

import html
from dataclasses import replace

import pytest

import simulate
from benchmarks.shipping.files import GAMES, made_files
from benchmarks.shipping.markets import at_one_table
from reports.commands.review.mistakes import Mistake
from reports.play import server
from simulate import Rng
from simulate.engine.wording import legal_actions
from simulate.experiments.guide.rules import Condition, Rule, RuleSet
from simulate.experiments.guide.shipped import shipped_guide
from simulate.games.pompom.actions import DRAW, PROPOSE
from simulate.loading.catalog import built_in, find_game

TABLES = [
    *(("pompom", players, {}) for players in range(2, 7)),
    ("pompeji", 2, {"edition": "mayfair-2013", "dual_vents": True}),
    ("pompeji", 3, {"edition": "amigo-2004"}),
    ("pompeji", 4, {}),
]


@pytest.mark.parametrize("game", GAMES)
def test_the_strategy_and_the_page_are_made_from_the_data(game):
    guide, files = shipped_guide(find_game(game)), made_files(game)
    for path, text in files.items():
        assert path.read_text("utf-8") == text, "run `python -m benchmarks.shipping`"
        words = " ".join(text.replace("#", "").split())
        assert all(rule in words for rule in guide.text().rules)
    assert 10 < guide.rules.lines <= 15


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players", "rules"), TABLES)
def test_the_advice_is_what_the_strategy_plays(game, players, rules, unrecorded):
    guide, strategy = shipped_guide(find_game(game)), built_in(find_game(game))["guide"]
    tuned = replace(guide, rules=at_one_table(guide, players), charts=())
    played = simulate.trace(game, "guide", players=players, rules=rules, seed=1)
    assert not played.fault
    deciding = set()
    for state, action in zip(played.states, played.actions, strict=False):
        best = guide.best_moves(state)
        assert {action, strategy(state, Rng(action))} <= {*best}
        assert tuned.best_moves(state) == best
        if others := [*{*legal_actions(played.match.setup, state).values()} - {*best}]:
            deciding.add(guide.reason(state, action, min(others)).rule)
    text = guide.text()
    assert len(deciding) > 4
    assert deciding <= {*text.rules, text.map_rule}


@pytest.mark.parametrize("form", ["list", "table"])
def test_the_rule_that_decides_depends_on_the_other_move(form, unrecorded):
    state = simulate.trace("pompom", "guide", seed=1).states[0]
    late = Rule("draw", (Condition("cards_left(view)", "<=", 3),), 9)
    rules = late, Rule("propose", (), -5), Rule("draw", (), 2)
    guide = replace(shipped_guide(find_game("pompom")), rules=RuleSet(form, rules))
    assert guide.best_moves(state) == [DRAW]
    reason = ([], "Draw.", []) if form == "list" else ([2, -5], "Propose a new row: -5.", [])
    assert guide.reason(state, DRAW, PROPOSE) == reason
    assert guide.reason(state, DRAW, DRAW) is guide.reason(state, PROPOSE, DRAW) is None


def test_a_review_gives_the_guides_reason_where_it_agrees(unrecorded):
    game = simulate.play("pompom", "guide", seat=0, seed=1, players=2)
    while not game.over:
        game.move(game.legal[0])
    summary, guide = game.review("guide", games=40, seed=1).summary, shipped_guide(game.setup.game)
    agreed = 0
    for row in summary["costliest"]:
        state, why = game.trace.states[row["step"]], Mistake(summary, row).why
        best, legal = guide.best_moves(state), legal_actions(game.setup, state)
        agrees = legal[row["better"]] in best and legal[row["action"]] not in best
        assert why[0].startswith("The game’s guide agrees: it rates “") == agrees
        assert any(rule in why[0] for rule in guide.text().rules) == agrees
        agreed += agrees
    assert agreed


@pytest.mark.parametrize("game", [*GAMES, "pig"])
def test_the_play_page_links_a_guide_if_there_is_one(game):
    client = server.app_for(simulate.play(game, "random", seed=1)).test_client()
    answer, guide = client.get("/guide"), shipped_guide(find_game(game))
    assert ('href="/guide"' in client.get("/").text) == (game in GAMES)
    assert answer.status_code == (200 if game in GAMES else 404)
    if guide:
        text = guide.text()
        assert text.in_short and text.in_short in html.unescape(answer.text)
        assert all(line in html.unescape(answer.text) for line in text.rules + text.glossary)
        assert ("<svg" in answer.text, "<table" in answer.text) == (
            game == "pompeji",
            game == "pompom",
        )
