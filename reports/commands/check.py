"""`check`: whether a game or a strategy is sound, and if not, where it went wrong."""

from reports.aims import aim_of
from reports.story import Story, Summary
from reports.tables import GAMES, SCORE, WIN_SHARE, Column, Table
from reports.units import SHARE
from reports.wording import counted, listed

WHY_NO_PAGE = "A check has no report: its summary says all that it found."


def build_story(summary: Summary) -> Story:
    story = _of_a_game(summary) if summary["checked"] == "game" else _of_a_strategy(summary)
    for problem in summary["problems"]:
        again = f"\nReproduce: {problem['command']}" if problem.get("command") else ""
        story.verbatim.append((f"Problem: {problem['kind']}", problem["message"] + again))
        if problem["position"]:
            story.verbatim.append(("The position", problem["position"]))
    columns = [Column("players", "Players"), Column("options", "Options")]
    columns += [Column("result", "Result"), GAMES]
    tried = [row | {"result": "ok" if row["passed"] else "FAILED"} for row in summary["checks"]]
    story.brief.insert(0, Table("checks", "Tables tried", columns, tried))
    return story


def _failure(name: str, summary: Summary) -> str:
    kinds = dict.fromkeys(problem["kind"] for problem in summary["problems"])
    return f"{name} failed the check: {listed(kinds)}."


def _speed(summary: Summary, is_compiled: bool, who: str) -> list[str]:
    if not (speed := summary["speed"]):
        return []
    games, decisions = speed["games_per_second"], speed["decisions_per_second"]
    rates = f"{games:,.0f} games and {decisions:,.0f} decisions"
    how = "Compiled" if is_compiled else "As plain Python"
    return [f"{how}, {who} {rates} a second on one thread."]


def _of_a_game(summary: Summary) -> Story:
    passed = (
        f"{summary['title']} passed: {counted(summary['games'], 'game')} of random play at "
        f"{counted(len(summary['checks']), 'table')} all ended with no fault, and a look at every "
        f"step of {summary['inspected_games']:,} found no lost card and no leak."
    )
    answer = passed if summary["passed"] else _failure(summary["title"], summary)
    notes = [note["message"] for note in summary["notes"]]
    return Story([answer, *notes, *_speed(summary, summary["compiled"], "random players make")])


def _of_a_strategy(summary: Summary) -> Story:
    strategy = summary["strategy"]
    passed = (
        f"{strategy['name']} passed: at {counted(len(summary['checks']), 'table')} it raised "
        "no error, made only legal moves, and played the same games twice."
    )
    answer = passed if summary["passed"] else _failure(strategy["name"], summary)
    findings = [answer, *_speed(summary, strategy["compiled"], "it plays")]
    return Story(findings, brief=[_strength(summary)])


def _strength(summary: Summary) -> Table:
    """The strategy's results, in only those measures that matter in this game."""
    aim, title, who = aim_of(summary), "Strength", Column("played_by", "In every seat")
    if aim.has_rivals:
        who = Column("against", "As a team among" if aim.outcome.teams else "Alone among")
    if aim.fair:
        title += f", where a fair share is {SHARE.number(aim.fair.value)}"
    wins = [] if aim.by_score else [WIN_SHARE]
    scores = [SCORE] if aim.outcome.scored else []
    return Table("strength", title, [who, *wins, *scores, GAMES], summary["strength"])
