"""Pompeji's part of a report."""

from reports.games.pompeji.format1 import upgrade_run
from reports.games.pompeji.maps import guide_map
from reports.games.pompeji.questions import building, flee, omen, place
from reports.games.pompeji.statistics import maps, run
from reports.story import Story, Summary
from reports.tables import Row

__all__ = [
    "LEADER",
    "answer_label",
    "describe_option",
    "guide_map",
    "maps",
    "run",
    "upgrade_run",
    "whatif",
]

LEADER = (
    "The leader here is whoever has most pieces, with a saved one counting double. That ignores "
    "where in the city the pieces stand."
)


def whatif(summary: Summary) -> Story | None:
    stories = {"place": place, "building": building, "omen": omen, "flee": flee}
    build = stories.get(summary["question"])
    return build(summary) if build else None


def answer_label(summary: Summary, answer: Row) -> str | None:
    if summary["question"] == "flee" and answer.get("moved_first"):
        return f"first moving one {answer['moved_first']}, of {answer['among']}"
    return None


def describe_option(name: str) -> str | None:
    """The numbers of the board."""
    match name.split("."):
        case ["board", "vents", vent, "tiles"]:
            return f"lava tiles with the {vent}"
        case ["board", "buildings", building, "cards"]:
            return f"cards for building {building}"
        case ["board", "buildings", building, "parts", square]:
            return f"spaces on {square}, in building {building}"
        case ["board", "neutral", square]:
            return f"spaces in the neutral building on {square}"
        case ["board", ("columns" | "rows") as lines]:
            return f"{lines} of the board"
    return None
