"""What a command prints."""

import json
import os
import re
import subprocess
import sys

import pytest

import reports
import simulate
from tests.reports.results import KINDS, findings_of, printed, result_of

pytestmark = pytest.mark.xdist_group("reports")

SHOW = """
import json, sys
from rich.console import Console
from reports.terminal.summary import show
for summary in json.load(sys.stdin):
    show(summary, Console())
print(*{"matplotlib", "pandas", "jinja2", "scipy"} & set(sys.modules), end="", file=sys.stderr)
"""
COLOUR = re.compile(r"\x1b\[(\d+;)*[349]\d")


def shown_in_a_pipe(*kinds, **settings):
    inherited = {n: v for n, v in os.environ.items() if "COLOR" not in n and "TTY" not in n}
    return subprocess.run(
        [sys.executable, "-c", SHOW],
        input=json.dumps([result_of(kind).summary for kind in kinds]),
        env=inherited | {"TERM": "xterm", "PYTHONUTF8": "1"} | settings,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )


@pytest.mark.parametrize("width", [80, 120])
@pytest.mark.parametrize("kind", KINDS)
def test_the_answer_comes_first_and_every_line_fits(kind, width):
    summary = result_of(kind).summary
    text = printed(summary, width)
    assert findings_of(summary)[0] in " ".join(text.split("\n\n")[0].split())
    assert text.startswith("Partial result") == summary["partial"]
    assert max(map(len, text.splitlines())) <= width
    assert not re.search(r"\b(nan|inf|None)\b|…", text)


def test_a_narrow_terminal_loses_no_number():
    wide, narrow = (printed(result_of("run").summary, width) for width in (200, 50))
    cells = re.compile(r"\(\S+\sto\s+\S+\)")
    wide, narrow = (sorted(cells.findall(text.split("\n\n", 1)[1])) for text in (wide, narrow))
    assert wide and wide == narrow


def test_a_table_row_holds_its_estimate():
    summary = result_of("run").summary
    share = summary["strategies"][1]["win_share"]
    row = next(line for line in printed(summary).splitlines() if line.startswith("patient  "))
    numbers = [float(number) / 100 for number in re.findall(r"\d+\.\d+", row)[:3]]
    assert numbers == pytest.approx([share["mean"], share["low"], share["high"]], abs=0.0005)


def test_a_pipe_gets_plain_text_and_nothing_heavy_is_imported():
    done = shown_in_a_pipe(*KINDS)
    assert "strongest" in done.stdout and "\x1b" not in done.stdout
    assert done.stderr == ""


def test_no_color_turns_colour_off():
    assert COLOUR.search(shown_in_a_pipe("interrupted run", FORCE_COLOR="1").stdout)
    plain = shown_in_a_pipe("interrupted run", FORCE_COLOR="1", NO_COLOR="1")
    assert not COLOUR.search(plain.stdout)


def test_a_check_is_printed_and_has_no_page():
    result = simulate.check("pompom", "greedy", games=20, players=2, seed=1, threads=1)
    assert printed(result.summary).startswith("greedy passed")
    with pytest.raises(simulate.InputError, match="no report"):
        reports.page(result)
    problem = {"kind": "illegal move", "message": "first\n[red]second", "position": ""}
    text = printed(result.summary | {"passed": False, "problems": [problem]})
    assert text.startswith("greedy failed the check: illegal move.")
    assert "\nfirst\n[red]second\n" in text
