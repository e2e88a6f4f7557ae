"""Each command under each kind of outcome, against the exact answers of a tiny dice game."""

import pytest

import simulate
from simulate.core.errors import InputError
from simulate.experiments.run import Run
from simulate.experiments.shared.request import Request
from tests.experiments.outcomes import play, played
from tests.reports.results import interrupted

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("dice")]


def holds(estimate, exact, within):
    """The exact value lies within about three standard errors, of an interval that is not vague."""
    reach = (estimate["high"] - estimate["low"]) / 2
    return abs(estimate["mean"] - exact) <= 1.5 * reach and reach < within


def by_name(result, key):
    return {row["name"]: row[key] for row in result["strategies"]}


# A die beats 3 points half the time, and ties with them one time in six.
@pytest.mark.parametrize(("game", "share"), [("dice", 7 / 12), ("lowest", 5 / 12)])
def test_the_highest_or_the_lowest_score_wins(game, share):
    result = played("run", game, "bold", "safe")
    (overview,) = result["overview"]
    assert holds(by_name(result, "win_share")["bold"], share, 0.05)
    assert holds(overview["tie_rate"], 1 / 6, 0.05)
    assert holds(overview["margin"], 9 / 6, 0.1)


@pytest.mark.parametrize("players", [7, 8])
def test_a_win_is_split_exactly_among_many(players):
    result = play("run", "dice", "safe", players=players, games=20)
    assert {row["win_share"]["mean"] for row in result["seats"]} == {1 / players}
    assert result["overview"][0]["tie_rate"]["mean"] == 1


def test_what_never_varies_is_not_held_against_the_limits_on_scores():
    result = played("run", "dice", "bold", "safe")
    assert holds(by_name(result, "score")["safe"], 3, 0.03)
    assert holds(result["overview"][0]["turns"], 2, 0.03)


def test_a_team_wins_by_its_sum():
    result = played("run", "teams", "bold", "safe")
    assert holds(by_name(result, "win_share")["bold"], (21 + 5 / 2) / 36, 0.05)  # two dice over 6
    assert [row["seats"] for row in result["teams"]] == [[0, 2], [1, 3]]
    gaps = [abs(a + b - 6) / 2 for a in range(1, 7) for b in range(1, 7)]
    assert holds(result["overview"][0]["margin"], sum(gaps) / 36, 0.1)


def test_all_win_or_lose_together():
    result = played("run", "together", "bold")
    assert holds(result["overview"][0]["win_rate"], 4 / 9, 0.05)
    assert "tie_rate" not in result["overview"][0]
    ends = {game["kind"]: game["win_shares"] for game in result.films["games"]}
    assert (ends["worst"], ends["best"]) == ([0, 0], [1, 1])


def test_the_best_game_alone_is_the_lowest_where_that_wins():
    result = played("run", "lowest", "bold", players=1)
    ends = {game["kind"]: game["scores"] for game in result.films["games"]}
    assert (ends["worst"], ends["best"]) == ([6], [1])


def test_precision_is_in_points_where_the_score_is_the_aim():
    result = play("run", "chips", "bold", "safe", precision=0.2, games=None)
    assert holds(by_name(result, "score")["bold"], 0.5, 0.2)
    assert 0.1 < result["precision"]["reached"] <= 0.2


def test_a_metric_averages_over_the_cases_in_which_it_applies():
    result = played("run", "dice", "bold", "safe", keep_games=True)
    face, six = result["metrics"]
    assert holds(face["value"], 3.5, 0.2)
    assert holds(six["value"], 1 / 12, 0.03)
    assert [(m["value_cases"], m["is_share"]) for m in (face, six)] == [(1200, False), (1200, True)]
    assert [row["value_cases"] for row in result["strategy_metrics"]] == [1200, 0]
    kept = result.kept_games()
    assert (kept["face"].isna() == (kept["strategy"] == "safe")).all()
    assert kept["face"].mean() == pytest.approx(face["value"]["mean"])


def test_a_sweep_measures_a_metrics_change():
    result = play("sweep", "dice", "bold", vary={"bonus": "0,1"}, games=400)
    face, six = result["metrics"][2:]
    assert face["value_difference"]["mean"] == pytest.approx(1)
    assert holds(six["value_difference"], 0, 0.1)


def test_a_metric_is_of_one_kind_throughout_a_sweep():
    rows = play("sweep", "dice", "safe", vary={"safe.rolls": "0,1"}, games=200)["metrics"]
    assert [row["is_share"] for row in rows] == [False, True, False, True]
    assert rows[0]["value"] is rows[2]["value_difference"] is None


def test_a_sweep_follows_the_chance_of_winning():
    _, second = play("sweep", "together", "bold", vary={"bonus": "0,1"})["settings"]
    assert holds(second["win_rate_difference"], 25 / 36 - 4 / 9, 0.05)


