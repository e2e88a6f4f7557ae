"""`playtest`: a verdict in plain words, with the statistics underneath."""

from reports.commands.playtest.choices import choices
from reports.commands.playtest.fairness import fairness
from reports.commands.playtest.length import length
from reports.commands.playtest.skill import skill
from reports.commands.playtest.suspense import suspense
from reports.commands.run.metrics import metrics
from reports.games import game_hook
from reports.story import Story, Summary, one_player_in_words, table_sizes
from reports.wording import counted, listed, players_in_words
from simulate.stats.bars import LITTLE_SKILL

played_by = one_player_in_words
FLAWS = {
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
    flaws = [warning for warning in summary["warnings"] if warning["kind"] in FLAWS]
    if summary["skill"]["mean"] <= -LITTLE_SKILL:  # older playtests blamed the game for that
        flaws = [flaw for flaw in flaws if flaw["kind"] != "little skill"]
    story = Story(covered_warnings=list(FLAWS))
    if not flaws:
        found = f"This playtest found nothing wrong with {summary['title']}"
        return story + Story([f"{found} for {players_in_words(table_sizes(summary))}."])
    named = listed(dict.fromkeys(FLAWS[flaw["kind"]] for flaw in flaws))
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
    if not training["unsettled"] and summary.get("has_chance") is False:
        doubt = "With no chance it may keep to a few lines of play, and another to others."
        return Story([f"{trained}. {doubt}"])
    if not training["unsettled"]:
        return Story([f"{trained}. More training is unlikely to change this verdict."])
    doubts = listed(FLAWS[kind] for kind in training["unsettled"])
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
