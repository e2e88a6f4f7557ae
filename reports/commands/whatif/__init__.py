"""`whatif`: what one kind of decision is worth. A game may word its own questions."""

from reports.aims import aim_of
from reports.claims import judged
from reports.commands.whatif.actions import actions
from reports.commands.whatif.questions import any_question
from reports.games import game_hook, game_story
from reports.story import Story, Summary
from reports.tables import Row
from reports.units import Unit

EFFECT = "The effect for"


def _judged(summary: Summary) -> Summary:
    """One test for all cells, pooled or not, so that the same cases get the same verdict."""
    among = sum(1 for row in summary["pooled"] + summary["cells"] if not row["too_few"])
    keys = ("win_share", "score", "win_share_over_played", "reference_over_played")
    tables = {name: judged(summary[name], *keys, among=among) for name in ("pooled", "cells")}
    return {**summary, **tables, "comparisons": among}


def answer_label(summary: Summary, answer: Row) -> tuple[str, Unit]:
    own = game_hook(summary, "answer_label")
    words = (f"{k.replace('_', ' ')} {value}" for k, value in answer.items() if value is not None)
    return (own and own(summary, answer)) or ", ".join(words), aim_of(summary).change


def effect_title(summary: Summary) -> str:
    return f"change in the {aim_of(summary).change_title}"


def build_story(summary: Summary) -> Story:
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
    # A game's own words are about win shares, which a variant may have made beside the point.
    story = game_story(summary) if aim_of(summary).has_winner else None
    if not story:
        is_of_actions = summary["question"] == "actions" and summary["coordinates"] == ["action"]
        story = actions(summary) if is_of_actions else any_question(summary)
    if not story.findings:
        least = summary["fewest_cases"]
        story.findings.append(f"There are too few cases to say: each cell needs {least}.")
    return story + caveat
