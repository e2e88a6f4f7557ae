"""`playtest`: a verdict in plain words, with the statistics underneath."""

from reports.commands.playtest.choices import choices
from reports.commands.playtest.fairness import fairness
from reports.commands.playtest.length import length
from reports.commands.playtest.skill import skill
from reports.commands.playtest.suspense import suspense
from reports.commands.run.metrics import metrics
from reports.games import game_hook
from reports.story import Story, Summary
from reports.wording import counted, listed

_FLAWS = {
    "fault in the rules": "a fault in its rules",
    "does not end": "games that do not end",
    "unfair seats": "unfair seats",
    "too hard": "almost no chance of winning",
    "too easy": "almost no chance of losing",
    "little skill": "little room for skill",
    "many ties": "many ties",
    "dead action": "choices that are never worth taking",
    "dominant action": "choices that are always right",
}


def _verdict(summary: Summary) -> Story:
    flaws = [warning for warning in summary["warnings"] if warning["kind"] in _FLAWS]
    story = Story(covered_warnings=list(_FLAWS))
    if not flaws:
        return story + Story([f"This playtest found nothing wrong with {summary['title']}."])
    named = listed(dict.fromkeys(_FLAWS[flaw["kind"]] for flaw in flaws))
    story.findings.append(f"{summary['title']} has {named}.")
    for flaw in flaws:
        if "\n" in flaw["message"]:  # wrapping would spoil text that is laid out in lines
            story.verbatim.append((flaw["kind"].capitalize(), flaw["message"]))
        else:
            story.flaws.append(flaw["message"])
    return story


def _training(summary: Summary) -> Story:
    if not (training := summary["training"]):
        name = summary["strategies"][0]["name"]
        return Story(notes=[f"All this holds for {name}; a better player may show something else."])
    trained = f"The player trained for {counted(training['games'], 'game')}"
    if not training["unsettled"]:
        return Story([f"{trained}. More training is unlikely to change this verdict."])
    doubts = listed(_FLAWS[kind] for kind in training["unsettled"])
    longer = f"--train {5 * training['games']}"
    return Story([f"{trained}. More training could change what is said of {doubts}: try {longer}."])


def _game_statistics(summary: Summary) -> Story:
    """The game's own sections. Their findings would crowd the verdict."""
    build = game_hook(summary, "run")
    return Story(sections=build(summary).sections) if build else Story()


def build_story(summary: Summary) -> Story:
    parts = _verdict, fairness, skill, suspense, length, choices
    story = sum((part(summary) for part in parts), Story(topic="a playtest"))
    story += metrics({**summary, "strategy_metrics": []}) + _game_statistics(summary)
    return story + _training(summary)
