"""`balance`: the change that meets the goals, before and after, or else the trade-off."""

from collections.abc import Sequence

from reports.aims import aim_of
from reports.certainty import anything_from, believed_columns, challengers, level_of, reason
from reports.charts import Intervals, Mark, Reference, ends_of
from reports.claims import side
from reports.commands.balance.cards import cards_before_and_after, is_on_cards
from reports.commands.balance.measures import MEASURES, measure_of
from reports.commands.balance.verdict import bounds_of, only_player, verdict
from reports.games import game_hook
from reports.palette import SLATES, STRATEGY_COLOURS
from reports.side_by_side import side_by_side
from reports.story import Section, Story, Summary, one_player_in_words
from reports.tables import GAMES, MEASURE, OWN_UNIT, Column, Row, Table
from reports.units import FINE_AMOUNT, with_unit
from reports.wording import capitalised, counted, listed

played_by = one_player_in_words


_VERSIONS = {"before": SLATES[2], "after": STRATEGY_COLOURS[0]}
_MOST_IN_BRIEF = 8


def _goal_finding(summary: Summary, row: Row) -> str:
    phrase, _, unit = measure_of(summary, row["measure"])
    if not (row["before"] and row["after"]):
        return f"For {row['goal']}, {phrase} came up too seldom to be measured."
    if row["worst_after"] != row["measure"] and not is_on_cards(row):
        phrase = f"the worst of {phrase}"
    # The intervals of players that are in doubt would look surer than they are.
    is_open = bool(level_of(summary)) and not row["clearly"] and not only_player(summary)
    then, now = (unit.rough(row[key]) if is_open else unit.phrase(row[key]) for key in _VERSIONS)
    moves = f"goes from {then} to {now}" if summary["changes"] else f"is {now}"
    if row["at_most"] is None:
        target = f"at least {unit.number(row['at_least'])}"
    elif row["at_least"] is None:
        target = f"at most {unit.number(row['at_most'])}"
    else:
        target = f"{unit.number(row['at_least'])} to {unit.number(row['at_most'])}"
    if is_open:
        best = anything_from(unit, row["open"]) if row["open"] else "anything"
        return (
            f"Among these players, {phrase} {moves}, and the goal is {target}. With best play it "
            f"may be {best}."
        )
    finding = f"{capitalised(phrase)} {moves}, and the goal is {target}."
    if not row["clearly"]:
        finding += " Its interval reaches across that bound; more --games would settle it."
    return finding


def _side_effects(summary: Summary) -> list[str]:
    aimed_at = [row["measure"] for row in summary["goals"]]
    before, after = summary["before"], summary["after"]
    moves = [
        f"{phrase} goes from {unit.phrase(before[key])} to {unit.phrase(after[key])}"
        for key, (phrase, _, unit) in MEASURES.items()
        if key in ("turns", "skill") and key not in aimed_at
    ]
    return [f"Beside that, {listed(moves)}."] if moves and summary["changes"] else []


def _who_played(summary: Summary) -> Story:
    """Which players the figures rest on."""
    found, games = summary.get("certainty"), summary["adapted_games"]
    if not games:
        unadapted = "The player did not adapt to the change, and real ones will."
        return Story(notes=[unadapted] * bool(summary["changes"]))
    if not found:
        adapted = f"The player first adapted to the change, for {counted(games, 'game')}."
        return Story(notes=[adapted] * bool(summary["changes"]))
    story = Story()
    chosen = next(row for row in summary["finalists"] if row["chosen"])
    if side(chosen.get("fresh_lead")) > 0 and chosen["believed"] == "fresh":
        story.findings.append(
            "A player that learned these rules afresh beats one that adapted to them, by "
            f"{aim_of(summary).change.size(chosen['fresh_lead'])}, so the fresh one is believed."
        )
    if found["level"] == "proven":
        story.notes.append("Length, skill and metrics are those of a player, and are not proved.")
    if found["learners"] > 1:
        before = ", and those before are of one player" if summary["changes"] else ""
        story.notes.append(
            f"The figures of the chosen rules allow for the spread of {found['learners']} "
            f"learners{before}."
        )
    if found["level"] == "unsettled":
        story.notes.append("Length, skill and metrics may be quite different with better players.")
    return story


def _before_and_after(summary: Summary) -> Story:
    aim, before, after = aim_of(summary), summary["before"], summary["after"]
    rows = {
        goal["measure"]: {"before": goal["before"], "after": goal["after"], "goal": goal["goal"]}
        for goal in summary["goals"]
    }
    for key in filter(aim.has, ("win_rate", "seat_gap", "tie_rate", "turns", "skill", "score")):
        rows.setdefault(key, {"before": before[key], "after": after[key]})
    for old, new in zip(before["metrics"], after["metrics"], strict=True):
        rows.setdefault(new["metric"].lower(), {"before": old["value"], "after": new["value"]})
    named = [
        row | {"measure": measure_of(summary, key).title, OWN_UNIT: measure_of(summary, key).unit}
        for key, row in rows.items()
    ]
    columns = [MEASURE, Column("goal", "Goal", missing="")]
    columns += [
        Column(key, key.capitalize(), FINE_AMOUNT, in_csv=f"value_{key}") for key in _VERSIONS
    ]
    table = Table("before_after", "Before and after", columns, named, show_all_rows=True)
    charts = [_goal_chart(summary, number, goal) for number, goal in enumerate(summary["goals"])]
    caption = "Both versions played fresh deals, which the search had not seen."
    return Story(sections=[Section("Before and after", caption, charts, [table])], brief=[table])


