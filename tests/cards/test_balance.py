"""`balance` with goals on cards mends planted prices, or says that it cannot."""

import math
from copy import deepcopy
from functools import cache

import pytest

import reports
import simulate
from simulate.experiments.balance.card_goals import card_goal, separate_goals
from simulate.experiments.studies.steps import Slice
from tests.cards import bazaar
from tests.conftest import without_timing
from tests.games.suite import match_of
from tests.reports.results import estimate, findings_of, printed

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cards")]
BAZAAR = bazaar.__file__
TINY = {"train": 40, "games": 60, "learners": 1, "seed": 1, "rules": {"planted": "cheap"}}
TINY |= {"vary": {"gem.cost": "3"}, "goals": ["gem.worth=9..11%", "turns<=20"]}
SMALL = {"train": 2000, "games": 2000, "learners": 2, "seed": 1}


def goal(text, varied=("gem.cost",)):
    return card_goal(text, match_of(BAZAAR, ["random"] * 2).setup, varied)


def row_of(table, card):
    return next(row for row in table["cards"] if row["card"] == card)


@cache
def tiny():
    return simulate.balance(BAZAAR, **TINY)


def test_a_cheap_card_gets_about_the_price_of_its_like():
    question = {
        "vary": {"gem.cost": "2..8"},
        "goals": "no-must-have",
        "rules": {"planted": "cheap"},
    }
    found = simulate.balance(BAZAAR, **question, **SMALL)
    price = found["changes"]["gem.cost"]
    assert found["met"] and price in (4, 5)  # a hall has the same points, and costs 5
    before, after = (row_of(found[version], "gem") for version in ("before", "after"))
    assert before["worth"]["low"] > 0.3 and after["worth"]["high"] < 0.2
    assert "ruby" not in [row["card"] for row in found["after"]["cards"]]  # it is not on sale
    assert f"gem is too cheap. Make it cost {price} instead of 2." in findings_of(found.summary)[0]
    assert "Verdict after" in reports.page(found)
    # Only the player that is told the prices has seen all of them.
    tried = {row["changes"]: row["measures"][0]["value"]["mean"] for row in found["tried"]}
    assert len(tried) == 7 and tried["no change"] > 0.3 > 0.15 > tried["gem.cost=6"]


def test_a_dear_card_gets_cheaper():
    question = {"vary": {"hall.cost": "4,5,9"}, "goals": "no dead card: hall"}
    found = simulate.balance(BAZAAR, **question, rules={"hall.cost": 10}, **SMALL | {"train": 1000})
    assert found["met"] and found["changes"]["hall.cost"] in (4, 5)
    assert row_of(found["before"], "hall")["verdict"] == "never worth it"
    assert "hall is too expensive. Make it cost" in findings_of(found.summary)[0]


def test_no_price_helps_a_card_that_does_nothing():
    question = {"vary": {"junk.cost": "2"}, "goals": "no-useless-card among junk"}
    found = simulate.balance(BAZAAR, **question, **SMALL | {"train": 1000})
    assert not found["met"] and found["goals"][0]["missed_after"] == ["junk"]
    assert not any(row["met"] for row in [*found["tried"], *found["finalists"]])
    assert "cannot tell whether a price meets the goal" in findings_of(found.summary)[0]
    settled = deepcopy(found.summary)
    settled["certainty"] |= {"level": "settled", "doubts": []}
    settled["goals"][0]["clearly"] = True
    assert "no price was found that meets the goal" in findings_of(settled)[0]
    assert "junk is never worth it" in " ".join(printed(found.summary).split())


def test_a_small_study_cannot_tell():
    found = tiny()
    assert found["certainty"]["level"] == "unsettled"
    assert "cannot tell whether a price meets every goal" in findings_of(found.summary)[0]
    assert [row["measure"] for row in found["goals"]] == ["gem.worth", "turns"]
    assert "gem.worth=9..11%" in found["certainty"]["go_on"]


