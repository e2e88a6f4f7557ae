"""`advise`: the best move, and what each other one loses."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reports.aims import Aim, aim_of
from reports.certainty import in_plain_words, labelled, level_of
from reports.charts import Intervals, Mark
from reports.names import is_search
from reports.story import Section, Story, Summary, in_every_seat
from reports.tables import GAMES, Column, Table
from reports.telling.teller import Teller
from reports.units import Unit
from reports.wording import capitalised, counted, listed
from simulate.stats.intervals import Estimate

COUNTS_PLAY_OUTS = True
_MOST_DRAWN, _MOST_NAMED = 30, 4


def loss_unit(aim: Aim) -> Unit:
    return replace(aim.change, signed=False, noun=aim.change.noun or "points")


def value_noun(aim: Aim) -> str:
    return "mean score" if aim.by_score else "chance of winning"


def value_in_words(aim: Aim, value: Estimate) -> str:
    """A certain draw between two is worth 50%, though nobody can win it."""
    ties = ", counting a tie as part of a win" if aim.has_winner else ""
    return f"a {value_noun(aim)} of {aim.unit.phrase(value)}{ties}"


def loss_heading(aim: Aim) -> str:
    return "Loss, points" if aim.by_score else "Loss, % points"


def is_proven(summary: Summary) -> bool:
    return level_of(summary) == "proven"


def meaning_of_level(summary: Summary) -> str:
    return in_plain_words(summary) if level_of(summary) == "unsettled" else ""


def judge_of(summary: Summary) -> str:
    """Who plays on. A search's name is mostly parameters, so it is left to the small print."""
    name: str = summary["strategies"][0]["name"]
    if is_proven(summary):
        return name
    return "a computer search" if is_search(name) else f"the computer player “{name}”"


def whose_play(summary: Summary) -> list[str]:
    """What the values assume. Play-outs measure their own player, however many there are."""
    if is_proven(summary):
        return []
    name, beaten = summary["strategies"][0]["name"], summary.get("certainty", {}).get("beaten")
    if name == "random":
        play = "random play, which may be far from good play"
    elif not name.startswith("ismcts:"):
        play = f"{judge_of(summary)}, whose distance from best play is not known"
    elif "lookahead=" in name:
        play = "a search that looks only a few moves ahead, which may be far from good play"
    else:
        play = "a search, which can misjudge long plans, risks and bluffs"
    sentences = [
        f"These values hold for {play}. The ranges allow only for the number of its games: under "
        "better play the values may lie outside them, and another move may be best."
    ]
    if beaten:
        sentences.append(f"The search plays on as it clearly beat the game's own “{beaten}” here.")
    return [" ".join(sentences)]


def notes_on_the_judge(summary: Summary, is_weak: bool = False) -> list[str]:
    """For the small print."""
    name = summary["strategies"][0]["name"]
    notes = [f"In a command, that search is called {name}."] if is_search(name) else []
    if is_weak or name == "random" or name.startswith("ismcts:"):
        notes.append("For better advice, train a player with “pomsim learn”. Name it after --with.")
    return notes


def best_moves(summary: Summary) -> list[str]:
    """The best one, and those that equal it: exactly, or within what is too little to matter."""
    losses = ((row["action"], row["loss"]) for row in summary["actions"])
    return [
        move
        for move, loss in losses
        if not loss["mean"] or (not loss["low"] and loss["high"] <= summary["margin"])
    ]


def _verdict(summary: Summary) -> str:
    rows, best = summary["actions"], best_moves(summary)
    if len(rows) == 1:
        return f"“{best[0]}” is the only legal move"
    if len(best) == len(rows):
        return f"{'both' if len(rows) == 2 else f'all {len(rows)}'} moves come out equal"
    is_clear = all(row["loss"]["low"] > 0 for row in rows if row["action"] not in best)
    if len(best) == 1:
        return f"“{best[0]}” {'is' if is_clear else 'seems'} best"
    return f"{_named(best)} come out equal, and {'are' if is_clear else 'seem'} best"


def _named(moves: list[str]) -> str:
    quoted = [f"“{move}”" for move in moves]
    if len(quoted) > _MOST_NAMED:
        quoted[_MOST_NAMED:] = [counted(len(quoted) - _MOST_NAMED, "other move")]
    return listed(quoted)


