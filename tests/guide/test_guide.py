"""`guide`: what it finds, that its figures are true, and that its text, file and play agree."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import reports
import simulate
from simulate.experiments.guide import Guide, interpreter
from simulate.experiments.guide.arena import Arena, Pilot
from simulate.experiments.guide.fitting.regret import Regret
from simulate.experiments.guide.rules import Condition, Rule, RuleSet
from simulate.experiments.guide.source import source_of
from simulate.experiments.guide.trials import machine_of
from simulate.experiments.guide.vocabulary import vocabulary_of
from simulate.experiments.guide.wording import explanations, sentence
from simulate.experiments.shared.request import Request
from simulate.experiments.studies.context import StudyContext
from tests.conftest import covers, without_timing
from tests.reports.conftest import idle_tabs, open_page  # noqa: F401 - fixtures
from tests.reports.test_print import sheets_of

pytestmark = pytest.mark.slow

FAIR = str(Path(__file__).with_name("fair.py"))
AT_RISK, LEAD = "view.at_risk", "lead(view, view.banked)"
ROLL = Rule("roll")


def holding_at(total, other="", eighths=0):
    hold = Rule("hold", (Condition(AT_RISK, ">=", total, other, eighths),))
    return RuleSet("list", (hold, ROLL))


def arena_of(game, teacher, **options):
    study = Guide(Request.new("guide", game, options, strategy=teacher, lines=None, train=None))
    return Arena(StudyContext(study.parts, {}), study.setup, teacher, seed=1, games=20)


def tallies_of(arena, guides, deals):
    trial = arena.trial(arena.part("a test", guides, slips=True))
    trial.compile()
    return trial.chunk(0, deals, None).tallies


@pytest.fixture(scope="module")
def pig(tmp_path_factory):
    out = tmp_path_factory.mktemp("guide") / "pig"
    return simulate.guide("pig", "hold_at:total=8", lines=2, games=1000, seed=1, out=out)


def test_it_improves_on_a_poor_teacher_by_games(pig):
    assert (pig["form"], len(pig["rules"])) == ("list", 2)
    (total,) = re.findall(r'"at risk" is at (?:least|most) (\d+)', str(pig["rules"][0]["text"]))
    assert int(total) > 11
    assert pig["cost"]["high"] < -0.05
    assert pig["cost"]["mean"] == pytest.approx(0.5 - pig["win_share"]["mean"])
    assert [row["rules"] for row in pig["curve"]] == [0, 1, 2]
    assert pig["curve"][0]["win_share"]["high"] < pig["curve"][2]["win_share"]["low"]


def test_the_file_wins_what_the_summary_says(pig):
    played = simulate.run("pig", pig["strategy"], "hold_at:total=8", games=40_000, seed=2)
    assert covers(pig["win_share"], played["strategies"][0]["win_share"]["mean"])
    source = (pig.folder / "guide.py").read_text("utf-8")
    assert len(source.splitlines()) < 30
    assert all(rule["text"][:60] in source for rule in pig["rules"])


def test_a_rules_worth_is_what_the_file_loses_without_it(pig, here):
    source = (pig.folder / "guide.py").read_text("utf-8")
    Path("less.py").write_text(source.replace("if action == Do.", "if False and action == Do.", 1))
    shares = [
        simulate.run("pig", file, "hold_at:total=8", games=40_000, seed=2)["strategies"][0]
        for file in (pig["strategy"], "less.py::guide")
    ]
    whole, less = (row["win_share"]["mean"] for row in shares)
    assert covers(pig["rules"][0]["worth"], whole - less)


def test_an_example_is_a_position_in_which_the_file_makes_that_move(pig):
    for rule in pig["rules"]:
        at_risk = re.search(r"at_risk = (\d+)", rule["example"]["position"])
        for fact in (fact for fact in rule["example"]["facts"] if "at risk" in fact):
            assert fact == f'"at risk" is {at_risk[1]}'
        assert rule["text"].lower().startswith(rule["example"]["move"])
    assert (pig["mistake"]["played"], pig["mistake"]["better"]) == ("roll", "hold")


def test_a_guide_that_forks_gains_what_it_would_in_games_of_its_own():
    arena, guides = arena_of("pig", "hold_at"), [holding_at(20), holding_at(25, LEAD, -1)]
    guides += [holding_at(20), RuleSet("list", (ROLL,)), RuleSet("table")]
    together = tallies_of(arena, guides, 200)["sums"]
    alone = np.hstack([tallies_of(arena, [guide], 200)["sums"] for guide in guides])
    assert (together[:, 1:] == alone[:, 1:] - alone[:, :1]).all()
    assert [bool(gains.any()) for gains in together.T[1:]] == [True, False, True, True]


def guide_of_all_words(vocabulary, form):
    """Each quantity is in a rule, as a condition and, if it is an amount, as what it counts."""
    rng, rules = np.random.default_rng(1), []
    amounts = [c for c in vocabulary.of_position if vocabulary.quantities[c].sort == "amount"]
    of_moves = [(kind.name, code) for kind in vocabulary.kinds.values() for code in kind.quantities]
    of_position = [(rng.choice([*vocabulary.kinds]), code) for code in vocabulary.of_position]
    for kind, code in rng.permutation(of_moves + of_position).tolist():
        quantity, points = vocabulary.quantities[code], int(rng.choice([-3, 2, 5]))
        test, per = Condition(code, "==", int(rng.integers(2))), ("", 0)
        if quantity.sort == "choice":
            test = Condition(code, str(rng.choice(["==", "!="])), min(quantity.values))
        elif quantity.sort == "amount":
            moving = str(rng.choice(amounts)), int(rng.choice([-16, -2, 1, 8]))
            test = Condition(code, str(rng.choice([">=", "<="])), int(rng.integers(3)), *moving)
            per = (code, int(rng.choice([-1, 1]))) if form == "table" or points > 0 else per
        if quantity.is_square and form == "table":
            by_square = (int(rng.integers(-9, 9)) * (n in quantity.values) for n in range(90))
            rules.append(Rule(kind, (), 0, code, 0, tuple(by_square)))
        else:
            rules.append(Rule(kind, (test,), points, *per))
    return RuleSet(form, tuple(rules[:12] if form == "list" else rules))


def interpreting(setup, guide):
    machine = machine_of(setup)
    own, (_, points) = interpreter.Program(machine, [guide]), interpreter._scorer(machine.measure)
    own = own.interpreter()

    @simulate.scorer(setup.game.source.declaration, compiled=False)
    def interpreted(view, action, params, rng):
        own.now, own.legal[0] = own.now + 1, action
        return points(own, view, 0, 0)

    return interpreted


@pytest.mark.parametrize(
    ("game", "form", "options"),
    [
        (FAIR, "table", {"players": 3, "games": 6, "rules": {"drum.price": 7}}),
        (FAIR, "list", {"games": 30}),
        ("pig", "table", {"players": 3, "games": 1, "rules": {"goal": 10}}),
        ("pompeji", "table", {"games": 1}),
        ("pompom", "table", {"games": 2}),
    ],
    ids=["fair table", "fair list", "pig", "pompeji", "pompom"],
)
def test_the_file_plays_the_games_of_the_interpreter(game, form, options, here, unrecorded):
    setup = arena_of(game, "random", **options).setup
    vocabulary = machine_of(setup).vocabulary
    guide = guide_of_all_words(vocabulary, form)
    Path("written.py").write_text(source_of(guide, setup.game, vocabulary, here), "utf-8")
    written, interpreted, random = (
        simulate.run(game, player, seed=1, **options)["digest"]
        for player in ("written.py::guide", interpreting(setup, guide), "random")
    )
    assert written == interpreted != random


@pytest.mark.parametrize("form", ["list", "table"])
def test_a_fit_expects_the_moves_that_the_interpreter_makes(form):
    arena = arena_of("pig", "hold_at")
    guide = guide_of_all_words(machine_of(arena.setup).vocabulary, form)
    guide = RuleSet(form, tuple(r for r in guide.rules if "(view, action" not in str(r)))
    sample = arena.sampler("a test", guide).sample(200)
    points = Regret(sample).points(guide)
    assert len(set(points)) > 2
    assert (points[sample.row_of("chosen")] == np.maximum.reduceat(points, sample.starts)).all()


def test_without_luck_a_guide_is_fitted_to_many_lines_of_play():
    arena = arena_of("pig", "hold_at")
    lucky, luckless = (replace(arena, pilot=Pilot(40, 1, 1, luck)) for luck in (True, False))
    # Only a random move of its own lets a player who never holds get any points.
    for one, scores in ((lucky, False), (luckless, True)):
        sample = one.sampler("a test", RuleSet("list", (ROLL,))).sample(200)
        assert sample.values("roll", "view.banked[view.seat]").any() == scores


def test_no_rule_may_hang_on_luck_or_on_a_fraction():
    sample = arena_of(FAIR, "random").sampler("a test", None).sample(6)
    assert "points_gained(view, action)" in sample.usable("sell")
    assert "wins_at_once(view, action)" not in sample.usable("rob")
    features = [code for code in sample.usable("") if "feature" in code]
    assert features == ["feature_of(view, describe, Sees.free_booths)"]


def test_rules_are_in_the_games_own_words():
    pig, fair = (machine_of(arena_of(game, "random").setup).vocabulary for game in ("pig", FAIR))
    holding = holding_at(21, LEAD, -1)
    assert sentence(holding, holding.rules[0], pig) == (
        'Hold if "at risk" is at least 21 minus an eighth of your lead in "banked".'
    )
    tests = Condition("Do.sell.good(action)", "==", 2), Condition("view.raining", "==", 0)
    rule = Rule("sell", tests, 3, "view.purse[view.seat]", -2)
    assert sentence(RuleSet("table"), rule, fair) == (
        'Sell Drum if "raining" is not true: +3, minus 2 × your "purse".'
    )


def test_counts_are_short_phrases_and_each_word_of_them_is_explained():
    fair, pompeji = (vocabulary_of(arena_of(game, "random").setup) for game in (FAIR, "pompeji"))
    booths, table = "feature_of(view, describe, Sees.free_booths)", RuleSet("table")
    rule = Rule("pass", (Condition("len(view.hand)", "<=", 0),), 0, booths, 2)
    assert sentence(table, rule, fair) == (
        'Pass, with no cards in your "hand": plus 2 for each of the booths to let.'
    )
    rule = Rule("to", (Condition("tiles_left(view)", "<=", 19),), 6, "shortfall(view, action)", -1)
    assert sentence(table, rule, pompeji) == (
        "Run to a square, with fewer than 20 tiles in the bag: +6, minus 1 per step short."
    )
    between = rule.where(Condition("tiles_left(view)", ">=", 5))
    assert "if the number of tiles in the bag is from 5 to 19:" in sentence(table, between, pompeji)
    settle, run, steps_out, steps_short, arriving = explanations(RuleSet("table", (rule,)), pompeji)
    assert arriving.startswith("For a piece that would settle on a square or run to it")
    assert settle.startswith("To settle is")  # which only the last explanation uses
    assert run.startswith("To run is")
    assert steps_out.startswith("A square's steps out are")
    assert steps_short.startswith("A square's steps short are its steps out")


def test_a_users_game_gets_a_guide_that_resumes(command, here, monkeypatch):
    shutil.copy(FAIR, "my-fair.py")
    monkeypatch.setattr("simulate.experiments.guide.tuning._ROUNDS", 1)
    monkeypatch.setattr("simulate.experiments.guide.drafting._ROUNDS", 1)
    words = "guide", "my-fair.py", "dearest", "--games", 12, "--seed", 1, "--lines", 3
    with monkeypatch.context() as patch:
        patch.setattr("simulate.experiments.guide.judging._illustrations", interrupt)
        command(*words, "--out", "runs/one", status=130)
    assert "pending" in simulate.load("runs/one").summary
    assert "Sell " in command("resume", "runs/one").stdout
    resumed = simulate.load("runs/one").summary
    shutil.rmtree("runs/one")
    whole = json.loads(command(*words, "--out", "runs/one", "--threads", 2, "--json").stdout)
    assert without_timing(resumed) == without_timing(whole)
    assert whole["strategy"] == "runs/one/guide.py::guide"
    compared = simulate.run("my-fair.py", whole["strategy"], "random", games=100, seed=1)
    assert compared["strategies"][0]["win_share"]["low"] > 0.7


def interrupt(*_):
    raise KeyboardInterrupt


def test_a_cluster_finds_the_same_guide(pig, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
        options = {"games": 1000, "seed": 1, "out": tmp_path / "pig", "cluster": cluster}
        found = simulate.guide("pig", "hold_at:total=8", lines=2, **options)
    assert (found["rules"], found["digest"]) == (pig["rules"], pig["digest"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--lines", "0"], "lines"),
        (["--lines", "31"], "30"),
        (["hold_at", "--train", "100"], "--train has no use here"),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(command, here, words, message):
    assert message in command("guide", "pig", *words, status=2).stderr
    assert not list(here.iterdir())


def test_fifteen_long_rules_print_on_one_sheet(pig, open_page):  # noqa: F811
    rules = [pig["rules"][0] | {"text": f"Rule{n} <b> " + "of many words " * 12} for n in range(15)]
    page = open_page(reports.page(simulate.Result(pig.summary | {"rules": rules})))
    (sheet,) = [sheet for sheet in sheets_of(page) if sheet.strip()]
    assert all(f"Rule{n} <b>" in sheet for n in range(15))
    assert "by number of rules" in sheet
