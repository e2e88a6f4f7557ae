"""The statistics that a summary of format 1 lacks, from those that it has."""

from itertools import chain
from typing import Any

from reports.tables import Row
from simulate.stats.intervals import Estimate, summed


def upgrade_run(summary: dict[str, Any]) -> None:
    tables, games = summary["statistics"], summary["games"]
    for gate in tables["gates"]:
        closed = [row["closed"] for row in tables["gate_turns"] if row["gate"] == gate["gate"]]
        still_open: list[Estimate] = [
            {"mean": 1 - by["mean"], "low": 1 - by["high"], "high": 1 - by["low"]} for by in closed
        ]
        gate["open_turns"] = summed(still_open)
        gate |= {"closed_first": None, "closed_first_cases": 0}  # only the games could tell
        gate["closing_turn_cases"] = round(games * gate["closed"]["mean"])
    squares = {row["square"]: row for row in tables["squares"]}
    for row in squares.values():
        row["saved_cases"] = round(games * row["settled"]["mean"])
    board = summary["layout"]
    squares_by_building = {
        number: chain(*building["parts"]) for number, building in board["buildings"].items()
    }
    if board["neutral"]:
        squares_by_building["neutral"] = board["neutral"]
    tables["buildings"] = [
        {"building": building} | _together([squares[name] for name in names])
        for building, names in squares_by_building.items()
    ]


def _together(squares: list[Row]) -> dict[str, Any]:
    settled = [row for row in squares if row["saved"]]
    cases = sum(row["saved_cases"] for row in settled)
    weights = [row["saved_cases"] / cases for row in settled]
    return {
        "settled": summed([row["settled"] for row in squares]),
        "saved": summed([row["saved"] for row in settled], weights) if settled else None,
        "saved_cases": cases,
    }
