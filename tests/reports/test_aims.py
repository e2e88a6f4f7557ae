"""Findings and charts follow what a game's players are after."""

import re

import pytest

import reports
from reports.charts import Histograms, Series
from reports.drawing import draw
from reports.terminal.listing import show_games
from reports.units import AMOUNT
from simulate.loading.overview import describe_games
from tests.experiments.outcomes import DICE, play, played
from tests.reports.results import estimate, findings_of, printed

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("dice")]
DUEL = "bold", "safe"
TO_A_VERDICT = {"games": 20_000}


@pytest.mark.parametrize(
    ("arguments", "options", "answer"),
    [
        (("run", "teams", *DUEL), {}, r"strongest strategy is bold.* A fair share is 50\.0%"),
        (("run", "together", "bold"), {}, r"^The chance of winning is 4\d\.\d%"),
        (("run", "lowest", "bold"), {"players": 1}, r"^The mean score is 3\.\d.*Lower is better"),
        (("compare", "lowest", *DUEL), {"players": 1, **TO_A_VERDICT}, r"^safe is better.* score"),
        (("compare", "together", *DUEL), {"players": 2, **TO_A_VERDICT}, r"^safe.*chance of win"),
        (("tournament", "chips", "safe", "bold"), {}, r"is bold, with a mean score of 0\.\d"),
        (("tune", "dice", "safe"), {"players": 1}, r"safe:rolls=1, which scores 3\.\d"),
        (("whatif", "dice", "chase", "bold"), {}, r"^Play “roll” where “score” is .*[34] or more"),
        (("whatif", "chips", "actions", "safe"), {"games": 400}, r"“roll” raises the mean score"),
    ],
)
def test_the_answer_goes_by_the_aim(arguments, options, answer):
    result = played(*arguments, **options)
    assert re.search(answer, findings_of(result.summary)[0])
    if result["outcome"]["aim"] != "win":
        assert not re.search("(win|fair) share", reports.page(result).split("<script")[0], re.I)


def test_where_the_lowest_wins_a_lower_score_is_the_gain():
    result = played("compare", "lowest", *DUEL, players=2, **TO_A_VERDICT)
    assert findings_of(result.summary)[1].startswith("safe scores less")


def test_seat_0_is_not_called_the_first_player_where_another_may_begin():
    assert "first player" not in printed(played("run", "dice", *DUEL).summary)


def test_metrics_are_printed_each_in_its_own_unit():
    text = printed(played("run", "dice", *DUEL, keep_games=True).summary)
    assert re.search(r"face +3\.\d\d +\(", text)
    assert re.search(r"first_has_six +\d\.\d% ", text)
    assert re.search(r"face +safe +never applied", text)


def test_a_metric_that_did_not_apply_is_not_drawn_or_told_as_unchanged():
    result = play("sweep", "chips", "safe:rolls=1", vary={"safe.rolls": "1,0"}, games=120)
    findings = " ".join(findings_of(result.summary))
    assert "first_has_six" in findings
    assert "face" not in findings
    (line, *_) = (
        line
        for line in reports.figures(result)["metric_face_change"].axes[0].lines
        if line.get_marker() == "o"
    )
    assert list(line.get_xdata()) == [1]


def test_thousands_of_actions_are_cut_to_the_clear_ends():
    summary = played("whatif", "chips", "actions", "safe", games=400).summary
    cell = summary["cells"][0]
    effects = {f"noise {n}": estimate(n / 1000, 5) for n in range(3000)}
    effects |= {"good": estimate(0.5, 0.01), "bad": estimate(-0.5, 0.01)}
    cells = [cell | {"action": name, "score": effect} for name, effect in effects.items()]
    lines = printed(summary | {"cells": cells}).splitlines()
    shown = [line.split()[0] for line in lines if re.match(r"(noise|good|bad) ", line)]
    assert shown == ["good", *["noise"] * 22, "bad"]


@pytest.mark.parametrize(
    ("scores", "title"),
    [
        (range(100), "Score"),
        (range(0, 500, 50), "Score, in bars of 50"),
        (range(-9000, 9000, 7), "Score, in bars of 350"),
        ([*range(50)] * 40 + [30_000], "Score"),
    ],
)
def test_scores_over_a_wide_range_share_their_bars(scores, title):
    shares = {score: scores.count(score) / len(scores) for score in scores}
    figure = draw(Histograms("scores", "Score", AMOUNT, [Series("all", shares)]))
    assert title in [text.get_text() for text in figure.texts]
    assert len(figure.axes[0].collections[0].get_paths()[0].vertices) < 1000


def test_a_long_list_gives_the_later_games_a_line_each(capsys):
    (teams,) = describe_games(f"{DICE}::teams")
    show_games([teams | {"options": []}] * 2 + [teams | {"name": "third"}])
    text = capsys.readouterr().out
    assert text.count("4 or 6 players") == text.count("What a die showed") == 2
    assert "--rule" not in text
    assert re.search(r"\nthird .* 4 or 6 .*bold", text)
