"""`whatif`: what one kind of decision is worth. Each game words its own questions."""

from reports.charts import FILLED_DOTS
from reports.claims import judged
from reports.effects import effect_findings, effects_chart, effects_table
from reports.games import own_story
from reports.story import Section, Story, Summary
from reports.tables import Row
from reports.wording import heading


def _unworded(summary: Summary) -> Story:
    """For a game that has no report module."""

    def label(row: Row) -> str:
        return ", ".join(
            f"{heading(key)} {row[key]}" for key in summary["coordinates"] if key in row
        )

    rows = summary["pooled"] or summary["cells"]
    table = effects_table(summary, "cells", summary["asks"], rows)
    caption = f"Right of the dashed line, the alternative gains win share. {FILLED_DOTS}"
    section = Section("Effects", caption, [effects_chart("effects", rows, label)], [table])
    return Story(effect_findings(rows, lambda row: f"{label(row)}: it"), [section], [table])


def _judged(summary: Summary) -> Summary:
    """One test for all cells, pooled or not, so that the same cases get the same verdict."""
    among = sum(not row["too_few"] for row in summary["pooled"] + summary["cells"])
    keys = ("win_share", "score", "win_share_over_played", "reference_over_played")
    tables = {name: judged(summary[name], *keys, among=among) for name in ("pooled", "cells")}
    return {**summary, **tables, "comparisons": among}


def tell(summary: Summary) -> Story:
    summary = _judged(summary)
    caveat = Story(
        notes=[
            f"Each case plays a game to its end both ways: {summary['contrast']}. Other "
            "strategies, or another number of players, may give another answer."
        ],
        topic=summary["asks"][0].lower() + summary["asks"][1:],
    )
    if not summary["cells"]:
        return Story(["This decision never came up in these games."]) + caveat
    story = own_story(summary) or _unworded(summary)
    if not story.findings:
        least = summary["fewest_cases"]
        story.findings.append(f"There are too few cases to say: each cell needs {least}.")
    return story + caveat
