"""What the report of `balance` says of goals on cards."""

from reports.commands.cards.terms import (
    FLAWS,
    MUST_HAVE,
    NEVER_WORTH_IT,
    after_gain,
    some_of,
    worth_unit,
)
from reports.story import Section, Story, Summary
from reports.tables import Column, Row, Table
from reports.wording import capitalised, listed
from simulate.core.parsing import as_text
from simulate.core.shell import command_text
from simulate.core.wording import PRICE_NAMES

_VERSIONS = "before", "after"
# Of one card, and of several.
_SEEMING_FLAWS = {
    "need": ("seems to be a must-have", "seem to be must-haves"),
    "waste": ("seems not to be worth it", "seem not to be worth it"),
}
_VERDICTS = {"need": MUST_HAVE, "waste": NEVER_WORTH_IT}
_GOALS = {"need": "no-must-have", "waste": "no-dead-card"}


def is_on_cards(goal: Row) -> bool:
    return "cards" in goal


def varies_only_prices(summary: Summary) -> bool:
    is_price = (name.rpartition(".")[2] in PRICE_NAMES for name in summary["best"])
    return "cards" in summary["after"] and all(is_price)


def _row(summary: Summary, version: str, card: str) -> Row | None:
    return next((row for row in summary[version]["cards"] if row["card"] == card), None)


def _is(quality: str) -> tuple[str, str]:
    return f"is {quality}", f"are {quality}"


def _price_change(summary: Summary, card: str) -> Row | None:
    changes = summary["card_changes"]
    return next((c for c in changes if c["card"] == card and c["attribute"] in PRICE_NAMES), None)


def _mispriced(change: Row, is_shown: bool) -> tuple[str, str]:
    """A price also changes where the old one has met the goal, but not clearly."""
    flaw = "too cheap" if change["after"] > change["before"] else "too expensive"
    return _is(flaw) if is_shown else (f"may be {flaw}", f"may be {flaw}")


def _flaw(summary: Summary, goal: Row, version: str, card: str) -> tuple[str, str]:
    row, kind = _row(summary, version, card), goal["kind"]
    if not (row and row[kind]):
        return _is("out of every player's reach")
    if kind == "worth":
        is_over = goal["at_most"] is not None and row[kind]["mean"] > goal["at_most"]
        return _is("worth too much" if is_over else "worth too little")
    return FLAWS[row["verdict"]] if row["verdict"] == _VERDICTS[kind] else _SEEMING_FLAWS[kind]


def flaws(summary: Summary, goal: Row, version: str) -> str:
    """As in "Gem is too cheap", or else that no card has the flaw.

    Where new prices mend the game, the cards that get them are the cause, and are named alone.
    """
    missed, is_mended = goal[f"missed_{version}"], version == "before" and summary["met"]
    found = {
        card: _mispriced(change, is_shown=bool(missed))
        for card in missed or goal["cards"]
        if is_mended and (change := _price_change(summary, card))
    } or {card: _flaw(summary, goal, version, card) for card in missed}
    by_flaw: dict[tuple[str, str], list[str]] = {}
    for card, flaw in found.items():
        by_flaw.setdefault(flaw, []).append(card)
    claims = (f"{some_of(cards)} {flaw[len(cards) > 1]}" for flaw, cards in by_flaw.items())
    return ", and ".join(claims) or _wish(goal)


def _wish(goal: Row) -> str:
    if goal["kind"] == "worth":
        return f"{goal['cards'][0]} is worth what is asked"
    named, left_out = goal["named"], goal["left_out"]
    if len(named) == 1:
        return f"{named[0]} is {'no must-have' if goal['kind'] == 'need' else 'worth taking'}"
    which = f"none of {some_of(named)}" if named else "no card"
    which += f" but {some_of(left_out)}" if left_out else ""
    return f"{which} {FLAWS[_VERDICTS[goal['kind']]][0]}"


def goal_in_words(summary: Summary, goal: Row) -> str:
    if goal["kind"] != "worth":
        return f"the goal that {_wish(goal)}"
    unit, low, high = worth_unit(summary), goal["at_least"], goal["at_most"]
    span = " to ".join(f"{unit.factor * end:g}" for end in (low, high) if end is not None)
    span = f"at most {span}" if low is None else f"at least {span}" if high is None else span
    noun = "points" if unit.factor == 1 else "wins in 100 games"
    return f"the goal that {goal['cards'][0]} is worth {span} {noun}"


