"""`review`: where a game was won and lost, and how much of it was luck."""

from dataclasses import replace
from typing import Any

from reports.aims import Aim, aim_of
from reports.certainty import labelled
from reports.commands.advise import (
    is_proven,
    judge_of,
    loss_heading,
    loss_unit,
    meaning_of_level,
    notes_on_the_judge,
    value_in_words,
    whose_play,
)
from reports.commands.advise import played_by as played_by
from reports.commands.review.mistakes import Mistake
from reports.story import Section, Story, Summary
from reports.tables import Column, Row, Table
from reports.wording import capitalised, counted, listed
from simulate.core.wording import YOU
from simulate.stats.intervals import ALPHA, Estimate, signed, t_critical

COUNTS_PLAY_OUTS = True
VIEWER_CAPTION = (
    "Each point of a line is the worth of one decision's position, on what its seat knew, if the "
    "computer makes that move and all later ones. So a line does not drop at a mistake that the "
    "computer would make too. Click the chart to go to a step. Each costly move is marked with its "
    "step."
)
_SLIM_CHANCE = 0.03
_FEWEST_HOPELESS = 3  # decisions, for the end of a game to be worth a sentence


def _who(summary: Summary, seat: int) -> str:
    name = next(row["name"] for row in summary["accounts"] if row["seat"] == seat)
    return "You" if name == YOU else f"Seat {seat}"


def _has_chance(summary: Summary) -> bool:
    """An older review does not say."""
    return bool(summary.get("has_chance", True))


def _clear(summary: Summary) -> list[Row]:
    return [row for row in summary["costliest"] if row["clear"]]


def _costliest(summary: Summary) -> list[str]:
    clear = _clear(summary)
    if not clear:
        judged = counted(sum(row["decisions"] for row in summary["accounts"]), "decision")
        verb = "was" if is_proven(summary) else "is shown to be"
        return [f"None of the {judged} {verb} a mistake."]
    first, step = Mistake(summary, clear[0]), clear[0]["step"]
    answer = (
        f"The costliest mistake {'was' if is_proven(summary) else 'seems to be'} at step {step}. "
        f"{capitalised(first.who)} chose “{first.words('played')}”, and {first.verdict}"
    )
    others = (
        f"{counted(len(clear) - 1, 'other decision')} also cost something. Each loss is against "
        "the better move at that one step, so the losses do not add up to a total."
    )
    return list(filter(None, [answer, " ".join(first.why), others if clear[1:] else ""]))


def _weak_judge(summary: Summary, aim: Aim) -> list[str]:
    """If any seat's moves clearly beat the judge's own, allowing for the number of seats."""
    rows, degrees = summary["accounts"], max(summary["worlds"] - 1, 4)
    widening = t_critical(degrees, ALPHA / len(rows)) / t_critical(degrees, ALPHA)
    gains = {row["seat"]: signed(row["own_moves"], aim.sign) for row in rows}
    stronger = [
        _who(summary, seat).lower()
        for seat, gain in gains.items()
        if gain["mean"] > widening * (gain["mean"] - gain["low"])
    ]
    if not stronger or is_proven(summary):
        return []
    return [
        f"This advice is doubtful. Its judge, {judge_of(summary)}, is weaker than "
        f"{listed(stronger)} in this game."
    ]


def _lost_early(summary: Summary, seat: int, aim: Aim) -> list[str]:
    """Where little can be won, little can be lost, so no later mistake shows."""
    if aim.by_score:
        return []
    own = [row for row in summary["chances"] if row["seat"] == seat]
    hopeful = [row["step"] for row in own if row[aim.key]["mean"] >= _SLIM_CHANCE]
    hopeful += [
        row["step"]
        for row in _clear(summary)
        if row["seat"] == seat and row["loss"]["mean"] >= _SLIM_CHANCE
    ]
    hopeless = [row["step"] for row in own if row["step"] > max(hopeful, default=-1)]
    if len(hopeless) < _FEWEST_HOPELESS:
        return []
    return [
        f"From step {hopeless[0]} on, {_who(summary, seat).lower()} could hardly win: the chance "
        f"stayed under {_SLIM_CHANCE:.0%}. So the last {len(hopeless)} decisions could cost "
        "little, however good or bad they were."
    ]