def _goal_chart(summary: Summary, number: int, goal: Row) -> Intervals:
    _, title, unit = measure_of(summary, goal["measure"])
    ends = bounds_of(goal)
    bound = Reference(sum(ends) / len(ends), "goal", (ends[-1] - ends[0]) / 2)
    marks = [Mark(key.capitalize(), goal[key], colour) for key, colour in _VERSIONS.items()]
    return Intervals(f"goal_{number + 1}", with_unit(title, unit), unit, marks, bound)


def _seats(summary: Summary) -> Story:
    aim = aim_of(summary)
    if not aim.has_rivals:
        return Story()
    noun = aim.side.capitalize()
    seats = {key: summary[key]["seats"] for key in _VERSIONS}
    span = ends_of(row[aim.key] for rows in seats.values() for row in rows)
    charts = [
        Intervals(
            f"seats_{key}",
            f"{aim.title}, {key}",
            aim.unit,
            [Mark(f"{noun} {row['seat']}", row[aim.key], _VERSIONS[key]) for row in rows],
            aim.fair,
            span=span,
        )
        for key, rows in seats.items()
    ]
    rows = [
        {"seat": old["seat"], "before": old[aim.key], "after": new[aim.key]}
        for old, new in zip(*seats.values(), strict=True)
    ]
    columns = [
        Column("seat", noun),
        *(Column(key, key.capitalize(), aim.unit, in_csv=f"{aim.key}_{key}") for key in _VERSIONS),
    ]
    table = Table("seats", f"{aim.title} by {aim.side}", columns, rows)
    return Story(
        sections=[
            Section(f"The {aim.side}s", "The same player sits in every seat.", charts, [table])
        ],
        brief=[table],
    )


def _settings_table(summary: Summary, name: str, title: str, rows: Sequence[Row]) -> Table:
    keys = [cell["measure"] for cell in summary["tried"][0]["measures"]]
    columns = [Column("changes", "Change", in_csv="rules_changed")]
    for key in keys:
        _, name_of_measure, unit = measure_of(summary, key)
        columns.append(Column(f"measure_{key}", with_unit(name_of_measure, unit), unit))
    columns += [
        Column("met", "Met", as_words=lambda met: "yes" if met else "no", in_csv="goals_met"),
        GAMES,
    ]
    if any("believed" in row for row in rows):
        columns[1:1] = believed_columns(summary)
    flat = [
        {**row, **{f"measure_{cell['measure']}": cell["value"] for cell in row["measures"]}}
        for row in rows
    ]
    return Table(name, title, columns, flat)


def _search(summary: Summary) -> Story:
    tried = summary["tried"]
    tables = [_settings_table(summary, "finalists", "The finalists", summary["finalists"])]
    brief = []
    caption = (
        f"The search tried {counted(len(tried), 'setting')}, and gave more games to the promising. "
        "The best of many look better than they are, so only the figures above count."
    )
    if not summary["met"]:
        caption += (
            " In the trade-off, no setting is beaten by another on every goal with no larger a "
            "change."
        )
        rows = [row for row in tried if row["trade_off"]]
        tables.append(_settings_table(summary, "trade_off", "The trade-off", rows))
        brief.append(_settings_table(summary, "trade_off", "The trade-off", rows[:_MOST_IN_BRIEF]))
    tables.append(_settings_table(summary, "tried", "Every setting tried", tried))
    return Story(sections=[Section("The search", caption, [], tables)], brief=brief)


def _maps(summary: Summary) -> Story:
    maps = game_hook(summary, "maps")
    if not (maps and summary["changes"]):
        return Story()
    before = {**summary, "statistics": summary["before"]["statistics"]}
    after = {
        **summary,
        "statistics": summary["after"]["statistics"],
        "layout": summary["layout_after"],
    }
    return Story(
        sections=[
            side_by_side(maps(before).sections[0], maps(after).sections[0], ("before", "after"))
        ]
    )


def build_story(summary: Summary) -> Story:
    findings = [*(_goal_finding(summary, row) for row in summary["goals"]), *_side_effects(summary)]
    figures = reason(summary) + Story(findings, topic="how to balance it") + _who_played(summary)
    figures += _before_and_after(summary) + cards_before_and_after(summary)
    figures += _seats(summary) + _maps(summary)
    figures += Story(sections=challengers(summary)) + _search(summary)
    return verdict(summary) + figures.as_details()
