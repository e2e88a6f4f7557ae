"""Whether a command reached the `--precision` that was asked of it."""

from reports.aims import aim_of
from reports.story import Story, Summary


def precision(summary: Summary, has_one_figure: bool = False) -> Story:
    if not (found := summary.get("precision")):
        return Story()
    aim = aim_of(summary)
    asked, reached = (f"{aim.unit.factor * found[key]:.3g}" for key in ("asked", "reached"))
    ending = "as asked" if found["reached"] <= found["asked"] else f"short of the {asked} asked for"
    reach = f"{reached} {aim.change.noun}".rstrip()
    subject = f"The {aim.noun}" if has_one_figure else f"Every {aim.noun}"
    return Story([f"{subject} is known to within {reach}, {ending}."])
