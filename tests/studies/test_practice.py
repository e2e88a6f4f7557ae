"""An action is called dead only after a player has practised with it."""

import pytest

import simulate
from tests.cards import bazaar
from tests.reports.results import printed
from tests.studies import kilns
from tests.studies.conftest import STALLS

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("here"), pytest.mark.xdist_group("studies")]


def playtest(planted, *strategy, **options):
    sizes = {"players": 2, "games": 3000, "seed": 1} | options
    return simulate.playtest(bazaar.__file__, *strategy, rules={"planted": planted}, **sizes)


@pytest.mark.parametrize(("planted", "needed"), [("plan", "buy relic"), ("pair", "buy bow")])
def test_a_card_that_pays_only_within_a_plan_is_taught_and_is_not_dead(planted, needed):
    result = playtest(planted, learners=1, train=20_000)
    taken = {row["action"]: row["chosen"] for row in result["actions"]}
    assert taken[needed]["low"] > 0.3
    assert result["training"]["rounds"] > 1
    assert "buy junk" in result["dead"] and needed not in result["dead"]
    assert "even with practice" in " ".join(printed(result.summary).split())


def test_a_plan_that_beats_a_named_player_unsettles_its_verdict():
    plain = simulate.learn(bazaar.__file__, games=10_000, players=2, seed=1, out="plain")
    result = playtest("plan", str(plain.folder), train=20_000)
    assert "buy relic" not in result["dead"]
    assert result["certainty"]["level"] == "unsettled"
    assert "shuns “buy relic”" in result["certainty"]["why"]


@pytest.mark.parametrize(("price", "least"), [(0, 0.3), (6, 0.15)])
def test_an_action_that_opens_choices_is_practised_until_they_are_learned(price, least):
    """At a price, one who builds at the first chance loses, so the moment must be learned too."""
    sizes = {"learners": 1, "train": 12_000, "games": 2000, "seed": 1}
    result = simulate.playtest(kilns.__file__, rules={"price": price}, **sizes)
    assert result["training"]["rounds"] > 1
    assert "build" not in result["dead"]
    taken = {row["action"]: row["chosen"] for row in result["actions"]}
    assert taken["build"]["low"] > least


def test_without_training_no_action_is_called_dead():
    learned = simulate.learn(STALLS, rules={"dud": True}, games=6000, seed=1, out="learned")
    result = simulate.playtest(
        STALLS, str(learned.folder), rules={"dud": True}, players=2, train=0, games=3000, seed=1
    )
    assert result["dead"] == result["practice"] == []
    assert "dead action" in result["certainty"]["doubts"]
