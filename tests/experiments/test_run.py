import json

import numpy as np
import pytest
from scipy import stats

import simulate
from simulate.experiments.run import Run, lead
from simulate.experiments.shared.command import MAX_GAMES
from simulate.experiments.shared.request import Request
from tests.conftest import covers


@pytest.fixture(scope="module")
def result():
    lineup = "greedy", "saboteur", "greedy", "rusher"
    return simulate.run("pompom", lineup, games=20_000, seed=1, keep_games=True)


def test_intervals_are_over_deals_for_each_seat_held(result):
    rows = result.kept_games()
    for key, table, name in (("strategy", "strategies", "name"), ("seat", "seats", "seat")):
        for row in result[table]:
            by_deal = rows[rows[key] == row[name]].groupby("deal")
            for measure in ("win_share", "score"):
                means = by_deal[measure].mean()
                low, high = stats.t.interval(0.95, len(means) - 1, means.mean(), means.sem())
                assert row[measure]["mean"] == pytest.approx(means.mean())
                assert row[measure]["high"] - row[measure]["low"] == pytest.approx(
                    high - low, rel=0.02
                )


def test_distributions_and_overview_equal_the_kept_rows(result):
    rows = result.kept_games()
    for key in ("strategy", "seat"):
        counts = result.tables[f"{key}_scores"].set_index([key, "score"])["count"]
        assert counts.to_dict() == rows.groupby([key, "score"], observed=True).size().to_dict()
    scores = np.sort(rows["score"].to_numpy().reshape(-1, 4))
    overview = result.overview.iloc[0]
    assert overview["margin"] == pytest.approx((scores[:, 3] - scores[:, 2]).mean())
    assert overview["tie_rate"] == pytest.approx((scores[:, 3] == scores[:, 2]).mean())
    assert overview["score_spread"] == pytest.approx(scores.std())
    assert overview["turns"] == pytest.approx(rows["turns"].mean())
    margins = scores[:1000, 3] - scores[:1000, 2]
    shown = [margins[game["index"]] for game in result.films["games"]]
    assert shown == [np.sort(margins)[500], margins.min(), margins.max()]


def test_the_seat_gap_is_the_best_seat_minus_the_worst(result):
    shares = result.kept_games().groupby("seat")["win_share"].mean()
    gap = result["seat_gap"]
    assert gap["mean"] == pytest.approx(shares.max() - shares.min())
    assert gap["mean"] - 0.02 < gap["low"] < gap["mean"] < gap["high"] < gap["mean"] + 0.02


def test_a_sweep_has_the_seat_gap_and_no_wide_interval_round_an_exact_zero():
    """greedy ignores the penalty, so its games keep their length."""
    sweep = simulate.sweep("pompom", "greedy", vary={"penalty": "3,4"}, games=1000, seed=1)
    first, second = sweep["settings"]
    assert first["seat_gap"] == simulate.run("pompom", "greedy", games=1000, seed=1)["seat_gap"]
    gaps = second["seat_gap"]["mean"] - first["seat_gap"]["mean"]
    assert second["seat_gap_difference"]["mean"] == pytest.approx(gaps)
    turns = second["turns_difference"]
    assert turns["mean"] == 0 and 0 < turns["high"] == -turns["low"] < 0.1


def test_buildings_and_open_gates_are_those_of_the_replays(here):
    result = simulate.run("pompeji", "greedy", games=12, seed=1, out="run")
    settled, open_turns = 0, 0
    for game in simulate.replay("run", range(12)):
        moves = [step["action"] for step in game.as_json()["steps"]]
        settled += sum(
            move in ("place a2", "place b2", "relative a2", "relative b2") for move in moves
        )
        closing = game.states[moves.index("lava f1")] if "lava f1" in moves else None
        open_turns += closing.turn - closing.eruption_turn - 1 if closing else 45
    building = result.buildings.set_index("building").loc["1"]
    assert building["saved_cases"] == settled == pytest.approx(12 * building["settled"])
    assert result.gates.set_index("gate").loc["f1", "open_turns"] == pytest.approx(open_turns / 12)


