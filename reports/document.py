"""A result as one HTML file that needs nothing else, or as its figures."""

import os
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup
from matplotlib.figure import Figure

from reports.drawing import as_svg, draw
from reports.palette import strategy_colours
from reports.story import PARTIAL, Story, Summary, interval_note, scope, story_of
from reports.tables import Table
from reports.viewer import viewer_html
from reports.wording import counted, made_visible
from simulate.core.errors import InputError, PomsimError
from simulate.core.files import write_atomically
from simulate.core.settings import as_text

if TYPE_CHECKING:
    from simulate import Result


def page(result: "Result") -> str:
    """The whole report, from the stored results alone."""
    summary, story = _read(result)
    return _template().render(
        summary=summary,
        story=story,
        scope=scope(summary),
        partial=PARTIAL if summary["partial"] else "",
        interval_note=interval_note(summary),
        colours=strategy_colours(summary),
        descriptions={row["name"]: row["description"] for row in summary["strategies"]},
        rules=_rules(summary),
        replay=_replay(summary, result.films),
    )


def write(result: "Result", path: str | os.PathLike[str] | None = None) -> Path:
    """Save the page, by default as report.html in the result's folder."""
    if path is not None:
        target = Path(path)
    elif result.folder:
        target = result.folder / "report.html"
    else:
        raise InputError("This result has no folder, so give the report a path.")
    if not target.name:
        raise InputError(f"The report needs the name of a file, not {str(target)!r}.")
    content = page(result).encode()
    try:
        write_atomically(target, content)
    except OSError as error:
        raise PomsimError(f"Cannot write {target}: {error.strerror or error}.") from None
    return target


def figures(result: "Result") -> dict[str, Figure]:
    """Each chart of the page, by name."""
    _, story = _read(result)
    return {chart.name: draw(chart) for section in story.sections for chart in section.charts}


def _read(result: "Result") -> tuple[Summary, Story]:
    if result.summary["command"] == "check":
        raise InputError("A check has no report: its summary says all that it found.")
    summary = made_visible(result.summary)
    return summary, story_of(summary)


def _rules(summary: Summary) -> dict[str, str]:
    """A sweep's summary holds the rules of its first setting, which the varied ones replace."""
    rules = {"players": summary["players"], **summary["rules"]}
    varied = {name: "varied" for name in summary.get("axes", ())}
    return {name: as_text(value) for name, value in (rules | varied).items()}


def _replay(summary: Summary, films: dict[str, Any] | None) -> dict[str, Any] | None:
    if not (films and films["games"]):
        return None
    games, colours = made_visible(films["games"]), strategy_colours(summary)
    viewer = viewer_html(summary["game"], summary["layout"], games, colours)
    return {"viewer": viewer, "sample": counted(films["sample"], "game")}


def _csv_link(table: Table) -> str:
    # Without the byte order mark, Excel takes the file for a local code page.
    return "data:text/csv;base64," + b64encode(table.as_csv().encode("utf-8-sig")).decode()


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"svg": lambda chart: Markup(as_svg(chart)), "csv_link": _csv_link}
    return environment.get_template("page.html")
