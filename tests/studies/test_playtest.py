"""`playtest`: each planted flaw is named, and nothing else."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import reports
import simulate
from simulate.experiments.playtest.skill import RANDOM_SHARES, Skill
from simulate.experiments.shared.request import Request
from simulate.experiments.studies import sizing
from tests.conftest import covers, without_timing
from tests.experiments import dice
from tests.reports.results import estimate, findings_of, interrupted, printed
from tests.solved import VALUES, file_of
from tests.studies.conftest import STALLS

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("here"), pytest.mark.xdist_group("studies")]
SIZES = {"train": 12_000, "games": 3000}


@cache
def verdict_on(seed=1, learners=None, **rules):
    quick = {"players": 2, "learners": learners or 1} if rules else {"learners": learners}
    return simulate.playtest(STALLS, rules=rules, seed=seed, **quick, **SIZES)


def messages(result):
    return {warning["kind"]: warning["message"] for warning in result["warnings"]}


def test_a_sound_game_gets_no_warning():
    result = verdict_on()
    assert result["warnings"] == []
    assert [row["players"] for row in result["fairness"]] == [2, 3]
    assert result["seat_gap"]["low"] == 0
    assert result["turns"]["mean"] == result["length"]["median"] == 12
    assert result["metrics"][0]["value"]["mean"] > 0.95
    assert result["training"]["unsettled"] == []
    assert "found nothing wrong" in findings_of(result.summary)[0]
    assert result["certainty"]["level"] == "settled" and result["certainty"]["go_on"] is None
    assert findings_of(result.summary)[0].startswith("Settled: ")
    assert "4 independent learners agree" in " ".join(findings_of(result.summary))


@pytest.mark.parametrize(
    ("rules", "kind", "words"),
    [
        ({"bonus": 3}, "unfair seats", "seat 0 wins"),
        ({"reward": 0}, "little skill", "at random"),
        ({"dud": True}, "dead action", "“burn” is never"),
        ({"jackpot": True}, "dominant action", "“grab” is no real choice"),
        ({"jams": True}, "does not end", "after 60 steps"),
    ],
)
def test_a_planted_flaw_is_named(rules, kind, words):
    found = messages(verdict_on(**rules))
    assert list(found) == [kind]
    assert words in found[kind]
    assert found[kind] in " ".join(printed(verdict_on(**rules).summary).split())


def test_an_action_that_is_never_legal_is_dead(write):
    source = Path(dice.__file__).read_text("utf-8").replace("    allow(Do.roll)\n", "")
    name = write(source.partition("@strategy")[0], "dull.py", header="")
    result = simulate.playtest(name, train=8, games=20, seed=1)
    assert messages(result)["dead action"] == "“roll” is never legal."


CLAIMS = """
from simulate import strategy
from simulate.kit import Actions, Game, State, action, is_legal, number

class Table(State):
    can_claim: bool
    winner = number(0, 1)

class Do(Actions):
    draw, claim, resign = action(), action(), action()

game = Game("claims", Table, Do, players=2, compiled=False)

@game.legal
def legal(view, allow):
    allow(Do.claim if view.can_claim else Do.draw)
    allow(Do.resign, when=view.can_claim)

@game.apply
def apply(state, action, chance):
    state.over = action != Do.draw
    state.winner = state.seat if action == Do.claim else 1 - state.seat
    state.can_claim = chance.roll(4) > 1
    state.end_turn()

@game.won
def won(state, seat):
    return state.winner == seat

@strategy(game, compiled=False)
def keen(view, params, rng):
    return Do.claim if is_legal(view, Do.claim) else Do.draw
