"""The numbers of cases that a summary of format 1 lacks, from the shares that it has."""

from typing import Any


def upgrade_run(summary: dict[str, Any]) -> None:
    tables, games = summary["statistics"], summary["games"]
    played = {row["name"]: games * row["seats_held"] for row in summary["strategies"]}
    held = {row["market"]: row["held"]["mean"] for row in tables["markets"]}
    for row in tables["markets"][1:]:
        row["turn_cases"] = round(games * held[row["market"]])
    sold = {}
    for row in tables["sales"]:
        visits = played[row["strategy"]] * held[row["market"]]
        if row["market"] > 1:
            row["baskets_cases"] = round(visits)
        row["value_cases"] = round(visits * row["baskets"]["mean"]) if row["baskets"] else 0
        sold[row["strategy"], row["market"]] = row["value_cases"]
    for row in tables["basket_values"]:
        row["share_cases"] = sold[row["strategy"], row["market"]]
    for row in tables["insurance"]:
        row["share_used_cases"] = round(played[row["strategy"]] * row["taken"]["mean"])
    for row in tables["first_market"]:
        row["win_share_cases"] = round(played[row["strategy"]] * row["share"]["mean"])
