"""A result as one HTML file that needs nothing else, or as its figures."""

import html
import os
import re
from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup
from matplotlib.figure import Figure

from reports.commands import story_of
from reports.commands.review import for_viewer
from reports.commands.versions import LABELS, versions
from reports.drawing import as_svg, draw
from reports.format1 import upgraded
from reports.names import presentable, renamed
from reports.pages.layout import paper_parts, placed
from reports.palette import STRATEGY_COLOURS, strategy_colours
from reports.story import PARTIAL, Story, Summary, interval_note, scope
from reports.templating import TEMPLATES
from reports.viewer.markup import viewer_html
from reports.wording import counted, listed, visible
from simulate.core.errors import InputError, PomsimError
from simulate.core.files import write_atomically
from simulate.core.game import Outcome
from simulate.core.settings import as_text
from simulate.engine.folder import REPORT, WORDS, Folder
from simulate.experiments.shared.result import checked_words

if TYPE_CHECKING:
    from simulate import Result

VERSIONS = "versions.html"
_REVIEWED = (
    "Each point of a line comes from games played on from one decision, with only what its seat "
    "knew. Click the chart to go to a step. A ! marks a costly move."
)


def page(result: "Result", *, title: str | None = None, note: str | None = None) -> str:
    """The whole report, from the stored results alone, under your own `title` and `note`."""
    summary, story = _read(result)
    warnings = [w for w in summary.get("warnings", []) if w["kind"] not in story.told_warnings]
    words = result.words | checked_words(title, note)
    return _render(
        summary,
        story,
        words,
        warnings,
        scope(summary),
        [summary["repeat"]],
        _replay(summary, result.films),
    )


def _render(
    summary: Summary,
    story: Story,
    words: dict[str, str],
    warnings: list[dict[str, str]],
    played: str,
    commands: list[str],
    replay: dict[str, Any] | None = None,
) -> str:
    lines = {name: "\n".join(text.expandtabs().splitlines()) for name, text in words.items()}
    return TEMPLATES.get_template("pages/page.html").render(
        summary=summary,
        story=story,
        heading=f"{summary['title']}: {story.topic}",
        words={name: visible(text, multiline=True) for name, text in lines.items()},
        warnings=warnings,
        scope=played,
        commands=commands,
        partial=PARTIAL if summary["partial"] else "",
        interval_note=interval_note(summary),
        colours=strategy_colours(summary),
        descriptions={row["name"]: row["description"] for row in summary["strategies"]},
        rules=_rules(summary),
        replay=replay,
        svg=lambda chart: Markup(as_svg(chart)),
        csv_link=lambda table: _csv_link(table.as_csv(summary["full_names"])),
        placed=placed,
        paper_parts=paper_parts,
        with_code=_with_code,
        typeset=_typeset,
    )


def write(
    result: "Result",
    path: str | os.PathLike[str] | None = None,
    *,
    title: str | None = None,
    note: str | None = None,
) -> Path:
    """Save the page, by default as report.html in the result's folder.

    There, a `title` or a `note` is kept for the next time, until an empty one is given.
    """
    target, given = _target(result, path, REPORT), checked_words(title, note)
    _save(target, page(result, **given))
    if given and result.folder and path is None:
        result.words = result.words | given
        Folder(result.folder).write_json(WORDS, result.words)
    return target


def write_versions(
    before: "Result",
    after: "Result",
    path: str | os.PathLike[str] | None = None,
    *,
    title: str | None = None,
    note: str | None = None,
) -> Path:
    """Set two results of one command side by side, by default as versions.html in the second's."""
    target, words = _target(after, path, VERSIONS), checked_words(title, note)
    if before["command"] != after["command"]:
        raise InputError(
            f"These are a {before['command']} and a {after['command']}. Only two results of the "
            "same command can stand side by side."
        )
    first, _ = _read(before)
    second, _ = _read(after)
    warnings = []
    for label, summary in zip(LABELS, (first, second), strict=True):
        if "pending" in summary or not summary["deals"]:
            raise InputError(f"The {summary['command']} given as {label.upper()} is unfinished.")
        for warning in summary.get("warnings", []):
            warnings.append({**warning, "kind": f"{warning['kind']}, {label}"})
    both = {
        **second,
        "partial": first["partial"] or second["partial"],
        "strategies": first["strategies"] + second["strategies"],
        "full_names": first["full_names"] | second["full_names"],
    }
    played = f"Before: {scope(first)}. After: {scope(second)}."
    commands = [first["repeat"], second["repeat"]]
    _save(target, _render(both, versions(first, second), words, warnings, played, commands))
    return target