"""


def test_taking_a_win_is_no_flaw(write):
    name = write(CLAIMS, "claims.py", header="")
    result = simulate.playtest(name, f"{name}::keen", train=0, games=440, seed=1)
    _, claim, resign = result["actions"]
    assert (claim["habit"], claim["wins_at_once"], resign["habit"]) == ("always", True, "never")
    assert claim["over_others"]["low"] > 0 and claim["over_others_cases"] >= 100
    assert result["dead"] == result["dominant"] == []


def test_ties_are_named_and_choices_that_change_nothing_are_counted():
    result = verdict_on(capped=True)
    assert "many ties" in messages(result)
    assert result["choices"]["no_difference"]["mean"] > 0.8
    assert verdict_on()["choices"]["no_difference"]["mean"] < 0.3


def test_forced_decisions_are_counted():
    # One game in ten is 60 forced steps, and the others are 12 choices.
    assert covers(verdict_on(jams=True)["choices"]["forced"], 6 / (6 + 0.9 * 12))


def test_skill_is_nil_where_choices_do_not_matter_and_agrees_between_players():
    assert covers(verdict_on(reward=0)["skill"], 0)
    first, second = verdict_on()["skill"], verdict_on(2, learners=1)["skill"]
    assert first["low"] > 0.4
    assert first["mean"] == pytest.approx(second["mean"], abs=0.04)


def points_lead(turns, chance_of_hit=1.0):
    """The chances of each lead over a perfect rival, from the lowest up, and where 0 lies."""
    die = np.r_[0, np.full(6, 1 / 6)]
    own = rival = np.ones(1)
    for _ in range(turns):
        own = np.convolve(own, np.convolve(die, [1 - chance_of_hit, 0, 0, chance_of_hit]))
        rival = np.convolve(rival, np.convolve(die, [0, 0, 0, 1]))
    return np.convolve(own, rival[::-1]), len(rival) - 1


def share_with(lead, zero, head_start=0):
    return lead[zero - head_start + 1 :].sum() + lead[zero - head_start] / 2


def test_a_settled_verdict_covers_the_exact_shares():
    result, exact = verdict_on(learners=4, bonus=3), share_with(*points_lead(6), 3)
    assert result["certainty"]["level"] == "settled"
    assert covers(result["seats"][0]["win_share"], exact)
    assert covers(result["seat_gap"], 2 * exact - 1)
    assert result["seat_gap"]["high"] - result["seat_gap"]["low"] < 0.15
    assert [row["player"] for row in result["by_player"]] == ["random", "half trained", "trained"]


def test_a_weak_player_is_beaten_and_leaves_the_verdict_open():
    result = simulate.playtest(STALLS, "random", players=2, seed=1, train=4000, games=20_000)
    certainty, most = result["certainty"], 1 - share_with(*points_lead(6, 1 / 3))
    assert certainty["level"] == "unsettled" and "far from best play" in certainty["why"]
    assert covers(certainty["exploitability"], most - 0.5)
    assert certainty["open"]["seat_gap"]["high"] > 0.8 > 0.05 > result["seat_gap"]["high"]
    assert certainty["go_on"].endswith("stalls.py --players 2 --seed 1")
    assert certainty["go_on"] in printed(result.summary)


def test_learners_that_are_beaten_learn_from_the_challenger():
    result = simulate.playtest(STALLS, players=2, seed=1, train=2000, games=6000, learners=2)
    assert result["training"]["rounds"] == result["certainty"]["learners"] == 2


def test_too_small_a_challenge_settles_nothing_and_gives_no_tight_interval():
    result = simulate.playtest(STALLS, players=2, seed=1, train=8, games=2000)
    assert result["certainty"]["level"] == "unsettled"
    assert (result["seat_gap"]["low"], result["seat_gap"]["high"]) == (0, 1)
    assert "--train 4000 --games 20000" in result["certainty"]["go_on"]
    assert "anything from 0.0 to 100.0 percentage points" in " ".join(findings_of(result.summary))


def test_nothing_is_trained_with_train_0():
    result = simulate.playtest(STALLS, "perfect", players=2, seed=1, train=0, games=400)
    assert (result["drama"], result["certainty"]["level"]) == (None, "unsettled")
    assert "--train 0" in result["repeat"]
    with pytest.raises(simulate.InputError, match="needs a STRATEGY"):
        simulate.playtest(STALLS, train=0)
    with pytest.raises(simulate.InputError, match="--learners has no use"):
        simulate.playtest(STALLS, "perfect", learners=2)


def test_a_proof_overrules_the_player():
    result = simulate.playtest(file_of("nim"), "random", seed=1, train=0, games=400)
    assert result["certainty"]["level"] == "proven"
    assert [row["win_share"] for row in result["seats"]] == [estimate(v, 0) for v in VALUES["nim"]]
    assert list(messages(result)) == ["unfair seats"]
    assert "falls short of best play" in " ".join(findings_of(result.summary))


def test_the_measures_of_a_perfect_player_are_the_exact_ones():
    result = simulate.playtest(
        STALLS, "perfect", players=2, seed=1, train=4000, games=20_000, rules={"dud": True}
    )
    assert result["training"] is None
    actions = {row["action"]: row for row in result["actions"]}
    assert covers(actions["sell 2"]["chosen"], 1 / 3)
    assert (actions["burn"]["legal"]["mean"], actions["grab"]["legal"]["mean"]) == (1, 0)
    assert covers(actions["sell 2"]["instead"], share_with(*points_lead(6), -3) - 0.5)
    assert actions["burn"]["instead"]["mean"] == pytest.approx(
        share_with(*points_lead(6), -11) - 0.5, abs=0.015
    )
    # A network that has only watched it judges its chances.
    for row in result["course"][2:]:
        assert row["favourite_won"]["mean"] == pytest.approx(
            row["favourite_chance"]["mean"], abs=0.06
        )
    assert result["course"][-1]["decided"]["mean"] > 0.2 > result["course"][2]["decided"]["mean"]


def skill_of(game, player, games, **rules):
    skill = Skill(
        Request.new(
            "playtest", game, {"seed": 1, "games": games, "rules": rules}, strategies=[player]
        )
    )
    skill.compile()
    return skill.results(skill.deals, skill.chunk(0, skill.deals, None).tallies)["skill"]


def test_skill_is_the_area_above_the_curve():
    shares = [share_with(*points_lead(6, 1 - 2 / 3 * share)) for share in RANDOM_SHARES]
    exact = np.trapezoid([1 - 2 * share for share in shares], RANDOM_SHARES)
    assert covers(skill_of(STALLS, "perfect", 100_000), exact)


def test_four_in_a_row_takes_more_skill_than_pig():
    four = skill_of("four_in_a_row", "ismcts:simulations=100", 600)
    assert four["low"] > skill_of("pig", "hold_at", 20_000)["high"]


def test_a_game_that_is_decided_from_the_start_has_no_drama():
    decided, open_game = verdict_on(bonus=9, rounds=2, reward=1)["drama"], verdict_on()["drama"]
    assert decided["decided_at"]["mean"] < 0.3 < 0.7 < open_game["decided_at"]["mean"]
    assert decided["comebacks"]["high"] < 0.03
    assert decided["lead_changes"]["high"] < open_game["lead_changes"]["low"] / 2
    assert open_game["comebacks"]["low"] > 0.05


def test_it_resumes_at_any_step_repeats_and_extends(command):
    sizes = {"train": 400, "games": 400, "seed": 3, "players": 2, "learners": 2}
    whole = simulate.playtest(STALLS, **sizes, threads=1)
    part = interrupted(simulate.playtest, STALLS, **sizes, out="part", after=200)
    assert part["partial"]
    assert "nothing to report yet" in reports.write(part).read_text("utf-8")
    assert interrupted(simulate.resume, "part", after=1200)["games"] < whole["games"]
    assert without_timing(simulate.resume("part").summary) == without_timing(whole.summary)
    assert simulate.run(STALLS, "part", games=2)["games"] == 2
    assert not list(Path("part").glob("*earlier*"))
    Path("part/player.npz").write_bytes(b"as an older release chose it")
    with pytest.warns(UserWarning, match="player.npz is replaced. The earlier one is kept as"):
        longer = simulate.resume("part", games=800)
    assert Path("part/player_earlier_1.npz").read_bytes() == b"as an older release chose it"
    assert longer["fairness"] == simulate.playtest(STALLS, **sizes | {"games": 800})["fairness"]
    for fewer in (400, 600):
        refusal = command("resume", "part", "--games", fewer, status=2).stderr
        assert "more games than that" in refusal


def test_sizes_that_were_fitted_are_in_the_command_that_repeats_it(monkeypatch):
    monkeypatch.setattr(sizing, "EFFORTS", dict.fromkeys(sizing.EFFORTS, 0.01))
    result = simulate.playtest(STALLS, players=2, seed=1)
    train, games = result["training"]["games"], result["fairness"][0]["games"]
    assert f"--train {train} --players 2 --games {games} " in result["repeat"]
    again = simulate.playtest(STALLS, players=2, seed=1, train=train, games=games)
    assert (again["fairness"], again["actions"]) == (result["fairness"], result["actions"])


@pytest.mark.parametrize(
    ("name", "players", "words"),
    [
        ("chips", 2, "seat 1 scores"),
        ("teams", 4, "team"),
        ("together", 2, "it is too easy"),
        ("high_score", 1, "The player scores"),
        ("lowest", 2, "many ties"),
    ],
)
def test_it_follows_the_kind_of_outcome(name, players, words):
    result = simulate.playtest(
        f"{dice.__file__}::{name}",
        "safe",
        players=players,
        seed=1,
        train=8,
        games=400 if name == "together" else 40,
    )
    assert words in " ".join(printed(result.summary).split())
    assert (result["drama"] is None) == (name in ("chips", "high_score"))
