"""The top of the report of `balance`, for a reader who knows the game but not pomsim."""

from reports.certainty import in_plain_words, labelled, level_of
from reports.commands.balance import cards
from reports.commands.balance.changes import half_points, instructions
from reports.commands.balance.measures import measure_of
from reports.plain import games_in_100, how_each_does, points, ties, who_stands_out
from reports.story import Story, Summary
from reports.tables import Row
from reports.wording import capitalised, counted, listed

_FAIRNESS = "seat_gap", "unevenness"
# What each measure is about, and a sentence on its value.
_MEASURES = {
    "win_rate": ("the difficulty", "the players win {}"),
    "turns": ("the length", "a game lasts {} turns on average"),
    "tie_rate": ("ties", "there is a tie in {}"),
    "skill": ("skill", "skill counts for {} on a scale from 0 to 1"),
    "score": ("the scores", "a player scores {} on average"),
    "score_spread": ("the scores", "scores typically lie {} from their average"),
    "margin": ("the scores", "the best score is {} ahead of the next on average"),
}
_IN_GAMES = "win_rate", "tie_rate"
_MOST_IN_HEADLINE = 3
_NEAR = 0.01  # a share that is so near to a bound needs a decimal to show on which side it lies


def only_player(summary: Summary) -> str | None:
    """The STRATEGY that an unsettled verdict is about, if nobody learned."""
    is_own = level_of(summary) == "unsettled" and not summary["certainty"]["learners"]
    return summary["strategies"][0]["name"] if is_own else None


def _cannot_tell(summary: Summary) -> bool:
    """Whether a setting may meet the goals, though none was seen to."""
    if not level_of(summary):
        return False
    is_missed = any(row["clearly"] and not row["met"] for row in summary["goals"])
    return not is_missed or "other settings" in summary["certainty"]["doubts"]


def _own_measure(summary: Summary, key: str) -> str:
    """A metric by its description, or a statistic such as gates.f1.open_turns by its parts."""
    metrics = {row["metric"].lower(): row["description"] for row in summary["after"]["metrics"]}
    *place, name = key.replace("_", " ").split(".")
    words = f"“{(metrics.get(key) or name).rstrip('.')}”"
    return f"{words} ({', '.join(place)})" if place else words


def _subject(summary: Summary, goal: Row) -> str:
    key = goal["measure"]
    if cards.is_on_cards(goal):
        return goal["cards"][0] if len(goal["cards"]) == 1 else "the cards"
    if key in _MEASURES:
        return _MEASURES[key][0]
    return "fairness" if key in _FAIRNESS else _own_measure(summary, key)


def bounds_of(goal: Row) -> list[float]:
    return [goal[end] for end in ("at_least", "at_most") if goal[end] is not None]


def _state(summary: Summary, goal: Row, version: str) -> str:
    """How things stand "before" or "after" the change, in what this goal is about."""
    key, table = goal["measure"], summary[version]
    if cards.is_on_cards(goal):
        is_before = version == "before"
        return cards.flaws(summary, goal, version) if is_before else cards.outcome(summary, goal)
    if key in _FAIRNESS:
        tell = who_stands_out if version == "before" else how_each_does
        best_play = "with best play " if table.get("proved") else ""
        return best_play + tell(summary, table, table["seats"])
    if not goal[version]:
        return f"{_own_measure(summary, key)} comes up too seldom to be measured"
    value, unit = goal[version]["mean"], measure_of(summary, key).unit
    if key not in _MEASURES:
        return f"{_own_measure(summary, goal[f'worst_{version}'])} is {unit.number(value)}"
    figure = points(value) if key != "turns" else unit.number(value).removesuffix(".0")
    if key in _IN_GAMES:
        is_near = 0 < value < 1 and any(abs(value - end) < _NEAR for end in bounds_of(goal))
        figure = f"{100 * value:.1f} games in 100" if is_near else games_in_100(value)
    return _MEASURES[key][1].format(figure)


def _goal(summary: Summary, goal: Row) -> str:
    key = goal["measure"]
    if cards.is_on_cards(goal):
        return cards.goal_in_words(summary, goal)
    if key in _FAIRNESS:
        return "the goal of a fair game" if goal["goal"] == "fair" else "the goal for fairness"
    unit = measure_of(summary, key).unit
    span = " to ".join(f"{unit.factor * end:g}" for end in bounds_of(goal))
    if len(bounds_of(goal)) == 1:
        span = f"at {'most' if goal['at_least'] is None else 'least'} {span}"
    return f"the goal of {span}{' in 100' if key in _IN_GAMES else unit.suffix}"