def effect(summary: Summary, goal: Row, version: str) -> str | None:
    """What the card that the goal turns on does to a player, in games or in points."""
    table, kind = summary[version], goal["kind"]
    missed = goal[f"missed_{version}"] or goal["missed_before"]
    row = _row(summary, version, missed[0] if missed else goal[f"worst_{version}"])
    if not (row and row[kind]):
        return None
    loss = row[kind]["mean"] * (1 if kind == "worth" else table["whole_win"])
    result = after_gain({**summary, "fair_share": table["fair_share"]}, -loss)
    if kind != "waste":
        banned = sorted([row["card"], *(row["replaced_by"] if kind == "need" else ())])
        return f"a player who must do without {listed(banned)} {result}"
    if not loss:
        return f"good players find a use for {row['card']}" if missed else None
    return f"a player who makes the best of {row['card']} {result}"


def as_it_is(summary: Summary) -> list[str]:
    """A sentence for each goal that the unchanged game misses."""
    missed = (goal for goal in summary["goals"] if is_on_cards(goal) and goal["missed_before"])
    effects = (effect(summary, goal, "before") for goal in missed if summary["changes"])
    return [f"As it is, {one}." for one in dict.fromkeys(effects) if one]


def outcome(summary: Summary, goal: Row) -> str:
    """How things stand with the chosen rules."""
    found = effect(summary, goal, "after")
    if goal["met"] and found:
        return found
    state = flaws(summary, goal, "after")
    return f"{state}: {found}" if found else state


def instruction(summary: Summary, option: str, opening: str) -> str | None:
    """For a card's price, where the goals are on cards. `opening` is the sentence before it."""
    for change in summary["card_changes"] if "cards" in summary["after"] else ():
        if change["option"] == option and change["attribute"] in PRICE_NAMES:
            card = change["card"]
            is_plain = (
                opening.startswith((f"{card} is ", f"{card} may ")) and ", and " not in opening
            )
            who = "it" if is_plain and len(summary["changes"]) == 1 else card
            new, old = as_text(change["after"]), as_text(change["before"])
            return f"make {who} cost {new} instead of {old}"
    return None


def advice(summary: Summary) -> Story:
    """On a change that goes too far, and on cards that may be meant to be as they are."""
    story, goals = Story(), list(filter(is_on_cards, summary["goals"]))
    changed = dict.fromkeys(change["card"] for change in summary["card_changes"]) if goals else {}
    rows = filter(None, (_row(summary, "after", card) for card in changed))
    spoilt = [row["card"] for row in rows if row["verdict"] == NEVER_WORTH_IT or not row["waste"]]
    if spoilt and not any(goal["kind"] == "waste" for goal in goals):
        story.findings.append(
            f"But good players then do not take {some_of(spoilt)}. To rule that out, add "
            "--goal no-dead-card."
        )
    for goal in goals:
        if lasting := [card for card in goal["missed_after"] if card in goal["bystanders"]]:
            names = ", ".join([*goal["left_out"], *lasting])
            title = f"if {some_of(lasting)} {_is('meant to be so')[len(lasting) > 1]}, give"
            words = ["--goal", f"{_GOALS[goal['kind']]} except {names}"]
            story.verbatim.append((capitalised(title), command_text(words)))
    return story


def cards_before_and_after(summary: Summary) -> Story:
    if "cards" not in summary["after"]:
        return Story()
    versions, unit = _VERSIONS if summary["changes"] else _VERSIONS[1:], worth_unit(summary)
    rows, columns = [], [Column("card", "Card")]
    for card in (row["card"] for row in summary["after"]["cards"]):
        own = {version: _row(summary, version, card) or {} for version in versions}
        cells = {f"{k}_{v}": own[v].get(k) for v in versions for k in ("verdict", "worth")}
        rows.append({"card": card} | cells)
    for version in versions:
        columns += [
            Column(f"verdict_{version}", f"Verdict {version}"),
            Column(f"worth_{version}", f"Worth {version}", unit),
        ]
    caption = f"Worth is what a player loses without the card, in {unit.noun or 'points'}."
    table = Table("cards", "Each card", columns, rows)
    return Story(sections=[Section("The cards", caption, [], [table])], brief=[table])
