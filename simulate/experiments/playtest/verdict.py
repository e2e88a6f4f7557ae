"""What is wrong with a game, from what a playtest has measured. docs/playtest.md has the limits."""

from collections.abc import Iterator, Sequence
from typing import Any

from simulate.core.game import Outcome
from simulate.core.wording import listed
from simulate.experiments.playtest.flawed_actions import Found, never_legal
from simulate.stats.bars import LITTLE_SKILL as LITTLE_SKILL
from simulate.stats.bars import MANY_TIES, TOO_EASY, TOO_HARD, UNFAIR_GAP
from simulate.stats.comparisons import clear_side
from simulate.stats.intervals import Estimate

Flaw = dict[str, Any]

_MOST_NAMED = 6
_SAID_OTHERWISE = "does not end", "never legal"  # kinds of the check's problems


def _flaw(kind: str, message: str, tables: Sequence[Found] = ()) -> Flaw:
    """`tables` are those that show it, for a flaw that is looked for at each number of players."""
    where = {"players": sorted(table["players"] for table in tables)} if tables else {}
    return {"kind": kind, "message": message} | where


def _percent(estimate: Estimate) -> str:
    return f"{100 * estimate['mean']:.1f}%"


def _at(tables: Sequence[Found]) -> str:
    counts = sorted(table["players"] for table in tables)
    play = " and best play" if all(table.get("proved") for table in tables) else ""
    return f"With {listed(counts)} player{'s' if counts[-1] > 1 else ''}{play}"


def _above(tables: Sequence[Found], measure: str, bar: float) -> list[Found]:
    """Those that are clearly so, the highest first."""
    found = [table for table in tables if clear_side(table[measure], bar, len(tables)) > 0]
    return sorted(found, key=lambda table: -table[measure]["mean"])


def _seats(found: Found, outcome: Outcome) -> Iterator[Flaw]:
    unfair = _above(found["fairness"], "unevenness", UNFAIR_GAP) if outcome.competitive else []
    if not unfair:
        return
    players, noun = unfair[0]["players"], "team" if outcome.teams else "seat"
    key = "score" if outcome.aim == "score" else "win_share"
    sign = outcome.sign if key == "score" else 1
    rows = [row for row in found["seats"] if row["players"] == players]
    worst, *_, best = sorted(rows, key=lambda row: sign * row[key]["mean"])
    high, low = (
        f"{r[key]['mean']:.2f}" if key == "score" else _percent(r[key]) for r in (best, worst)
    )
    verb = "scores" if key == "score" else "wins"
    where = f"with {players}, " if len(unfair) > 1 else ""
    yield _flaw(
        "unfair seats",
        f"{_at(unfair)}, the {noun}s are unfair: {where}{noun} {best['seat']} {verb} {high} and "
        f"{noun} {worst['seat']} {low}.",
        unfair,
    )


def _difficulty(found: Found, outcome: Outcome) -> Iterator[Flaw]:
    tables = found["fairness"] if outcome.aim == "together" else []
    hard = [table for table in tables if clear_side(table["win_rate"], TOO_HARD, len(tables)) < 0]
    for kind, these in (("too hard", hard), ("too easy", _above(tables, "win_rate", TOO_EASY))):
        if these:
            yield _flaw(
                kind,
                f"{_at(these)}, it is {kind}: {_percent(these[0]['win_rate'])} of games are won.",
                these,
            )


def has_little_skill(skill: Estimate) -> bool:
    # Far below zero, choices do matter, and the player makes the wrong ones.
    return skill["mean"] > -LITTLE_SKILL and skill["high"] < LITTLE_SKILL


def _skill(found: Found) -> Iterator[Flaw]:
    if has_little_skill(found["skill"]):
        yield _flaw(
            "little skill",
            "Choices hardly matter: a player who moves at random does about as well as this one.",
        )


def _ties(found: Found, outcome: Outcome) -> Iterator[Flaw]:
    tables, drama = found["fairness"], found.get("drama") or {}
    ending = "a shared win" if outcome.scored else "a draw or a shared win"
    joint = drama.get("joint_wins")
    if joint and joint["mean"] > MANY_TIES and drama["names_winners"]:
        # The rules have seats win together, as hidden teams do, so only a draw is a tie.
        tables, ending = [{"players": drama["players"], "tie_rate": drama["draws"]}], "a draw"
    if outcome.aim == "win" and (tied := _above(tables, "tie_rate", MANY_TIES)):
        most = f"{'up to ' if len(tied) > 1 else ''}{_percent(tied[0]['tie_rate'])}"
        yield _flaw("many ties", f"{_at(tied)}, {most} of games end in {ending}.", tied)


def _endings(found: Found, max_steps: int) -> Iterator[Flaw]:
    advice = "If they would have ended, give the game a larger max_steps."
    if endless := [table for table in found["fairness"] if table["unfinished"]]:
        stopped, games = (sum(table[key] for table in endless) for key in ("unfinished", "games"))
        yield _flaw(
            "does not end",
            f"{_at(endless)}, {stopped:,} of {games:,} games had not ended after {max_steps:,} "
            f"steps. {advice}",
            endless,
        )
    elif not found["check"]["random_games_end"]:
        yield _flaw(
            "does not end",
            f"Between players who move at random, some games had not ended after {max_steps:,} "
            f"steps. {advice}",
        )


def _named(names: Sequence[str]) -> str:
    rest = [f"{len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED + 1 else []
    return listed([f"“{name}”" for name in (names[:_MOST_NAMED] if rest else names)] + rest)


def _choices(found: Found) -> Iterator[Flaw]:
    dead, dominant = found["dead"], found["dominant"]
    if unreached := never_legal(found):
        yield _flaw(
            "dead action",
            f"{_named(unreached)} {'are' if len(unreached) > 1 else 'is'} never legal.",
        )
    if dead:
        are, them = ("are", "them") if len(dead) > 1 else ("is", "it")
        yield _flaw(
            "dead action",
            f"{_named(dead)} {are} never worth taking: the player shuns {them}, and one that "
            f"is made to take {them} does worse, even with practice.",
        )
    if dominant:
        are, them = ("are", "them") if len(dominant) > 1 else ("is", "it")
        yield _flaw(
            "dominant action",
            f"{_named(dominant)} {are} no real choice: the player takes {them} whenever it can, "
            "and does worse when made to take something else.",
        )


def _of_the_rules(found: Found) -> list[Flaw]:
    problems = found["check"]["problems"]
    return [
        _flaw("fault in the rules", p["message"])
        for p in problems
        if p["kind"] not in _SAID_OTHERWISE
    ]


def flaws(found: Found, outcome: Outcome, max_steps: int) -> list[Flaw]:
    return [
        *_of_the_rules(found),
        *_endings(found, max_steps),
        *_seats(found, outcome),
        *_difficulty(found, outcome),
        *_skill(found),
        *_ties(found, outcome),
        *_choices(found),
    ]
