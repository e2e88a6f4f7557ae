"""`--gauntlet`, `--precision`, `resume --games`, the numbers of a board, and `whatif building`."""

import pytest

import simulate
from simulate import InputError
from tests.conftest import covers, without_timing
from tests.experiments import dice

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("here", "unrecorded")]


@pytest.mark.parametrize("players", [2, 4])
def test_a_gauntlet_sets_the_first_against_each_other_as_compare_does(players):
    entrants = "greedy", "rusher", "patient:sell_at=12"
    result = simulate.tournament(
        "pompom", entrants, gauntlet=True, players=players, games=40_000, seed=1
    )
    assert result["lineups"] == (2 if players == 2 else 4)
    assert [row["rival"] for row in result["gauntlet"]] == [*entrants[1:]]
    assert all("greedy" in (pair["first"], pair["second"]) for pair in result["head_to_head"])
    for row in result["gauntlet"]:
        duel = simulate.compare(
            "pompom",
            "greedy",
            row["rival"],
            players=players,
            margin=0,
            alpha=1e-9,
            games=40_000,
            seed=2,
        )
        # At four, the one who is alone takes its lead from three rivals.
        expected = duel["difference"]["mean"] * (1 if players == 2 else 2 / 3)
        assert row["lead"]["mean"] == pytest.approx(expected, abs=0.035)


def test_a_gauntlet_for_chips_goes_by_the_score():
    result = simulate.tournament(
        f"{dice.__file__}::chips", "bold", "safe", gauntlet=True, games=1000, seed=2
    )
    assert covers(result["gauntlet"][0]["lead"], 1)


CALLS = {
    "tournament": (simulate.tournament, ("pompom", "greedy", "rusher", "random"), {"players": 2}),
    "sweep": (simulate.sweep, ("pompom", "greedy", "rusher"), {"vary": {"penalty": "0,6"}}),
    "whatif": (simulate.whatif, ("pompom", "insure", "greedy"), {}),
    "compare": (simulate.compare, ("pompom", "patient:sell_at=3", "greedy"), {"margin": 0}),
}


@pytest.mark.parametrize("name", ["tournament", "sweep"])
def test_it_plays_until_it_is_precise_enough(name):
    call, arguments, options = CALLS[name]
    results = [call(*arguments, **options, precision="1%", seed=1, threads=n) for n in (1, 3)]
    assert without_timing(results[0].summary) == without_timing(results[1].summary)
    shares = [row["win_share"] for row in results[0]["strategies"]]
    assert all(share["high"] - share["mean"] <= 0.01 for share in shares)
    assert 0.008 < results[0]["precision"]["reached"] <= 0.01
    assert call(*arguments, **options, precision="1%", games=60)["precision"]["reached"] > 0.01


@pytest.mark.parametrize("name", CALLS)
def test_an_extended_command_equals_a_longer_one(name):
    call, arguments, options = CALLS[name]
    call(*arguments, **options, games=240, seed=1, out="short")
    longer = call(*arguments, **options, games=720, seed=1)
    assert without_timing(simulate.resume("short", games=720).summary) == without_timing(
        longer.summary
    )
    with pytest.raises(InputError, match="has 720 games already"):
        simulate.resume("short", games=240)


def test_a_number_of_the_board_is_an_option(command, here):
    command("export", "pompeji", "mine.json")
    board = here / "mine.json"
    board.write_text(board.read_text().replace('"c3": 3', '"c3": 5'))
    by_file, by_rule = (
        simulate.run("pompeji", "greedy", games=50, seed=1, rules=rules)
        for rules in ({"board": "mine.json"}, {"Board.buildings.3.parts.c3": "5"})
    )
    assert by_file["digest"] == by_rule["digest"]
    swept = simulate.sweep(
        "pompeji", "greedy", vary={"board.vents.coin.tiles": "8,0"}, games=200, seed=1
    )
    assert swept["settings"][1]["turns_difference"]["high"] < 0
    for name, message in {
        "board.vents.coins.tiles": "Did you mean",
        "board.neutral.b6": "neutral.b6",
    }.items():
        with pytest.raises(InputError, match=message):
            simulate.run("pompeji", "greedy", games=1, rules={name: 0})


@pytest.mark.parametrize("edition", ["basic", "amigo-2004"])
def test_whatif_building_files_each_square_under_its_card(edition):
    result = simulate.whatif(
        "pompeji", "building", "greedy", games=300, seed=1, rules={"edition": edition}
    )
    buildings = result["layout"]["buildings"]
    squares = {(int(n), s) for n, own in buildings.items() for part in own["parts"] for s in part}
    assert {(cell["building"], cell["square"]) for cell in result["cells"]} == squares
    saved = {row["building"]: row["score"] for row in result["pooled"]}
    assert list(saved) == list(range(1, 12))
    assert saved[10]["low"] > 0
