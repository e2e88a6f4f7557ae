"""The top of a playtest's report, for a reader who knows the game but not pomsim."""

from reports.aims import aim_of
from reports.certainty import in_plain_words, labelled, level_of
from reports.commands.playtest.certainty import is_proved
from reports.commands.playtest.skill import skill_in_plain_words
from reports.plain import figure, how_each_does, result, side_name, ties, who_stands_out
from reports.story import Story, Summary, table_sizes
from reports.tables import Row
from reports.wording import capitalised, counted, listed, players_in_words
from simulate.stats.bars import LITTLE_SKILL

FAULT, ENDLESS, UNFAIR = "fault in the rules", "does not end", "unfair seats"
FLAWS = {
    FAULT: "a fault in its rules",
    ENDLESS: "games that do not end",
    UNFAIR: "unfair seats",
    "too hard": "almost no chance of winning",
    "too easy": "almost no chance of losing",
    "little skill": "little room for skill",
    "many ties": "many ties",
    "dead action": "choices that are never worth taking",
    "dominant action": "choices that are always right",
}
_DIFFICULTY = {"too hard", "too easy"}
_WIDE_OPEN = 4  # spreads of the scores; a range that is as wide says nothing
_IN_DOUBT = {
    UNFAIR: "fairness",
    "too hard": "difficulty",
    "too easy": "difficulty",
    "little skill": "skill",
    "many ties": "ties",
    "dead action": "the choices",
    "dominant action": "the choices",
}


def _flaws(summary: Summary) -> list[Row]:
    flaws = [warning for warning in summary["warnings"] if warning["kind"] in FLAWS]
    if summary["skill"]["mean"] <= -LITTLE_SKILL:  # older playtests blamed the game for that
        return [flaw for flaw in flaws if flaw["kind"] != "little skill"]
    return flaws


def _usual_table(summary: Summary) -> Row:
    tables: list[Row] = summary["fairness"]
    return next(table for table in tables if table["players"] == summary["players"])


def _seats_at(summary: Summary, table: Row) -> list[Row]:
    return [row for row in summary["seats"] if row["players"] == table["players"]]


def _at(summary: Summary, table: Row, words: str) -> str:
    """A sentence that says at which table it holds, unless there is only one."""
    where = [counted(table["players"], "player")] if len(summary["fairness"]) > 1 else []
    where += ["best play"] if table.get("proved") else []
    return f"With {listed(where)}, {words}." if where else f"{capitalised(words)}."


def _unfair_tables(summary: Summary, flaw: Row) -> list[Row]:
    """The least fair first. An older playtest does not list them, and gets only that one."""
    tables = sorted(summary["fairness"], key=lambda table: -table["unevenness"]["mean"])
    return [t for t in tables if t["players"] in flaw.get("players", [tables[0]["players"]])]


def _answer(summary: Summary, flaws: list[Row]) -> str:
    title, is_unsettled = summary["title"], level_of(summary) == "unsettled"
    if not flaws:
        found = f"this playtest found nothing wrong with {title}"
        found += f" for {players_in_words(table_sizes(summary))}."
        answer = labelled(summary, f"so far, {found}" if is_unsettled else found)
        return capitalised(answer)
    unfair = next((flaw for flaw in flaws if flaw["kind"] == UNFAIR), None)
    others = listed(dict.fromkeys(FLAWS[flaw["kind"]] for flaw in flaws if flaw is not unfair))
    has = "seems to have" if is_unsettled else "has"
    if not unfair:
        return labelled(summary, f"{title} {has} {others}.")
    worst = _unfair_tables(summary, unfair)[0]
    sentences = [
        f"{title} {'does not seem' if is_unsettled else 'is not'} fair.",
        _at(summary, worst, who_stands_out(summary, worst, _seats_at(summary, worst))),
        *([f"The game also {has} {others}."] if others else []),
    ]
    return labelled(summary, " ".join(sentences))