@pytest.mark.parametrize(
    ("game", "players", "verdict", "key", "exact"),
    [
        ("dice", 2, "first", "difference", 1 / 6),
        ("lowest", 2, "second", "difference", -1 / 6),
        ("teams", 4, "first", "difference", 11 / 36),
        ("together", 2, "second", "difference", -5 / 9),
        ("chips", 2, "first", "score_difference", 1),
        ("high_score", 2, "first", "score_difference", 0.5),
        ("lowest", 1, "second", "score_difference", 0.5),
    ],
)
def test_compare_goes_by_the_aim(game, players, verdict, key, exact):
    result = played("compare", game, "bold", "safe", players=players, games=20_000)
    assert result["verdict"] == verdict
    assert holds(result[key], exact, abs(exact) * 1.5)


def test_a_tournament_for_chips_ranks_by_them():
    first, second = played("tournament", "chips", "safe", "bold")["strategies"]
    assert (first["name"], "rating" in first) == ("bold", False)
    assert holds(first["score"], 0.5, 0.2)
    assert second["score"]["mean"] == -first["score"]["mean"]


def test_a_team_is_one_entrant():
    result = played("tournament", "teams", "safe", "bold")
    assert holds(by_name(result, "win_share")["bold"], 47 / 72, 0.05)


def test_what_makes_no_sense_says_so():
    with pytest.raises(InputError, match="nobody has a rival"):
        play("tournament", "together", "safe", "bold")
    with pytest.raises(InputError, match="--against makes no sense"):
        play("tune", "dice", "safe", players=1, against="bold")


@pytest.mark.parametrize(("game", "rolls", "gain"), [("dice", 1, 0.5), ("lowest", 0, 0)])
def test_tune_seeks_the_best_score(game, rolls, gain):
    result = played("tune", game, "safe", players=1)
    assert (result["parameters"], result["against"]) == ({"rolls": rolls}, None)
    assert result["trials"][0]["search_score"] == 3
    assert holds(result["score_improvement"], gain, 0.15)


def test_each_action_is_valued_against_the_choice_made():
    take, roll = played("whatif", "chips", "actions", "safe", games=400)["cells"]
    assert take["score"]["mean"] == 0
    assert holds(roll["score"], 0.5, 0.2)


def test_a_break_even_may_be_where_the_first_action_stops_being_better():
    result = played("whatif", "dice", "chase", "bold")
    assert result["coordinates"] == ["by_score"]
    (found,) = result["break_even"]
    # Against 2, taking gains 1/4. Against 3 it loses 1/12, and against 4, 5/12.
    assert (found["gains_up_to"], found["loses_up_to"]) == (2, None)
    assert found["break_even"] == pytest.approx(2.75, abs=0.25)


@pytest.mark.parametrize(
    ("pair", "sides"),
    [
        ("Do.drop(view.turn), Do.drop(7)", ["drop …", "drop 7"]),
        ("Do.drop(view.turn), Do.drop(view.turn + 2)", None),
    ],
)
def test_a_questions_actions_are_named_where_names_tell_them_apart(write, pair, sides):
    text = f"""
        from simulate.games.classics.four_in_a_row import Do, game as usual
        game = Variant("asked", usual, compiled=False)

        @game.question
        def which(view, compare):
            if view.turn < 3:
                compare({pair})
    """
    game = write(text, "asked.py", "from simulate.kit import Variant\n")
    assert simulate.whatif(game, "which", "random", games=1, seed=1)["sides"] == sides


def test_games_at_the_limit_of_steps_are_counted():
    with pytest.warns(UserWarning, match="10 of 10 games"):
        result = play("run", "endless", "bold", games=10)
    assert result["unfinished"] == 10
    assert [warning["kind"] for warning in result["warnings"]] == ["does not end"]


def test_a_resumed_run_has_the_same_metrics(tmp_path):
    arguments = "run", "teams", "bold", "safe"
    assert interrupted(play, *arguments, out=tmp_path / "run")["games"] < 1200
    resumed, whole = simulate.resume(tmp_path / "run", threads=1), played(*arguments)
    for key in ("metrics", "strategy_metrics", "teams", "overview", "digest"):
        assert resumed[key] == whole[key]


@pytest.mark.parametrize(
    ("game", "strategy", "given", "games"),
    [
        ("pig", "ismcts", None, 1000),
        ("pig", "flatmc", 5000, 5000),
        ("pig", "hold_at", None, 100_000),
        ("pompom", "ismcts", None, 100_000),
    ],
)
def test_the_search_that_comes_with_a_game_plays_fewer_games_by_default(
    game, strategy, given, games
):
    own = {"strategies": [strategy, "random"], "seats": "rotate", "precision": None}
    assert Run(Request.new("run", game, {"games": given}, **own)).games == games


def test_seats_that_play_together_for_unequal_scores_share_the_result(write):
    text = """
from tests.experiments.dice import dice
game = Variant("uneven", dice, outcome="cooperative")
"""
    game = write(text, "uneven.py", "from simulate.kit import Variant\n")
    result = simulate.whatif(f"{game}::game", "actions", "random", games=20, seed=1)
    assert result["games"] == 20
    seats = simulate.run(f"{game}::game", "random", games=20, seed=1)["seats"]
    assert [seat["win_share"]["mean"] for seat in seats] == [1, 1]
