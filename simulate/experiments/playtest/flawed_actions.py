"""Dead and dominant actions: those that a player never or always takes, and is right to."""

from collections.abc import Mapping, Sequence
from typing import Any

from simulate.core.game import Outcome
from simulate.stats.comparisons import FEWEST_CASES, clear_side

Found = Mapping[str, Any]
# For each flaw: how often the action is taken, the forks' estimate, and the sign that it must have.
_EVIDENCE = {"dead": ("never", "instead", -1), "dominant": ("always", "over_others", 1)}


def rows_by_name(found: Found) -> dict[str, Found]:
    """Of the kinds, and then of the actions."""
    kinds = {row["kind"]: row for row in found["kinds"]}
    return kinds | {row["action"]: row for row in found["actions"]}


def without_covered_actions(names: Sequence[str]) -> list[str]:
    """A kind that is named stands for all of its actions."""
    return [name for name in names if " " not in name or name.partition(" ")[0] not in names]


def _borne_out(found: Found, outcome: Outcome, flaw: str) -> list[str]:
    rows, (taken, key, sign) = rows_by_name(found), _EVIDENCE[flaw]
    among = sum(bool(row["habit"]) for row in rows.values())
    sign *= outcome.sign if outcome.aim == "score" else 1
    # To take a win is plainly right, and so is to pass over what is only open beside one.
    wins = (row for row in rows.values() if row.get("wins_at_once") and row["habit"] == "always")
    beside_a_win = {row["chosen_cases"] for row in wins}
    names = [
        name
        for name, row in rows.items()
        if row["habit"] == taken
        and row["chosen_cases"] not in beside_a_win
        and row[f"{key}_cases"] >= FEWEST_CASES
        and clear_side(row[key], among=among) == sign
    ]
    return without_covered_actions(names)


def flawed_choices(found: Found, outcome: Outcome) -> dict[str, list[str]]:
    """The names of the "dead" and of the "dominant". A whole kind stands for its actions."""
    rows, flawed = rows_by_name(found), {f: _borne_out(found, outcome, f) for f in _EVIDENCE}
    named = [rows[name] for names in flawed.values() for name in names]
    # A kind whose only alternative is one flawed action would say the same thing twice.
    decisions = {row["chosen_cases"] for row in named if "action" in row}
    return {
        flaw: [n for n in names if "action" in rows[n] or rows[n]["chosen_cases"] not in decisions]
        for flaw, names in flawed.items()
    }


def never_legal(found: Found) -> list[str]:
    """Kinds of action that neither the check nor good play has come to."""
    if not any(problem["kind"] == "never legal" for problem in found["check"]["problems"]):
        return []
    met = {row["action"].partition(" ")[0] for row in found["actions"] if row["legal"]["mean"]}
    rows = found["check"]["actions"]
    return [r["kind"] for r in rows if r["never_legal"] == r["actions"] and r["kind"] not in met]