def _each_seat(summary: Summary, table: Row) -> str:
    return _at(summary, table, how_each_does(summary, table, _seats_at(summary, table)))


def _told(summary: Summary, flaw: Row, doubts: list[str]) -> Story:
    """A message that is for the game's programmer goes below the top."""
    kind, message = flaw["kind"], flaw["message"]
    if kind == FAULT:
        return Story(verbatim=[(kind.capitalize(), message)])
    if kind == ENDLESS:
        return Story(flaws=["Some games went on and on, and had to be stopped."], details=[message])
    if kind != UNFAIR:
        return Story(flaws=[f"Unsettled: {message}" if kind in doubts else message])
    worst, *others = _unfair_tables(summary, flaw)
    told = [_each_seat(summary, worst)] if len(_seats_at(summary, worst)) > 2 else []
    if others:
        sizes = players_in_words(sorted(table["players"] for table in others))
        told.append(f"There is also an unfair advantage with {sizes}.")
    return Story(flaws=[" ".join(told)] if told else [], details=[message])


def _still_open(summary: Summary) -> str:
    """What best play may give the first side, or the players of a game without rivals."""
    aim, ranges = aim_of(summary), summary["certainty"]["open"]
    if aim.has_rivals:
        who, estimate = side_name(summary, 0), ranges["seats"][0][aim.key]
    else:
        who, estimate = "the players", ranges["score" if aim.by_score else "win_rate"]
    widest = _WIDE_OPEN * _usual_table(summary)["score_spread"]["mean"] if aim.by_score else 1
    if estimate["high"] - estimate["low"] >= widest:
        return f"How {who} would do with best play is still wide open."
    low, high = (figure(summary, estimate[end]) for end in ("low", "high"))
    span = f"anything from {low} to {high}"
    what = f"score {span}" if aim.by_score else f"win {span} games in 100"
    players = f"{counted(summary['players'], 'player')} and " if summary["fairness"][1:] else ""
    return f"With {players}best play, {who} may {what}."


def _fairness(summary: Summary, kinds: set[str], doubts: list[str]) -> list[str]:
    """Or the difficulty: at the usual table, if no flaw has told of it, and what is still open."""
    aim, table, sentences = aim_of(summary), _usual_table(summary), []
    if not aim.has_rivals and not kinds & _DIFFICULTY:
        who = "the player" if summary["players"] == 1 else "the team"
        played = result(summary, summary["score" if aim.by_score else "win_rate"])
        sentences.append(_at(summary, table, f"{who} {played}"))
    elif aim.has_rivals and UNFAIR not in kinds:
        sentences.append(_each_seat(summary, table))
    gap = table["unevenness"] if aim.has_rivals else None
    if not is_proved(summary) and {UNFAIR, *_DIFFICULTY} & set(doubts):
        sentences.append(_still_open(summary))
    elif sentences and gap and gap["low"] <= 0 < gap["mean"]:
        sentences.append("Any difference may be chance.")
    return [" ".join(sentences)] if sentences else []


def _length(summary: Summary) -> list[str]:
    if summary["lengths"][-1]["turns"] == 1:
        return []
    whose = ", counting those of all players" if summary["players"] > 1 else ""
    return [f"A game lasts about {counted(round(summary['turns']['mean']), 'turn')}{whose}."]


def verdict(summary: Summary) -> Story:
    flaws = _flaws(summary)
    kinds, doubts = {flaw["kind"] for flaw in flaws}, summary.get("certainty", {}).get("doubts", [])
    findings = [_answer(summary, flaws), *_fairness(summary, kinds, doubts)]
    findings += [] if "many ties" in kinds else ties(summary, _usual_table(summary))
    findings += [] if "little skill" in kinds else [skill_in_plain_words(summary)]
    story = Story(
        findings + _length(summary),
        certainty=in_plain_words(summary, listed(dict.fromkeys(_IN_DOUBT[d] for d in doubts))),
        covered_warnings=list(FLAWS),
    )
    return sum((_told(summary, flaw, doubts) for flaw in flaws), story)
