"""`cards` names planted flaws rightly, in small seeded studies. The benchmark has default ones."""

import json
from functools import cache

import numpy as np
import pytest

import reports
import simulate
from simulate.experiments.cards.subjects import subjects_of, taking_kinds
from simulate.experiments.studies import steps
from simulate.experiments.studies.steps import Slice
from simulate.loading.catalog import find_game, set_up
from simulate.loading.sources import Sources
from tests.cards import bazaar
from tests.cards.planted import FLAWS, verdicts
from tests.conftest import without_timing

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cards")]
BAZAAR = bazaar.__file__
TINY = {"train": 300, "games": 60, "learners": 2, "seed": 1}


@cache
def study(flaw, *names, **options):
    sizes = {"train": 30_000, "games": 2000, "learners": 3} | options
    return simulate.cards(BAZAAR, *names, rules={"planted": flaw}, seed=1, **sizes)


def priced():
    return study("cheap", "gem", "junk", price="cost", train=20_000)


def row_of(found, card):
    return next(row for row in found["cards"] if row["card"] == card)


def subjects(game, **given):
    spec = find_game(game, Sources())
    return subjects_of(set_up(spec, spec.default_players, {}, Sources()), **given)


@pytest.mark.parametrize("flaw", ["twins", "plan", "pair"])
def test_a_planted_flaw_is_named_rightly(flaw):
    assert FLAWS[flaw](study(flaw).summary)


def test_twins_are_worth_nothing_alone_and_are_confirmed_together():
    ruby = row_of(study("twins"), "ruby")
    assert ruby["worth"]["mean"] < 0.05 < 0.4 < ruby["joint_worth"]["low"]
    assert (ruby["replaced_by"], ruby["confirmed"]) == (["opal"], True)


def test_fair_cards_are_not_flagged_and_one_that_is_never_on_sale_is_unclear():
    said = verdicts(study("plan").summary)
    assert {said[card] for card in ("barn", "hall", "keep")} == {"useful"}
    assert said["gem"] == "unclear"
    assert study("plan")["pairs"] == []


def test_fair_cards_are_no_must_haves_though_nobody_can_do_without_them_all():
    rules = {"planted": "cheap", "gem.cost": 5}
    found = simulate.cards(BAZAAR, rules=rules, train=12_000, games=1000, learners=1, seed=1)
    assert "must-have" not in verdicts(found.summary).values()


def test_the_plan_that_free_play_would_miss_beats_all_others():
    found = study("plan")
    best = next(plan for plan in found["plans"] if plan["name"] == found["beats_all"])
    assert best["cards"][0] == "relic"
    assert best["takes"]["relic"] == pytest.approx(5, abs=0.3)
    assert best["win_share"]["low"] > 0.55


def test_a_cheap_card_breaks_even_near_the_price_of_its_like():
    found = priced()
    assert verdicts(found.summary) == {"gem": "must-have", "junk": "never worth it"}
    gem, junk = row_of(found, "gem"), row_of(found, "junk")
    assert gem["break_even"] in (5, 6)  # a hall has the same points, and costs 5
    worths = {row["price"]: row["worth"]["mean"] for row in gem["prices"]}
    assert worths[2] == gem["worth"]["mean"] > worths[3] > worths[4] > 0.05
    assert gem["taken"]["low"] > 0.95 and gem["first_turn"]["mean"] < 4
    assert junk["break_even"] == 0 and junk["taken"]["high"] < 0.1


def test_the_page_names_the_outliers_and_the_prices():
    page = reports.page(priced())
    assert "gem is a must-have; junk is never worth it" in page
    assert "It has cost 2, and breaks even at" in page
    chart = reports.figures(priced())["worth_and_price"]
    assert {"gem", "junk"} <= {text.get_text() for text in chart.axes[0].texts}


def test_alone_a_worth_is_in_points():
    found = study("cheap", players=1, train=10_000, learners=2)
    gem = row_of(found, "gem")
    assert verdicts(found.summary)["junk"] == "never worth it"
    # About six gems, each 3 points better than what else 2 coins buy.
    assert gem["verdict"] == "must-have" and 10 < gem["worth"]["mean"] < 20
    assert 1 < found["bars"]["must_have"] < 5
    assert "scores" in reports.page(found)


def test_a_large_saved_training_leaves_out_its_zeros():
    weights = np.zeros(2**19, np.float32)
    weights[[5, 70_000]] = 1, -2
    packed = steps._packed({"weights": weights, "notes.deals": np.array(3)})
    assert sum(values.nbytes for values in packed.values()) < weights.nbytes / 100
    assert np.array_equal(steps._unpacked(packed)["weights"], weights)
    assert steps._unpacked(packed).keys() == {"weights", "notes.deals"}


