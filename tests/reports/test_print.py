"""Pages on paper, judged by the text of a printed PDF."""

import re
import subprocess

import pytest

import reports
import simulate
from reports.commands import story_of
from reports.names import presentable
from tests.browsing import installed
from tests.reports.results import page_of, result_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("reports")]


def sheets_of(page):
    """The text of each sheet."""
    pdf = page.pdf(format="A4", margin=dict.fromkeys(("top", "right", "bottom", "left"), "1cm"))
    command = [installed("pdftotext"), "-layout", "-", "-"]
    done = subprocess.run(command, input=pdf, capture_output=True, check=True)
    return done.stdout.decode().split("\f")


@pytest.mark.parametrize("kind", ["run", "run of pompeji", "sweep"])
def test_a_heading_is_on_the_same_sheet_as_its_first_chart(open_page, kind):
    story, sheets = (
        story_of(presentable(result_of(kind).summary)),
        sheets_of(open_page(page_of(kind))),
    )
    for section in story.sections:
        opening = " ".join(section.caption.split()[:5])
        heading = re.compile(rf"^\s*{re.escape(section.title)}\s+{re.escape(opening)}", re.M)
        ((sheet, found),) = [(s, found) for s in sheets if (found := heading.search(s))]
        # Only a chart's footnote says who played.
        assert story.played_by[:30] in sheet[found.end() :], section.title


def test_an_open_table_is_printed_to_its_last_row(open_page):
    text = "".join(sheets_of(open_page(page_of("run of pompeji"))))
    rows = text[text.index("Every square") :]
    squares = [row["square"] for row in result_of("run of pompeji")["statistics"]["squares"]]
    assert [name for name in squares if not re.search(rf"\b{name} +\d", rows)] == []
    assert re.search(r"Gates by turn \d+ rows, printed only when unfolded", text)


def test_a_wide_table_is_printed_to_its_last_column(open_page):
    names = [f"a_long_name_{number}x" for number in range(35)]
    trials = [
        {"trial": n, "values": {name: 10_000 + 100 * n + i for i, name in enumerate(names)}}
        | {"search_share": 0.3}
        for n in range(30)
    ]
    first = trials[0]["values"]
    changes = {"ranges": {name: [0, 9] for name in names}, "trials": trials}
    summary = result_of("tune").summary | changes | {"parameters": first, "start": first}
    page = open_page(reports.page(simulate.Result(summary)))
    page.get_by_text("Trials 30 rows").click()
    text = "".join(sheets_of(page))
    printed = set(map(int, re.findall(r"\b\d{5}\b", text[text.index("Trials 30 rows") :])))
    assert printed >= {value for trial in trials for value in trial["values"].values()}