def test_a_price_that_nobody_can_pay_mends_nothing():
    question = {"vary": {"hut.cost": "59"}, "goals": ["hut.worth=0+-0.1%", "no-dead-card"]}
    found = simulate.balance(BAZAAR, "random", **question, train=0, games=200, seed=1)
    dear = next(row for row in found["tried"] if row["changes"] == "hut.cost=59")
    assert [cell["value"] and cell["value"]["mean"] for cell in dear["measures"][:2]] == [0, None]
    assert not (dear["met"] or found["met"])


def test_a_card_that_is_not_on_sale_keeps_its_price_and_a_dear_one_does_not():
    question = {"vary": {"gem.cost": "1,3", "hut.cost": "2"}, "goals": "hut.worth>=90%"}
    found = simulate.balance(
        BAZAAR, "random", **question, rules={"hut.cost": 59}, train=0, games=200, seed=1
    )
    assert {row["changes"] for row in found["tried"]} == {"no change", "hut.cost=2"}


def test_it_resumes_to_the_same_result_and_can_be_extended(here, monkeypatch):
    whole, carry_out, calls = tiny(), Slice.carry_out, iter(range(44, -100, -1))

    def interrupted(*given):
        if not next(calls):
            raise KeyboardInterrupt
        return carry_out(*given)

    monkeypatch.setattr(Slice, "carry_out", interrupted)
    with pytest.raises(simulate.Interrupted):
        simulate.balance(BAZAAR, out="found", **TINY)
    monkeypatch.setattr(Slice, "carry_out", carry_out)
    assert without_timing(simulate.resume("found").summary) == without_timing(whole.summary)
    longer = simulate.resume("found", games=200)
    assert longer["finalists"] == whole["finalists"]
    assert longer["after"]["cards"] != whole["after"]["cards"]


def test_a_cluster_finds_the_same():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "processes": False, "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        there = simulate.balance(BAZAAR, cluster=cluster, **TINY)
    assert without_timing(there.summary) == without_timing(tiny().summary)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("need", ["no-must-have", "No must-haves", "no_musthave", "no card is a must-have"]),
        ("waste", ["no-dead-card", "no dead cards", "NO-USELESS", "none is never worth it"]),
    ],
)
def test_a_goal_on_all_cards_is_read_as_people_type_it(kind, texts):
    assert {(goal(text).kind, len(goal(text).cards)) for text in texts} == {(kind, 11)}


@pytest.mark.parametrize(
    "text", ["gem.worth<=10%", "Gem.Worth ≤ 0.1", "worth of gem < 10%", "gem's worth<=10%"]
)
def test_a_bound_on_a_worth_is_read_as_people_type_it(text):
    found = goal(text)
    assert (found.measure, found.low, found.high) == ("gem.worth", -math.inf, 0.1)


def test_a_goal_may_list_cards():
    first, *others = separate_goals("no-must-have except Keep, hall and gem, fair, no-dead-card")
    assert others == ["fair", "no-dead-card"]
    assert goal(first).left_out == ["hall", "keep", "gem"] and len(goal(first).cards) == 8
    assert goal("no-dead-card:junk+hut").cards == ["hut", "junk"]


def test_mending_one_card_counts_and_the_noise_of_a_bystander_does_not():
    def miss(gem, keep):
        worths = {"need: gem": estimate(gem, 0.01), "need: keep": estimate(keep, 0.01)}
        return goal("no-must-have").miss(worths)

    assert miss(0.3, 0.5) > miss(0.2, 0.5) > miss(0.1, 0.5) == miss(0.1, 0.4) > 0 > miss(0.1, 0.1)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["pig", "--vary", "goal", "--goal", "no-must-have"], "No action of Pig names a card"),
        (["--goal", "gemm.worth<=10%"], "'gem'"),
        (["--goal", "no-must-have except hutt"], "'hut'"),
        (["--goal", "gem.worth<=10"], "write 10% or 0.1"),
        (["--goal", "gem.worth<=10%", "--players", "1"], "in points"),
        (["--goal", "no-bad-cards"], "no-dead-card"),
    ],
)
def test_a_bad_goal_is_refused_before_any_game(command, words, said):
    game = [] if words[0] == "pig" else [BAZAAR, "--vary", "gem.cost"]
    assert said in " ".join(command("balance", *game, *words, status=2).stderr.split())