def test_a_strategy_plays_as_it_is(command):
    done = command("cards", BAZAAR, "Hut", "--with", "huts", "--games", 400, "--seed", 1, "--json")
    found = json.loads(done.stdout)
    (hut,) = found["cards"]
    assert hut["times"]["mean"] > 7
    assert found["overruled"] > 0 and found["training"] is None
    assert (found["certainty"]["level"], found["certainty"]["learners"]) == ("unsettled", 0)
    assert "--with" not in found["certainty"]["go_on"] and "--with huts" in found["repeat"]


def test_groups_are_judged_at_a_table_of_three(command):
    words = "--by", "Cost", "--players", 3, "--train", 300, "--games", 60, "--seed", 1
    shown = command("cards", BAZAAR, *words, "--out", "found").stdout
    rows = {row["card"]: row["members"] for row in simulate.load("found")["cards"]}
    assert rows["cost 3"] == ["barn", "junk"] and len(rows) == 5
    assert "cost 3" in shown and "Unsettled" in shown
    assert simulate.run(BAZAAR, "found", "random", "random", games=21)["games"] == 21


def test_an_interrupted_study_resumes_to_the_same_result(here, monkeypatch):
    whole = simulate.cards(BAZAAR, "hut", price="cost", threads=2, **TINY)
    carry_out, calls = Slice.carry_out, iter(range(20, -100, -1))

    def interrupted(*given):
        if not next(calls):
            raise KeyboardInterrupt
        return carry_out(*given)

    monkeypatch.setattr(Slice, "carry_out", interrupted)
    with pytest.raises(simulate.Interrupted) as stop:
        simulate.cards(BAZAAR, "hut", price="cost", out="found", threads=1, **TINY)
    assert "pending" in stop.value.result.summary
    monkeypatch.setattr(Slice, "carry_out", carry_out)
    assert without_timing(simulate.resume("found").summary) == without_timing(whole.summary)


def test_a_cluster_finds_the_same():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "processes": False, "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        there = simulate.cards(BAZAAR, "hut", cluster=cluster, **TINY)
    assert without_timing(there.summary) == without_timing(
        simulate.cards(BAZAAR, "hut", **TINY).summary
    )


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["pig"], "No action of Pig names a card"),
        ([BAZAAR, "hutt"], "'hut'"),
        ([BAZAAR, "--action", "save"], "buy"),
        ([BAZAAR, "--by", "colour"], "cost"),
        ([BAZAAR, "--price", "planted"], "needs numbers"),
        ([BAZAAR, "--price", "copies"], "cannot change copies"),
        (["pompom", "--price", "value"], "cannot change value"),
        ([BAZAAR, "--train", "0"], "needs --with"),
        ([BAZAAR, "--with", "huts", "--learners", "2"], "no use here"),
    ],
)
def test_bad_input_is_refused_before_any_game(command, words, said):
    assert said in command("cards", *words, status=2).stderr


@pytest.mark.parametrize(
    ("kinds", "taking"),
    [
        (["play", "buy_card", "trash"], ["buy_card"]),
        (["play", "discard"], ["play"]),
        (["pass"], ["pass"]),
        (["spiele", "kaufe"], ["spiele", "kaufe"]),
    ],
)
def test_taking_a_card_is_told_from_its_other_uses(kinds, taking):
    assert taking_kinds(kinds) == taking


def test_a_ban_covers_every_action_on_a_card_unless_one_kind_is_given():
    every, bought = subjects("deck_builder"), subjects("deck_builder", action=["Buy"])
    assert (len(every.sets["use Mill"]), len(every.sets["take up Mill"])) == (4, 2)
    assert bought.sets["use Mill"] == bought.sets["take up Mill"] == every.sets["take up Mill"][:1]


def test_a_card_with_two_tags_joins_both_groups():
    groups = {
        s.name: [card.name for card in s.cards] for s in subjects("deck_builder", by="type").every
    }
    assert "Orchard" in groups["Land"] and "Orchard" in groups["Action"]


def test_the_built_in_games_offer_their_cards():
    by_value = {s.name: len(s.cards) for s in subjects("pompom", by="value").every}
    alone = dict.fromkeys(["frost", "drought", "hail", "vole", "insurance"], 1)
    assert by_value == {f"value {value}": 8 for value in range(1, 7)} | alone
    buildings = subjects("pompeji", by="building")
    assert [s.name for s in buildings.every] == [f"building {n}" for n in range(1, 12)]
    assert buildings.sets["use building 3"] == (simulate.pompeji.card(3),)