def _target(result: "Result", path: str | os.PathLike[str] | None, name: str) -> Path:
    if path is not None:
        target = Path(path)
    elif result.folder:
        target = result.folder / name
    else:
        raise InputError("This result has no folder, so give the report a path.")
    if not target.name:
        raise InputError(f"The report needs the name of a file, not {str(target)!r}.")
    return target


def _save(target: Path, text: str) -> None:
    try:
        write_atomically(target, text.encode())
    except OSError as error:
        raise PomsimError(f"Cannot write {target}: {error.strerror or error}.") from None


def figures(result: "Result") -> dict[str, Figure]:
    """Each chart of the page, by name."""
    _, story = _read(result)
    return {chart.name: draw(chart) for section in story.sections for chart in section.charts}


def _read(result: "Result") -> tuple[Summary, Story]:
    if result.summary["command"] == "check":
        raise InputError("A check has no report: its summary says all that it found.")
    summary = presentable(result.summary)
    return summary, story_of(summary)


def _rules(summary: Summary) -> dict[str, str]:
    rules = {"players": summary["players"], **summary["rules"]}
    return {name: as_text(value) for name, value in rules.items()}


def _replay(summary: Summary, recordings: dict[str, Any] | None) -> dict[str, Any] | None:
    if not (recordings and recordings["games"]) or "pending" in summary:
        return None
    short = {name: label for label, name in summary["full_names"].items()}
    games, colours = renamed(recordings["games"], short), strategy_colours(summary)
    if summary["command"] == "review":
        reviewed = [games[0] | {"review": for_viewer(summary), "colours": STRATEGY_COLOURS}]
        viewer = viewer_html(summary["family"], summary["layout"], reviewed)
        return {"viewer": viewer, "title": "The game", "caption": _REVIEWED, "is_first": True}
    viewer = viewer_html(upgraded(summary)["family"], summary["layout"], games, colours)
    caption = _how_chosen(games, recordings["sample"])
    return {"viewer": viewer, "title": "Watch a game", "caption": caption, "is_first": False}


def _how_chosen(games: list[dict[str, Any]], sample: int) -> str:
    kinds = [game["kind"] for game in games]
    named = listed("a typical game" if kind == "typical" else f"the {kind}" for kind in kinds)
    outcome = Outcome(**games[0].get("outcome", {}))
    measure = "winning margin" if outcome.scored else "length"
    if not outcome.competitive:
        measure = "result"
    return f"{named.capitalize()}, chosen by {measure} among the first {counted(sample, 'game')}."


def _typeset(sentence: str) -> Markup:
    """With true minus signs, and its ranges set back so that the estimates stand out."""
    text = re.sub(r"(?<=[ (])-(?=\d)", "−", html.escape(sentence))
    return Markup(
        re.sub(r"\([+−]?[\d.]+ to [+−]?[\d.]+\)", r'<span class="range">\g<0></span>', text)
    )


def _with_code(text: str) -> Markup:
    """A docstring's `backticks` as code."""
    return Markup(re.sub(r"`+([^`]+)`+", r"<code>\1</code>", html.escape(text)))


def _csv_link(text: str) -> str:
    # Excel needs a byte order mark to read UTF-8, but other readers take it for part of a heading.
    encoding = "ascii" if text.isascii() else "utf-8-sig"
    return "data:text/csv;base64," + b64encode(text.encode(encoding)).decode()