def _outcome(summary: Summary, goal: Row) -> str:
    verbs = ("meets", "seems to meet") if goal["met"] else ("misses", "seems to miss")
    state = _state(summary, goal, "after")
    then = "With the change," if cards.is_on_cards(goal) else "Then"
    state = f"{then} {state}" if summary["changes"] else capitalised(state)
    return f"{state}. That {verbs[0] if goal['clearly'] else verbs[1]} {_goal(summary, goal)}."


def _misses_now(goal: Row) -> bool:
    if cards.is_on_cards(goal):
        return bool(goal["missed_before"])
    if not goal["before"]:
        return True
    low, high, value = goal["at_least"], goal["at_most"], goal["before"]["mean"]
    return (low is not None and value < low) or (high is not None and value > high)


def _answer(summary: Summary) -> list[str]:
    """The headline, and then the changes if they are too many for it."""
    goals = summary["goals"]
    if summary["met"] and not summary["changes"]:
        which = {1: "the goal", 2: "both goals"}.get(len(goals), "all goals")
        meets = "meets" if all(row["clearly"] for row in goals) else "seems to meet"
        return [f"the game {meets} {which} as it is. Nothing needs to change."]
    wanting = list(filter(_misses_now, goals)) or goals
    opening = ", and ".join(dict.fromkeys(_state(summary, goal, "before") for goal in wanting))
    changes = instructions(summary, opening, summary["met"] and wanting[-1]["measure"] in _FAIRNESS)
    lines = [f"{capitalised(one)}." for one in changes] if changes[_MOST_IN_HEADLINE:] else []
    remedy = f"make the {len(changes)} changes below" if lines else ", and ".join(changes)
    if summary["met"]:
        return [f"{opening}. {capitalised(remedy)}.", *lines]
    which = "every goal" if len(goals) > 1 else "the goal"
    setting = "price" if cards.varies_only_prices(summary) else "setting"
    found = f"no {setting} was found that meets"
    if _cannot_tell(summary):
        found = f"these games cannot tell whether a {setting} meets"
    nearest = "The game as it is comes nearest."
    if changes:
        nearest = f"As it is, {opening}. To come nearest, {remedy}."
    return [f"{found} {which}. {nearest}", *lines]


def _length(summary: Summary) -> list[str]:
    """A sentence, if the change makes games longer or shorter though that was no goal."""
    then, now = (summary[version]["turns"] for version in ("before", "after"))
    is_goal = any(row["measure"] == "turns" for row in summary["goals"])
    if is_goal or abs(now["mean"] - then["mean"]) < 1:
        return []
    lasts = counted(round(now["mean"]), "turn")
    return [f"A game then lasts about {lasts} instead of {round(then['mean'])}."]


def _certainty(summary: Summary) -> str:
    subjects = {row["goal"]: _subject(summary, row) for row in summary["goals"]}
    doubts = summary.get("certainty", {}).get("doubts", [])
    return in_plain_words(summary, listed(dict.fromkeys(subjects.get(d, d) for d in doubts)))


def verdict(summary: Summary) -> Story:
    (answer, *findings), player = _answer(summary), only_player(summary)
    answer = labelled(summary, f"as {player} plays it, {answer}" if player else answer)
    findings += cards.as_it_is(summary)
    findings += [_outcome(summary, goal) for goal in summary["goals"]] + half_points(summary)
    if any(goal["measure"] in _FAIRNESS for goal in summary["goals"]):
        findings += ties(summary, summary["after"])
    story = Story(
        [capitalised(answer), *findings, *_length(summary)], certainty=_certainty(summary)
    )
    if summary["changes"]:
        story.verbatim.append(("To play it so, add", summary["rule_text"]))
    for changed in summary.get("card_files", ()):
        title = f"Or replace your {changed['replaces']} with this file from the run's folder"
        story.verbatim.append((title, changed["file"]))
    if summary.get("card_files") and summary["other_rule_text"]:
        story.verbatim.append(("And then add only", summary["other_rule_text"]))
    if stopped := summary["after"]["unfinished"]:
        story.flaws.append(f"Under these rules, {counted(stopped, 'game')} did not end.")
    return story + cards.advice(summary)
