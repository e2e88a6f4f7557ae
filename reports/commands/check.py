"""`check`: whether a strategy is sound, and if not, where it went wrong."""

from reports.story import Story, Summary
from reports.tables import SCORE, WIN_SHARE, Column, Table
from reports.units import COUNT, SHARE
from reports.wording import counted, listed

_GAMES = Column("games", "Games", COUNT)


def tell(summary: Summary) -> Story:
    strategy, problems = summary["strategy"], summary["problems"]
    story = Story()
    if summary["passed"]:
        story.findings.append(
            f"{strategy['name']} passed: at {counted(len(summary['checks']), 'table')} it raised "
            "no error, made only legal moves, and played the same games twice."
        )
    else:
        kinds = listed(problem["kind"] for problem in problems)
        story.findings.append(f"{strategy['name']} failed the check: {kinds}.")
    if speed := summary["speed"]:
        rates = (f"{speed[f'{unit}_per_second']:,.0f} {unit}" for unit in ("games", "decisions"))
        how = "Compiled" if strategy["compiled"] else "As plain Python"
        story.findings.append(f"{how}, it plays {listed(rates)} a second on one thread.")
    for problem in problems:
        story.verbatim.append((f"Problem: {problem['kind']}", problem["message"]))
        if problem["position"]:
            story.verbatim.append(("The position", problem["position"]))
    columns = [Column("players", "Players"), Column("options", "Options")]
    columns += [Column("result", "Result"), _GAMES]
    tried = [row | {"result": "ok" if row["passed"] else "FAILED"} for row in summary["checks"]]
    story.brief = [
        Table("checks", "Tables tried", columns, tried),
        Table(
            "strength",
            f"Strength, where a fair share is {SHARE.number(1 / summary['players'])}",
            [Column("against", "Alone among"), WIN_SHARE, SCORE, _GAMES],
            summary["strength"],
        ),
    ]
    return story
