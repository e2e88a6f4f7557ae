"""Whether each answer of a `whatif` or a `sweep` holds at every table, or where it reverses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from simulate.core.game import Outcome
from simulate.stats.comparisons import FEWEST_CASES, clear_side
from simulate.stats.intervals import Estimate

Row = dict[str, Any]
Asked = tuple[tuple[str, Any], ...]  # the keys and values that say which answer it is
_OF_A_SETTING = "win_rate", "seat_gap", "score", "score_spread", "turns", "tie_rate", "margin"


def _cells(table: Row, outcome: Outcome) -> Iterator[tuple[Asked, Estimate | None]]:
    for row in table["pooled"] + table["cells"]:
        place = tuple((name, row.get(name)) for name in table["coordinates"])
        yield place, row["score" if outcome.aim == "score" else "win_share"]


def _changes(table: Row, outcome: Outcome) -> Iterator[tuple[Asked, Estimate | None]]:
    applies = {
        "seat_gap": outcome.aim == "win",
        "tie_rate": outcome.aim == "win",
        "score": outcome.scored,
        "score_spread": outcome.scored,
        "margin": outcome.scored and outcome.aim == "win",
    }
    for measure in _OF_A_SETTING:
        if not applies.get(measure, True):
            continue
        for row in table["settings"][1:]:
            if measure in row:
                yield (
                    (("measure", measure), ("setting", row["setting"])),
                    row[f"{measure}_difference"],
                )
    for row in table["metrics"]:
        if row["setting"] != table["settings"][0]["setting"]:
            change = row["value_difference"] if row["value_cases"] >= FEWEST_CASES else None
            yield (("measure", f"metric_{row['metric']}"), ("setting", row["setting"])), change


def _verdict(sides: Sequence[int | None]) -> str:
    """None is a table at which the question did not come up often enough."""
    if 1 in sides and -1 in sides:
        return "reverses"
    if not any(sides):
        return "unclear"
    return "holds" if all(sides) else "partly shown"


def answers(command: str, outcome: Outcome, tables: Sequence[Row]) -> dict[str, list[Row]]:
    """All estimates are judged together, so a reversal is seldom found by chance."""
    read = _cells if command == "whatif" else _changes
    found: dict[Asked, dict[str, Estimate]] = defaultdict(dict)
    for table in tables:
        for asked, estimate in read(table, outcome):
            if estimate:
                found[asked][table["table"]] = estimate
    among, names = sum(map(len, found.values())), [table["table"] for table in tables]
    rows, effects = [], []
    for asked, by_table in found.items():
        sides = {name: clear_side(estimate, among=among) for name, estimate in by_table.items()}
        rows.append(
            dict(asked)
            | {
                "verdict": _verdict([sides.get(name) for name in names]),
                "higher_at": [name for name, side in sides.items() if side > 0],
                "lower_at": [name for name, side in sides.items() if side < 0],
            }
        )
        effects += [
            dict(asked) | {"table": name, "effect": estimate, "side": sides[name]}
            for name, estimate in by_table.items()
        ]
    return {"answers": rows, "effects": effects}
