"""How sure a sweep is whose players have learned each setting."""

from collections import defaultdict
from dataclasses import replace

from reports.aims import aim_of
from reports.certainty import (
    believed_columns,
    in_plain_words,
    labelled,
    level_of,
    open_range,
    reason,
)
from reports.story import Section, Story, Summary
from reports.tables import Column, Table
from reports.wording import listed

_ONE_PLAYER = (
    "Each setting trained a player of its own, and no interval allows for the luck of that. So a "
    "change may come from the training, and not from the setting."
)


def _proved_results(summary: Summary) -> str:
    aim, settings = aim_of(summary), defaultdict[str, list[str]](list)
    for row in summary["teams"] or summary["seats"]:
        if not row[aim.side]:
            settings[aim.unit.number(row[aim.key]["mean"])].append(row["setting"])
    whose = f"the {aim.noun}" + (f" of {aim.side} 0" if aim.has_rivals else "")
    results = (f"{value} at {listed(names)}" for value, names in settings.items())
    return f"with best play, {whose} is {'; '.join(results)}."


def _challenge(summary: Summary) -> Section:
    columns = [
        Column("setting", "Setting"),
        *believed_columns(summary),
        Column("exploitability", "Best challenger's gain", aim_of(summary).change),
        Column("proved", "Proved", as_words=lambda proved: "yes" if proved else "no"),
    ]
    caption = (
        "At each setting, a player that adapted to it met one that learned it afresh. Then the "
        "strongest learner met challengers. Best play would gain at least as much as they did."
    )
    table = Table("challengers", "The players", columns, summary["adapted"]["settings"])
    return Section("Challenge", caption, [], [table])


def concluded(summary: Summary, story: Story) -> Story:
    if "adapted" not in summary:
        return story
    if not (level := level_of(summary)):  # an older one
        return story + Story([_ONE_PLAYER])
    found, why = summary["certainty"], reason(summary)
    answer, *rest = story.findings
    uncapitalised = answer[0].lower() + answer[1:]
    if level == "proven":
        top = [labelled(summary, _proved_results(summary)), *why.findings]
        top += ["Length and metrics are those of the players, and are not proved.", answer]
    elif found["setting"] in found["doubts"]:
        varied = listed(summary["axes"])
        top = [
            labelled(summary, f"these players cannot show what {varied} does to best play."),
            *why.findings,
            open_range(summary, f"At {found['setting']} and with best play"),
            f"Among these players, {uncapitalised} Better ones may show something quite different.",
        ]
    else:
        among = "among these players, " if level == "unsettled" else ""
        top = [labelled(summary, among + uncapitalised), *why.findings]
    story = replace(story, findings=top + rest, certainty=in_plain_words(summary)) + Story(
        [], [_challenge(summary)], verbatim=why.verbatim
    )
    if found["learners"] == 1:
        return story + Story([_ONE_PLAYER] * (level != "proven"))
    spread = f"They also allow for the spread of {found['learners']} learners at each setting."
    return replace(story, notes=[spread, *story.notes])