def test_the_half_way_leader_is_the_one_in_the_replays(here):
    result = simulate.run("pompom", "greedy", "rusher", "patient", games=150, seed=1, out="run")
    won = []
    for game in simulate.replay("run", range(150)):
        state = next(s for s in game.states if s.turn > game.states[-1].turn // 2)
        standings = [simulate.pompom.standing(state, seat) for seat in range(3)]
        if standings.count(max(standings)) == 1:
            won.append(game.win_shares[np.argmax(standings)])
    half_way = result.leader.set_index("progress").loc[0.5]
    assert half_way["sole_leader"] == pytest.approx(len(won) / 150)
    assert half_way["leader_wins"] == pytest.approx(np.mean(won))


def variance_of(winning_seat):
    """For 3 seats: `winning_seat(chance, deals)` is [deal, rotation]; slot = seat + rotation."""
    deals, seats = 32_000, np.arange(3)
    winners = winning_seat(np.random.default_rng(1), deals)
    by_seat = 60 * (winners[:, :, None] == seats).sum(axis=1)
    by_slot = 60 * (((winners + seats) % 3)[:, :, None] == seats).sum(axis=1)
    by_deal = {
        "deals": np.ones(deals, int),
        "share_squares": np.full(deals, 3 * 60**2),
        "seat_share": by_seat,
        "seat_share_squares": by_seat**2,
        "strategy_share": by_slot,
    }
    tallies = {name: v.reshape(32, -1, *v.shape[1:]).sum(axis=1) for name, v in by_deal.items()}
    return {
        r["source"]: r["share"]["mean"]
        for r in lead.variance_table(tallies, [[0], [1], [2]], 3, 60)
    }


@pytest.mark.parametrize(
    ("source", "winning_seat"),
    [
        ("seat", lambda chance, deals: np.zeros((deals, 3), int)),
        ("strategy", lambda chance, deals: np.tile([0, 2, 1], (deals, 1))),
        ("luck", lambda chance, deals: chance.integers(3, size=(deals, 1)).repeat(3, axis=1)),
        ("rest", lambda chance, deals: chance.integers(3, size=(deals, 3))),
    ],
)
def test_the_variance_goes_to_whatever_decides(source, winning_seat):
    shares = variance_of(winning_seat)
    assert shares == pytest.approx(dict.fromkeys(shares, 0) | {source: 1}, abs=0.01)


def test_repeats_are_left_out_where_deals_are_played_once():
    assert list(simulate.run("pompom", "greedy", games=100).variance["source"]) == ["seat", "rest"]


def test_precision_plays_just_long_enough():
    result = simulate.run("pompom", "greedy", "rusher", precision="0.5%", seed=1)
    shares = [row["win_share"] for row in result["strategies"] + result["seats"]]
    reach = max(max(e["high"] - e["mean"], e["mean"] - e["low"]) for e in shares)
    assert 0.0044 < reach <= 0.005
    capped = simulate.run("pompom", "greedy", "rusher", precision="0.01%", games=1000, seed=1)
    assert (capped["games"], capped["partial"]) == (1000, False)
    assert capped["precision"]["reached"] > capped["precision"]["asked"]


def test_one_deal_spans_all_values_and_a_sweep_of_wins_has_width():
    single = simulate.run("pompom", "greedy", "random", games=1, seed=1)
    json.dumps(single.summary, allow_nan=False)
    assert single["strategies"][0]["win_share"] == {"mean": 1, "low": 0, "high": 1}
    lopsided = simulate.run("pompeji", "greedy", "random", games=40, seed=1)
    share = lopsided["strategies"][0]["win_share"]
    assert covers(share, 0.9)
    assert share["mean"] == 1


@pytest.mark.parametrize(
    ("game", "rules"), [("pompom", {"penalty": 20}), ("pompeji", {"pieces": 60})]
)
def test_no_tally_overflows_at_the_limit(game, rules):
    own = {"seats": "rotate", "precision": None, "keep_games": False}
    lineup = ["greedy", "random", "random", "random"]
    run = Run(Request.new("run", game, {"seed": 1, "rules": rules}, strategies=lineup, **own))
    tallies, times = run.chunk(0, 1000, None).tallies, MAX_GAMES // 4000
    del tallies["digest"]  # meant to wrap
    assert max(int(abs(tally).sum()) * times for tally in tallies.values()) < 2**63 / 10
    small = run.results(1000, tallies)
    huge = run.results(1000 * times, {name: tally * times for name, tally in tallies.items()})
    assert huge["strategies"][0]["score"]["mean"] == pytest.approx(
        small["strategies"][0]["score"]["mean"]
    )
    assert huge["overview"][0]["turns"]["mean"] == pytest.approx(
        small["overview"][0]["turns"]["mean"]
    )


def test_a_result_shows_as_tables(result):
    assert "saboteur" in repr(result)
    assert "<table" in result._repr_html_()
    with pytest.raises(AttributeError, match="Did you mean 'markets'"):
        _ = result.markests
