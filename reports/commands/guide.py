"""`guide`: the rules, what following them costs, and where they go wrong."""

from collections import defaultdict
from typing import Any

from reports.aims import Aim, aim_of
from reports.charts import Curves, Reference, Series
from reports.claims import side
from reports.games import game_hook
from reports.story import Section, Story, Summary
from reports.tables import Column, Row, Table
from reports.units import ROUNDED_SHARE, SHARE, with_unit
from reports.wording import counted, listed
from simulate.core.shell import quoted

_CAN_BE_READ = (
    "This game has secrets, and a guide never bluffs on purpose. A rival who knows that you follow "
    "it may take more from you than its teacher does."
)


def _teacher(summary: Summary) -> str:
    name: str = summary["strategies"][0]["name"]
    return "its self-taught teacher" if summary["training_games"] else name


def _findings(summary: Summary, aim: Aim) -> list[str]:
    teacher, cost = _teacher(summary), summary["cost"]
    size = counted(len(summary["rules"]), "rule") + " and a map" * ("map" in summary)
    seated = aim.seated_with(teacher) if aim.has_rivals else ""
    answer = f"A player who follows {size} {aim.result_in_words(summary[aim.key])}{seated}."
    own = summary[f"teacher_{aim.key}"]
    usual = f"a fair share of {SHARE.number(own['mean'])}"
    usual = usual if aim.has_winner else f"the {aim.unit.number(own['mean'])} of {teacher}"
    amount = aim.change.size(cost)
    if side(cost):
        return [
            answer,
            f"That is {'worse' if side(cost) > 0 else 'better'} than {usual}, by {amount}.",
        ]
    return [answer, f"That is not clearly off {usual}: the cost is {aim.change.phrase(cost)}."]


def example_in_words(example: Row | None) -> str:
    if not example:
        return "It decided no move in the games that were sampled."
    moves = f"'{example['move']}', not '{example['instead_of']}'."
    text = f"{listed(example['facts'])}: {moves}" if example["facts"] else f"as in {moves}"
    return text[0].upper() + text[1:]


def _mistake(summary: Summary) -> list[str]:
    if not (mistake := summary["mistake"]):
        return [f"In a sample of its games, {_teacher(summary)} found no clear mistake."]
    played, better = mistake["played"], mistake["better"]
    what = f"'{played}' where {_teacher(summary)} clearly prefers "
    what += f"another '{played}'" if played == better else f"'{better}'"
    often = f"{SHARE.number(mistake['share_of_decisions'])} of its decisions"
    part = f"{ROUNDED_SHARE.number(mistake['share_of_mistakes'])} of its clear mistakes"
    example = example_in_words(mistake["example"])
    return [f"It most often goes wrong with {what}: in {often}, which is {part}. {example}"]


def _rules(summary: Summary, aim: Aim) -> Table:
    numbered: list[tuple[int | str, Row]] = list(enumerate(summary["rules"], 1))
    numbered += [("Map", summary["map"])] if "map" in summary else []
    rows = [
        {"number": number, "text": rule["text"], "worth": rule["worth"]}
        | {"example": example_in_words(rule["example"])}
        for number, rule in numbered
    ]
    columns = [
        Column("number", "No.", in_csv="rule_number"),
        Column("text", "Rule", in_csv="rule_text"),
        Column("worth", with_unit("Worth", aim.change), aim.change, in_csv="worth_of_the_rule"),
    ]
    note = "A rule's worth is what the guide loses without that rule alone."
    return Table("rules", "The rules", columns, rows, note, show_all_rows=True)


def _charts(summary: Summary, aim: Aim) -> list[Any]:
    points = {row["rules"]: row[aim.key] for row in summary["curve"]}
    teacher = Reference(summary[f"teacher_{aim.key}"]["mean"], "its teacher")
    title, axis = f"{aim.title} by number of rules", "rules (0 is random play)"
    charts: list[Any] = [Curves("curve", title, aim.unit, axis, [Series("guide", points)], teacher)]
    draw = game_hook(summary, "guide_map")
    return [draw(summary), *charts] if draw and "map" in summary else charts


def _map_in_words(points: Row) -> str:
    squares = defaultdict(list)
    for square, value in points.items():
        squares[value].append(square)
    lines = [f"{value:+3}  {' '.join(squares[value])}" for value in sorted(squares, reverse=True)]
    return "\n".join([*lines, "  0  any other"])


def played_by(summary: Summary) -> str:
    return f"Judged by {_teacher(summary)}, with {counted(summary['players'], 'player')}"


def build_story(summary: Summary) -> Story:
    aim = aim_of(summary)
    rules, verbatim = _rules(summary, aim), [("To play it, use", quoted(summary["strategy"]))]
    if "map" in summary:
        verbatim.insert(0, ("The map", _map_in_words(summary["map"]["points"])))
    how = summary["how_to_use"]
    return Story(
        [
            *_findings(summary, aim),
            *_mistake(summary),
            *[_CAN_BE_READ] * summary["can_be_read"],
            how,
            *summary["glossary"],
        ],
        [Section("The rules", how, _charts(summary, aim), [rules])],
        [rules],
        verbatim,
        notes=["All figures are from deals that had no part in making the guide."],
        topic="how to play well",
        template="pages/guide.html",
    )
