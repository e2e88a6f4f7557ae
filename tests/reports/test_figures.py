"""`reports.figures`, and the statistics that each page must hold."""

import io
import re

import matplotlib as mpl
import pytest

import reports
import simulate
from reports.charts import HeatMap, tile_of
from reports.drawing import draw
from reports.units import SHARE_CHANGE
from tests.reports.results import estimate, page_of, result_of

pytestmark = pytest.mark.xdist_group("reports")


def test_figures_are_the_pages_charts_and_can_be_saved(tmp_path):
    figures = reports.figures(result_of("run"))
    assert len(figures) == page_of("run").count('<figure class="chart"')
    assert {"win_shares", "seats", "scores", "leader", "variance", "market_turns"} <= set(figures)
    figures["seats"].savefig(tmp_path / "seats.png")
    assert (tmp_path / "seats.png").read_bytes().startswith(b"\x89PNG")


def test_win_shares_are_drawn_with_their_intervals_against_parity():
    (axes,) = reports.figures(result_of("compare"))["win_shares"].axes
    drawn = [list(line.get_xdata()) for line in axes.lines]
    assert [0.25, 0.25] in drawn
    for share in (row["win_share"] for row in result_of("compare")["strategies"]):
        assert [share["mean"]] in drawn and [share["low"], share["high"]] in drawn


def test_the_users_matplotlib_settings_neither_matter_nor_change():
    plain = page_of("compare")
    with mpl.rc_context({"font.size": 30, "axes.facecolor": "red"}):
        assert reports.page(result_of("compare")) == plain
        assert mpl.rcParams["font.size"] == 30 and mpl.rcParams["text.parse_math"]


def test_a_figure_saved_later_keeps_its_font():
    def saved():
        picture = io.BytesIO()
        reports.figures(result_of("compare"))["win_shares"].savefig(picture, format="rgba")
        return picture.getvalue()

    plain = saved()
    with mpl.rc_context({"font.sans-serif": ["DejaVu Serif"]}):
        assert saved() == plain


@pytest.mark.parametrize("mean", [-0.3, -0.004, 0.004, 0.3])
def test_a_value_stands_on_its_own_side_of_the_reference_line(mean):
    summary = result_of("compare").summary | {"difference": estimate(mean, 0.02)}
    (axes,) = reports.figures(simulate.Result(summary))["difference"].axes
    (label,) = (text for text in axes.texts if text.get_text() != "no difference")
    box = label.get_window_extent().transformed(axes.transData.inverted())
    assert box.x0 * mean > 0 and box.x1 * mean > 0


def test_a_small_but_clear_effect_is_visibly_blue():
    tiles = {(0, 0): tile_of(estimate(0.001, 0) | {"side": 1})}
    chart = HeatMap("map", "", SHARE_CHANGE, ["a"], ["1"], tiles, centre=0, span=[-1, 1])
    red, _, blue, _ = draw(chart).axes[0].patches[0].get_facecolor()
    assert blue - red > 0.08


@pytest.mark.parametrize("kind", ["run", "run of pompeji"])
def test_every_statistic_of_the_game_has_its_table(kind):
    offered = set(re.findall(r'download="(\w+)\.csv"', page_of(kind)))
    assert set(result_of(kind)["statistics"]) <= offered


def test_a_tuning_run_of_many_parameters_draws_those_that_matter():
    names = [f"p{number}" for number in range(30)]
    trials = [
        {"trial": n, "values": dict.fromkeys(names, n % 2) | {"p17": n}, "search_share": 1 - n / 10}
        for n in range(10)
    ]
    changes = {
        "ranges": {name: [0, 9] for name in names},
        "parameters": trials[0]["values"],
        "start": trials[0]["values"],
        "trials": trials,
    }
    figures = reports.figures(simulate.Result(result_of("tune").summary | changes))
    assert "parameter_p17" in figures and len(figures) < 10
