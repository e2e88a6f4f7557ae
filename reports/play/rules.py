"""A game's rules and its scoring, in words for a person who is playing it."""

import inspect
import linecache
import math
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from reports.options import Option
from reports.wording import capitalised
from simulate.core.game import GameSpec, Setup
from simulate.core.origins import is_shipped
from simulate.core.parsing import as_text
from simulate.kit.measures import summary_of
from simulate.loading.catalog import find_option


@dataclass(frozen=True)
class Rules:
    paragraphs: list[str]
    options: list[tuple[str, str]]  # each in words with its value, and as NAME=VALUE
    unused: list[tuple[str, str]]  # likewise, the optional rules that are off
    sources: list[str]  # of games and variants that come with no rules in words


def _is_shipped(game: GameSpec) -> bool:
    return not game.base and is_shipped(game.source.functions["legal"])


def _rules_text(game: GameSpec) -> str:
    if _is_shipped(game):
        return files(__package__).joinpath("rules", f"{game.name}.txt").read_text("utf-8")
    described = inspect.cleandoc(game.source.module.get("__doc__") or "")
    return f"In this variant: {described}" if game.base and described else described


def _option_in_words(game: GameSpec, name: str, value: object) -> str:
    """A flag's description tells of the rule that it turns on."""
    meaning = capitalised(Option(name, find_option(game, name).help).meaning)
    return meaning if isinstance(value, bool) else f"{meaning}: {as_text(value)}"


def rules_of(setup: Setup) -> Rules:
    lineage = [*setup.game.lineage()][::-1]
    texts = (text for game in lineage for text in _rules_text(game).split("\n\n"))
    paragraphs = [" ".join(text.split()) for text in texts if text.strip()]
    if not _is_shipped(setup.game):
        paragraphs.append(how_it_is_won(setup))
    options, unused = list[tuple[str, str]](), list[tuple[str, str]]()
    for name, value in setup.options.items():
        option = _option_in_words(setup.game, name, value), f"{name}={as_text(value)}"
        (unused if value is False else options).append(option)
    own = (game.source.module.get("__file__") for game in lineage if not _is_shipped(game))
    sources = ["".join(linecache.getlines(file)) for file in dict.fromkeys(own) if file]
    return Rules(paragraphs, options, unused, [source for source in sources if source])


def how_it_is_won(setup: Setup) -> str:
    outcome, written = setup.outcome, setup.game.source.functions
    end = "lowest" if outcome.lowest_wins else "highest"
    if "won" in written:
        aim = "All win or lose together." if outcome.aim == "together" and setup.players > 1 else ""
    elif outcome.aim == "score":
        aim = f"The aim is the {end} score."
    else:
        aim = f"The {end} score wins{', for a team together' if outcome.teams else ''}."
    described = (
        f"{label}{text}"
        for role, label in {"won": "", "score": "Score: ", "tie_break": "Tie-break: "}.items()
        if role in written and (text := summary_of(written[role]))
    )
    head_starts = [points / 2 for points in setup.start._half_points][: setup.players]
    starts = (
        f"The head starts, by seat, are {', '.join(f'{p:g}' for p in head_starts)}."
        if any(head_starts)
        else ""
    )
    return " ".join(filter(None, [aim, *described, starts]))


def metrics_by_seat(setup: Setup, ending: Any) -> list[str]:
    """For each seat, its metrics in this finished game as one line of text."""

    def words(seat: int) -> str:
        values = ((m.name, m.value(ending, seat)) for m in setup.game.measures.metrics)
        return ", ".join(
            f"{name.replace('_', ' ')} {v:g}" for name, v in values if v and not math.isnan(v)
        )

    return [words(seat) for seat in range(setup.players)]
