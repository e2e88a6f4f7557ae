"""Whatever a strategy is called, its name stays text and leaves the report readable."""

import json
import re
from base64 import b64decode

import pytest

import reports
import simulate
from reports.names import short_names
from tests.reports.results import findings_of, printed, result_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("reports")]

HOSTILE = "=$x$[red]<script>oops()</script>"
LONG = "patient:" + ",".join(f"weight_{number}=0.{number}" for number in range(35))


def calling(kind, old, new):
    """The result as if a strategy had another name."""
    result = result_of(kind)
    text = json.dumps([result.summary, result.films]).replace(f'"{old}"', json.dumps(new))
    summary, recordings = json.loads(text)
    return simulate.Result(summary, films=recordings)


def test_a_users_file_name_and_docstring_stay_text(open_page, download_csv, write):
    source = f'''
        @strategy(pompom, compiled=False)
        def first(view, params, rng):
            """{HOSTILE}"""
            return pompom.nth_legal(view, 0)
    '''
    name = write(source, "=$x$[red].py") + "::first"
    result = simulate.run("pompom", name, "random", games=2, seed=1)
    page = open_page(reports.page(result))
    assert f"{name} {HOSTILE}" in page.text_content("#record")
    assert download_csv(page, "strategies")[0]["name"] == f"'{name}"
    assert name in printed(result.summary)


@pytest.mark.parametrize("kind", ["run", "compare", "sweep", "sweep of two axes"])
def test_markup_in_a_name_stays_text(open_page, kind):
    result = calling(kind, "greedy", HOSTILE)
    page = open_page(reports.page(result))
    assert any(HOSTILE in text for text in page.locator(".chart text").all_text_contents())
    assert HOSTILE in page.locator("td .name").all_text_contents()
    assert HOSTILE in printed(result.summary, 120)
    assert page.locator("#findings li, .answer").all_text_contents() == [
        re.sub(r"(?<=[ (])-(?=\d)", "−", finding) for finding in findings_of(result.summary)
    ]


def test_a_figure_does_not_read_a_name_as_mathematics(tmp_path):
    figure = reports.figures(calling("compare", "greedy", r"$\nonsense$"))["win_shares"]
    figure.savefig(tmp_path / "figure.png")  # would raise, after the style has been left
    assert any(r"$\nonsense$" in text.get_text() for text in figure.texts)


def test_control_characters_are_spelled_out():
    text = printed(calling("compare", "greedy", "a\x1b[2Jb\u202e").summary)
    assert r"a\x1b[2Jb\u202e" in text and "\x1b" not in text


def test_a_long_name_is_shortened_but_given_once_in_full(open_page, download_csv):
    result = calling("run", "patient", LONG)
    text, page = printed(result.summary), open_page(reports.page(result), width=390)
    assert text.count(LONG) == page.inner_text("body").count(LONG) == 1
    for shown in (text, page.inner_text("#section-1"), page.inner_text(".replay-stage")):
        assert "patient (35 parameters)" in shown
    assert download_csv(page, "strategies")[1]["name"] == LONG


def test_a_tuned_strategy_is_printed_whole_to_paste_and_short_in_the_answer():
    summary = calling("tune", result_of("tune")["best"], LONG).summary
    assert printed(summary).splitlines().count(f'"{LONG}"') == 1
    assert findings_of(summary)[0].startswith("The search chose patient (35 parameters), which")


def test_short_names_stay_distinct():
    deep = "folder/" * 10 + "my.py::mine"
    assert list(short_names(["greedy", LONG, LONG + "1", deep]).values()) == [
        "patient (35 parameters) #1",
        "patient (35 parameters) #2",
        "…er/folder/folder/my.py::mine",
    ]


@pytest.mark.parametrize(("name", "start"), [("plain", b"name,"), ("grüne", b"\xef\xbb\xbfname,")])
def test_a_csv_file_has_a_byte_order_mark_only_where_it_needs_one(name, start):
    page = reports.page(calling("compare", "greedy", name))
    content = b64decode(re.search(r'"strategies.csv" href="[^,]*,([^"]*)', page)[1])
    assert content.startswith(start) and name.encode() in content
