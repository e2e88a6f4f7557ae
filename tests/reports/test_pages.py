"""Every kind of page, in a real browser."""

import pytest

import reports
import simulate
from reports.palette import strategy_colours
from tests.reports.results import ENTRANTS, KINDS, findings_of, page_of, result_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("reports")]

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
A4_WIDTH = 718
# Text that leaves its chart, or lies over other text. Boxes are taller than their letters.
MISPLACED_TEXT = """() => [...document.querySelectorAll(".chart svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")]
    .map((text) => [text.textContent, text.getBoundingClientRect()]);
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  const cross = (a, b) => shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > 4;
  return texts.flatMap(([text, box], i) => [
    ...(box.left < frame.left - 2 || box.right > frame.right + 2 ? [text] : []),
    ...texts.slice(i + 1).filter(([, other]) => cross(box, other)).map(([other]) => [text, other]),
  ]);
})"""
COLOURS = "names => names.map((name) => [name.textContent, name.firstChild.style.background])"


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_is_whole_offline_and_fits_a_phone_and_paper(open_page, kind):
    result, page = result_of(kind), open_page(page_of(kind), width=390)
    assert len(page_of(kind).encode()) < 3_000_000
    answer = findings_of(result.summary)[0]
    assert page.inner_text(".answer").replace("−", "-") == answer
    assert page.inner_text("#record pre") == result["repeat"]
    for section in page.locator("section[id^=section]").all():
        assert section.locator(".caption").inner_text()
        assert section.locator("svg").count() and section.locator("a.csv").count()
    assert page.evaluate(MISPLACED_TEXT) == []
    page.eval_on_selector_all("details", "all => all.forEach((one) => one.open = true)")
    assert page.evaluate(OVERFLOW) == 0
    page.set_viewport_size({"width": A4_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate(OVERFLOW) == 0
    assert page.locator(".chart").first.is_visible() and page.locator(".csv").first.is_hidden()


@pytest.mark.parametrize("kind", ["run", "run of pompeji"])
def test_the_viewer_steps_to_the_recorded_final_scores(open_page, kind):
    page = open_page(page_of(kind))
    for recording in result_of(kind).films["games"]:
        page.get_by_role("button", name=recording["kind"].capitalize()).click()
        page.keyboard.press("End")
        shown = [
            page.inner_text(f".replay-result [data-seat='{seat}'] strong").replace("−", "-")
            for seat in range(len(recording["seats"]))
        ]
        assert list(map(int, shown)) == recording["scores"]


def test_a_csv_file_holds_the_summarys_numbers(open_page, download_csv):
    rows = download_csv(open_page(page_of("run")), "strategies")
    for row, truth in zip(rows, result_of("run")["strategies"], strict=True):
        assert row.pop("name") == truth["name"]
        expected = {
            f"{key}{suffix}": truth[key][end]
            for key in ("win_share", "score")
            for suffix, end in (("", "mean"), ("_low", "low"), ("_high", "high"))
        }
        assert {key: float(text) for key, text in row.items()} == pytest.approx(expected)


def test_a_csv_file_has_the_rows_that_the_page_leaves_out(open_page, download_csv):
    page, truth = open_page(page_of("run")), result_of("run")["seat_scores"]
    assert page.locator(".data:has([download='seat_scores.csv']) tbody tr").count() < len(truth)
    rows = download_csv(page, "seat_scores")
    assert [int(row["times_scored"]) for row in rows] == [row["count"] for row in truth]


def test_each_of_twelve_strategies_keeps_a_colour_of_its_own(open_page):
    page = open_page(page_of("tournament"))
    worn = {tuple(pair) for pair in page.eval_on_selector_all(".name", COLOURS)}
    assert sorted(name for name, _ in worn) == sorted(ENTRANTS)
    assert len({colour for _, colour in worn}) == len(ENTRANTS)
    chart = page.locator(".chart").first.inner_html()
    assert all(c in chart for c in strategy_colours(result_of("tournament").summary).values())


def test_only_an_interrupted_page_says_that_it_is_partial(open_page):
    assert open_page(page_of("interrupted run")).inner_text(".partial").startswith("Partial")
    assert not open_page(page_of("run")).locator(".partial").count()


def test_replay_html_wears_the_colours_of_the_runs_report(open_page, command, here):
    lineup = ["greedy", "patient", "random"]
    result = simulate.run("pompom", lineup, games=30, seed=1, out="run")
    game = next(g for g in simulate.replay("run", "0-2") if g.as_json()["seats"] != lineup)
    path = command("replay", "run", game.index, "--html").stdout.strip()
    page = open_page((here / path).read_text(encoding="utf-8"), width=390)
    worn = [mark.get_attribute("fill") for mark in page.locator(".replay-seat path").all()]
    assert worn == [strategy_colours(result.summary)[name] for name in game.as_json()["seats"]]
    assert page.evaluate(OVERFLOW) == 0


def test_a_page_rebuilt_from_its_folder_is_the_same(here):
    result = simulate.run("pompom", "greedy", "random", games=100, seed=1, out="run")
    written = reports.write(simulate.load("run"))
    assert written.resolve() == (here / "run" / "report.html").resolve()
    assert written.read_text(encoding="utf-8") == reports.page(result)


def test_writing_needs_a_place_that_can_be_written(here):
    with pytest.raises(simulate.InputError, match="give the report a path"):
        reports.write(result_of("compare"))
    (here / "file").touch()
    with pytest.raises(simulate.PomsimError, match="Cannot write"):
        reports.write(result_of("compare"), "file/report.html")


def test_a_phone_says_which_tables_have_more_columns(open_page):
    page = open_page(page_of("sell"), width=390)
    page.get_by_text("Every cell").click()
    wide, narrow = (
        page.locator(f".data:has([download='{n}.csv'])") for n in ("cells", "break_even")
    )
    wide.locator(".more-columns").wait_for()
    assert narrow.locator(".more-columns").is_hidden()


def test_a_maps_lettering_is_legible_on_a_phone(open_page):
    chart = open_page(page_of("run of pompeji"), width=390).get_by_label("Settlers who are saved")
    pixels = (
        "t => t.map((one) => parseFloat(getComputedStyle(one).fontSize) * one.getScreenCTM().a)"
    )
    assert min(chart.locator("text").evaluate_all(pixels)) >= 8.4


def test_backticks_in_a_description_become_code(open_page):
    page = open_page(page_of("run"))
    assert "`" not in page.inner_text("body")
    assert "sell_at" in page.locator("#record .aside code").all_inner_texts()
