"""`python -m benchmarks.shipping [FOLDER]`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.shipping.files import GAMES, data_file, made_files
from benchmarks.shipping.markets import with_markets
from benchmarks.shipping.plainer import without_idle_conditions
from simulate.experiments.guide.rules import DATA, Condition, Edit, Rule, RuleSet
from simulate.experiments.guide.shipped import ShippedGuide
from simulate.loading.catalog import find_game

# It seldom matters, but nobody would trust a guide that lets an Omen take their own piece.
_SPARING = Rule("victim", (Condition("is_own(view, action)", "==", 1),), -1)


def _found(name: str, run: Path) -> ShippedGuide:
    rules = RuleSet.from_json(json.loads((run / DATA).read_text("utf-8")))
    summary = json.loads((run / "summary.json").read_text("utf-8"))
    worths = [rule["worth"]["mean"] for rule in summary["rules"]]
    if name == "pompom":
        return with_markets(rules, worths, summary["lines"])
    if all(rule.kind != "victim" for rule in rules.rules):
        rules = rules.edited(Edit(worths.index(min(worths)), _SPARING))
    rules = without_idle_conditions(rules)
    guide = ShippedGuide(find_game(name), rules)
    return replace(guide, rules=rules.in_order([*guide.vocabulary.kinds]))


def main(
    folder: Annotated[
        Path | None,
        typer.Argument(exists=True, file_okay=False, help="From `benchmarks guides --keep`."),
    ] = None,
) -> None:
    """Write each shipped guide's strategy and page from its guide.json.

    With a folder, each guide.json is first replaced, if the folder has a guide to that game.
    Its `in_short` is kept, so check that against the new rules.
    """
    for name in GAMES:
        if folder and (run := folder / f"guide-{name}").exists():
            in_short = ShippedGuide.read(find_game(name), data_file(name)).in_short
            guide = replace(_found(name, run), in_short=in_short)
            data_file(name).write_text(guide.as_json(), "utf-8")
        for path, text in made_files(name).items():
            path.write_text(text, "utf-8")


typer.run(main)
