"""The top of the report: each flagged card, for a reader who knows the game but not pomsim."""

from collections.abc import Sequence

from reports.certainty import in_plain_words, labelled
from reports.commands.cards.terms import (
    FLAWS,
    MUST_HAVE,
    NEVER_WORTH_IT,
    after_gain,
    each_once,
    judged_by,
    price_text,
    some_of,
)
from reports.plain import games_in_100
from reports.story import Story, Summary
from reports.tables import Row
from reports.wording import listed

_NOW_AND_THEN = 0.1  # of the games
_MOST_TOLD = 5  # of each verdict; the table has the rest
_SELDOM_TAKEN = 0.25


def _with(summary: Summary, verdict: str) -> list[Row]:
    return [row for row in summary["cards"] if row["verdict"] == verdict]


def _answer(summary: Summary) -> str:
    claims = []
    for verdict, (one, several) in FLAWS.items():
        if names := [row["card"] for row in _with(summary, verdict)]:
            claims.append(f"{some_of(names)} {several if names[1:] else one}")
    if claims:
        return labelled(summary, f"{'; '.join(claims)}.")
    if summary["named"]:
        each = [f"{row['card']} is {row['verdict']}" for row in summary["cards"]]
        return labelled(summary, f"{some_of(each)}.")
    return labelled(
        summary, f"no card of {summary['title']} is shown to be a must-have, or never worth it."
    )


def _at_other_prices(summary: Summary, row: Row) -> str:
    if len(row.get("prices", ())) < 2:
        return ""
    name, even, tried = summary["price"], row["break_even"], row["prices"]
    own = f"{name} {price_text(row['price'])}"
    it = "Each" if row["replaced_by"] else "It"
    if even is None:
        return f" {it} has {own}, and does not break even up to {price_text(tried[-1]['price'])}."
    if even == tried[0]["price"]:
        return f" {it} has {own}, and is hardly worth having even at {price_text(even)}."
    bar = summary["bars"]["must_have"]
    fair = [p["price"] for p in tried if p["price"] < even and p["worth"]["mean"] < bar]
    found = f" {it} has {own}, and breaks even at {price_text(even)}."
    if not fair or row["verdict"] not in FLAWS:
        return found
    span = " to ".join(dict.fromkeys(map(price_text, (fair[0], fair[-1]))))
    return f"{found} At {name} {span} it is worth having, and is no must-have."


def _habit(summary: Summary, row: Row) -> str:
    if row["taken"]["mean"] < _SELDOM_TAKEN * row["offered"]["mean"]:
        kinds = listed(summary["taking_kinds"], "or")
        return f" Good players seldom {kinds} it, so its worth lies in what else they do with it."
    if not row["first_turn"] or row["replaced_by"]:
        return ""
    turn = f"turn {row['first_turn']['mean']:.0f} of {summary['turns']:.0f}"
    return f" Good players take it in {games_in_100(row['taken']['mean'])}, first on about {turn}."


def _without(summary: Summary, row: Row) -> str:
    names, worth = judged_by(row)
    result = after_gain(summary, -worth["mean"])
    if names[1:]:
        found = (
            f"{listed(names)} replace each other, but a player who may take none of them {result}."
        )
    else:
        found = f"Without {row['card']}, a player {result}."
    return found + _habit(summary, row) + _at_other_prices(summary, row)


def _passed_over(summary: Summary, row: Row) -> str:
    is_worth_something: bool = row["worth"]["low"] > summary["bars"]["break_even"]
    otherwise = " Its worth lies in what else a player does with it, such as getting rid of it."
    who = "Most good players" if row["taken"]["mean"] > _NOW_AND_THEN else "Good players"
    return (
        f"{who} pass {row['card']} over, and one who is made to take it up to three times "
        f"{after_gain(summary, row['forced']['mean'])}."
        + otherwise * is_worth_something
        + _at_other_prices(summary, row)
    )


def _first(sentences: Sequence[str], are_all_wanted: bool) -> Story:
    most = len(sentences) if are_all_wanted else _MOST_TOLD
    return Story(list(sentences[:most]), page_findings=list(sentences[most : 4 * _MOST_TOLD]))


def verdicts(summary: Summary) -> Story:
    cards, is_priced = summary["cards"], any("prices" in row for row in summary["cards"])
    is_any_settled = any(row["certainty"] == "settled" for row in cards)
    doubts = some_of(summary["certainty"]["doubts"]) if is_any_settled else ""
    story = Story([_answer(summary)], certainty=in_plain_words(summary, doubts))
    never = sorted(_with(summary, NEVER_WORTH_IT), key=lambda row: row["forced"]["mean"])
    story += _first(
        [_without(summary, row) for row in each_once(_with(summary, MUST_HAVE))], is_priced
    )
    story += _first([_passed_over(summary, row) for row in never], is_priced)
    if summary["named"]:
        others = (row for row in cards if row["verdict"] not in FLAWS)
        story.findings += [_without(summary, row) for row in others if row["offered"]["mean"]]
    if idle := [
        row["card"] for row in cards if not row["offered"]["mean"] and row["verdict"] == "unclear"
    ]:
        story.findings.append(f"No player ever had the choice of taking {some_of(idle, 'or')}.")
    if summary["find_prices"]:
        story.verbatim.append(("To find better prices", summary["find_prices"]))
    return story