def _effect(what: str, estimate: Estimate, aim: Aim) -> str:
    if estimate["low"] < 0 < estimate["high"]:
        change = replace(loss_unit(aim), signed=True).phrase(estimate)
        return f"{what} made no clear difference: {change}."
    verb = "added" if estimate["mean"] > 0 else "took away"
    return f"{what} {verb} {loss_unit(aim).size(estimate)}."


def _moves_and_luck(summary: Summary, row: Row, aim: Aim) -> list[str]:
    who = _who(summary, row["seat"])
    start = f"{who} began with {value_in_words(aim, row['start'])}"
    whose = "your" if row["name"] == YOU else "its"
    strategy = judge_of(summary)
    rest = ["the others' moves"] if row["other_moves"] is None and summary["players"] > 1 else []
    rest += ["the moves that were not judged"] if summary.get("skipped") else []
    rest.append("any luck" if _has_chance(summary) else "the errors of the estimates")
    own = f"Compared with what {strategy} would have chosen, {whose} own moves together"
    parts = {
        own: row["own_moves"],
        "The others' moves": row["other_moves"],
        f"All the rest, such as {listed(rest)},": row["luck"],
    }
    effects = [_effect(what, part, aim) for what, part in parts.items() if part and part["mean"]]
    if row["result"] is None:
        return [f"{start}. The game is unfinished.", *effects]
    tie = "shared the win" if aim.outcome.scored else "drew or shared the win"
    result = {0: "lost", 1: "won"}.get(row["result"], tie)
    ending = f"scored {row['result']}" if aim.by_score else result
    return [f"{start}, and {ending}.", *effects]


def _extent(summary: Summary) -> list[str]:
    """Which steps were left out, and which were solved. An older result has neither."""
    sentences = []
    if skipped := len(summary.get("skipped", ())):
        judged = sum(row["decisions"] for row in summary["accounts"])
        sentences.append(
            f"To judge all {judged + skipped:,} decisions would take too long, so {judged:,} were, "
            "from all over the game. With --games 8 all are, however long it takes."
        )
    if summary.get("solved_from") is not None and not is_proven(summary):
        step = summary["solved_from"]
        sentences.append(f"From step {step} on, the values are exact, and those of best play.")
    return sentences


def _moves_and_luck_table(summary: Summary, aim: Aim) -> Table:
    points = "" if aim.by_score else ", % points"
    columns = [
        Column("seat", "Seat"),
        Column("name", "Player"),
        Column("start", "At first", aim.unit, in_csv=f"{aim.key}_at_first"),
        Column("own_moves", f"Own moves{points}", aim.change, in_csv="change_by_own_moves"),
        Column(
            "other_moves", f"Others' moves{points}", aim.change, in_csv="change_by_others_moves"
        ),
        Column("luck", f"The rest{points}", aim.change, in_csv="change_by_the_rest"),
        Column("result", "Result", replace(aim.unit, digits=0), in_csv=f"final_{aim.key}"),
    ]
    rows = summary["accounts"]
    kept = [c for c in columns if any(row[c.key] is not None for row in rows)]
    if summary["players"] == 1:
        kept = [column for column in kept if column.key != "other_moves"]
    title = "Moves and luck" if _has_chance(summary) else "What the moves changed"
    return Table("accounts", title, kept, rows, show_all_rows=True)