def hint_in_brief(summary: Summary) -> str:
    rows, best = summary["actions"], best_moves(summary)
    if len(best) < len(rows) and not any(row["loss"]["low"] for row in rows):
        return f"Too close to call. Try {_named(best[:1])}."
    doubt = "" if is_proven(summary) or len(rows) == 1 else ", as far as the computer can tell"
    return capitalised(f"{_verdict(summary)}{doubt}.")


def _answer(summary: Summary, aim: Aim) -> str:
    answer = f"{_verdict(summary)}, with {value_in_words(aim, summary['actions'][0][aim.key])}."
    condition = "" if is_proven(summary) else f"If {judge_of(summary)} plays on, "
    return labelled(summary, condition + answer)


def _why_it_stopped(summary: Summary, aim: Aim) -> list[str]:
    best, *others = summary["actions"]
    if not others or summary["partial"]:
        return []
    unit = loss_unit(aim)
    maybe_as_good = [row["action"] for row in others if not row["loss"]["low"]]
    if maybe_as_good and is_proven(summary):
        doubt = f"Nothing is lost by {_named(maybe_as_good)} either."
    elif maybe_as_good:
        most = f"{unit.number(best['loss']['high'])} {unit.noun}"
        doubt = f"{_named(maybe_as_good)} may be as good, or better by up to {most}."
    else:
        doubt = f"The next, “{others[0]['action']}”, loses {unit.phrase(others[0]['loss'])}."
    reasons = {
        "solved": "Every position that can still come was worked out, with every roll of any dice.",
        "clear": "It stopped because the best move is clear.",
        "close": "It stopped because the rest are too close to matter.",
        "count": "It has played its usual count of decisions; --seconds or --games gives it more.",
        "time": "Its time ran out; --seconds gives it more.",
        "games": f"Each move was played on {counted(best['games'], 'time')}.",
    }
    return [doubt, reasons[summary["stopped"]]]


def played_by(summary: Summary) -> str:
    if is_proven(summary):
        return in_every_seat(summary, "With best play")
    return in_every_seat(summary, f"With {judge_of(summary)} playing on")


def with_words(summary: Summary, words: Mapping[str, str]) -> dict[str, Any]:
    """With each move in these words. Without its `scene`, it is not put into others."""
    rows = [row | {"action": words[row["action"]]} for row in summary["actions"]]
    return {key: value for key, value in summary.items() if key != "scene"} | {"actions": rows}


def _told(summary: Summary, names: list[str]) -> Summary:
    """An older result has no `scene`, and keeps the names of its moves."""
    if "scene" not in summary:
        return summary
    teller = Teller(summary["family"], summary["layout"], summary["glossary"])
    return with_words(
        summary, {name: teller.move(name, summary["scene"], summary["seat"]) for name in names}
    )


def build_story(summary: Summary) -> Story:
    names = [row["action"] for row in summary["actions"]]
    summary, aim = _told(summary, names), aim_of(summary)
    rows = [row | {"name": name} for row, name in zip(summary["actions"], names, strict=True)]
    is_reworded = any(row["name"] != row["action"] for row in rows)
    title = value_noun(aim).capitalize()
    columns = [
        Column("action", "Move"),
        Column(aim.key, title, aim.unit),
        Column("loss", loss_heading(aim), loss_unit(aim), in_csv=f"loss_in_{aim.key}"),
        *([] if is_proven(summary) else [GAMES]),
        *([Column("name", "As typed", in_csv="move_as_typed")] if is_reworded else []),
    ]
    note = "A move with fewer games was dropped once it was clearly worse."
    table = Table(
        "actions",
        f"The moves of seat {summary['seat']}",
        columns,
        rows,
        note if any(row["dropped"] for row in rows) else "",
        show_all_rows=True,
    )
    marks = [Mark(row["action"], row[aim.key]) for row in rows[:_MOST_DRAWN]]
    caption = (
        "Every move meets the same guesses at the unseen cards and dice, so a loss against the "
        "best can be known better than the two values themselves."
    )
    section = Section(
        "What each move is worth",
        "If no mistake follows it." if is_proven(summary) else caption,
        [Intervals("actions", title, aim.unit, marks)],
        [table],
    )
    findings = [_answer(summary, aim), *_why_it_stopped(summary, aim), *whose_play(summary)]
    notes, certainty = notes_on_the_judge(summary), meaning_of_level(summary)
    return Story(
        findings, [section], [table], notes=notes, topic="the best move", certainty=certainty
    )