def _costliest_section(summary: Summary, aim: Aim) -> Section:
    mistakes = [(row, Mistake(summary, row)) for row in summary["costliest"]]
    rows = [
        {**row, "action": one.words("played"), "better": one.words("better")}
        for row, one in mistakes
    ]
    columns = [
        *(Column("step", "Step"), Column("turn", "Turn"), Column("seat", "Seat")),
        Column("action", "Played", in_csv="move_played"),
        Column("better", "Better", in_csv="better_move"),
        Column("loss", loss_heading(aim), loss_unit(aim), in_csv=f"loss_in_{aim.key}"),
        Column(
            "clear",
            "The loss",
            as_words=lambda is_clear: "is clear" if is_clear else "could be chance",
            in_csv="loss_is_clear",
        ),
    ]
    table = Table("costliest", "The costliest decisions", columns, rows, show_all_rows=True)
    caption = (
        "Each loss is exact, if no mistake follows."
        if is_proven(summary)
        else "Each was judged on what its seat knew, and measured again in fresh games. Among "
        "several losses, one whose range is only just above zero could still be chance."
    )
    return Section(table.title, caption, [], [table])


def _reasons_section(summary: Summary) -> Section:
    mistakes = [(row, Mistake(summary, row)) for row in _clear(summary)]
    rows = [{**row, "why": " ".join(one.why)} for row, one in mistakes]
    terms = " ".join(dict.fromkeys(term for _, one in mistakes for term in one.terms))
    columns = [Column("step", "Step"), Column("why", "Why", in_csv="why_the_other_move_is_better")]
    table = Table(
        "reasons", "Why the other move is better", columns, rows, terms, show_all_rows=True
    )
    caption = "What goes with each better move. That need not be all of why it is better."
    return Section(table.title, caption, [], [table])


def _accounts_section(summary: Summary, aim: Aim) -> Section:
    table, strategy = _moves_and_luck_table(summary, aim), judge_of(summary)
    caption = (
        f"A move counts for what it changed against the choice of {strategy} in its place. The "
        "rest of the way from the seat's first decision to its result is "
        f"{'any luck, and ' if _has_chance(summary) else ''}the errors of the estimates."
    )
    return Section(table.title, caption, [], [table])


def build_story(summary: Summary) -> Story:
    aim = aim_of(summary)
    sections = [_costliest_section(summary, aim)] if summary["costliest"] else []
    sections += [_reasons_section(summary)] if "comparisons" in summary and _clear(summary) else []
    sections.append(_accounts_section(summary, aim))
    warning = _weak_judge(summary, aim)
    answer, *others = *warning, *_costliest(summary)
    findings = [labelled(summary, answer), *others, *_extent(summary)]
    winners = [row for row in summary["accounts"] if row["result"] and not aim.by_score]
    if len(summary["accounts"]) == 1:
        findings += _lost_early(summary, summary["accounts"][0]["seat"], aim)
        findings += _moves_and_luck(summary, summary["accounts"][0], aim)
    elif winners:
        findings += _moves_and_luck(summary, winners[0], aim)
    findings += whose_play(summary)
    tables = [table for section in sections for table in section.tables]
    notes, certainty = notes_on_the_judge(summary, bool(warning)), meaning_of_level(summary)
    return Story(
        findings, sections, tables, notes=notes, topic="a game reviewed", certainty=certainty
    )


def _note(row: Row, mistake: Mistake) -> dict[str, Any]:
    return {
        **{key: row[key] for key in ("step", "turn", "seat", "clear")},
        **{which: mistake.choice(which) for which in ("played", "better")},
        "who": mistake.who,
        "text": mistake.verdict,
        "why": [*mistake.why, *mistake.unseen_in_the_chart],
        "terms": mistake.terms,
        **mistake.way_to_play_on,
    }


def for_viewer(summary: Summary) -> dict[str, Any]:
    """The lines of the viewer's chart, as [step, value], and a note on each costly move."""
    aim = aim_of(summary)
    lines: list[list[list[float]]] = [[] for _ in range(summary["players"])]
    for row in summary["chances"]:
        lines[row["seat"]].append([row["step"], round(row[aim.key]["mean"], 4)])
    notes = [_note(row, Mistake(summary, row)) for row in summary["costliest"]]
    return {"lines": lines, "notes": notes, "by_score": aim.by_score}
