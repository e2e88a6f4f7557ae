"""`whatif`: the causal value of one kind of decision, from forked games."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Unpack

from simulate.core.errors import unknown
from simulate.core.game import Counts, Outcome, Ratio, Tallies
from simulate.engine.cases import (
    CASES,
    SCORE,
    SCORE_OVER_PLAYED,
    SHARE,
    SHARE_OVER_PLAYED,
    play_cases,
    question_kernel,
)
from simulate.engine.job import Chunk
from simulate.experiments.shared.command import Command, totals
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.experiment import OneMatch, described
from simulate.experiments.shared.outcomes import estimated, gap_bounds
from simulate.experiments.shared.request import (
    GameName,
    Options,
    Place,
    Request,
    StrategyName,
    TableName,
    flattened,
    listed_tables,
)
from simulate.experiments.shared.result import Result
from simulate.stats.comparisons import FEWEST_CASES, crossing
from simulate.stats.intervals import DIFFERENCE_BOUNDS, Estimate, signed

_MEASURES = "cases", "too_few", "win_share", "score"


def whatif(
    game: GameName,
    question: str,
    *strategies: StrategyName | Sequence[StrategyName],
    tables: Sequence[TableName] = (),
    position: Place | None = None,
    **options: Unpack[Options],
) -> Result:
    """Measure what one kind of decision is worth.

    At each such decision the game is forked, each alternative is forced, and play goes on with the
    same deal, strategies and random streams.

    Args:
        game: The game, as in `run`.
        question: One of the game's questions, such as `"sell"`. Every game has `"actions"`.
        *strategies: The line-up, as in `run`.
        tables: Other tables to ask the same, as in `sweep`.
        position: A position that each game goes on from, as in `run`.
        **options: The common options of `run`. The question sets the default of `games`.

    Returns:
        The result, with the effect in each situation in `cells`.
    """
    own = {
        "question": question,
        "strategies": flattened(strategies),
        "tables": listed_tables(tables),
        "position": position,
    }
    return carry_out(Whatif, game, options, **own)


class Whatif(OneMatch):
    is_traceable = False  # it may fail in a fork, which tracing the game would never reach

    @classmethod
    def planned(cls, request: Request) -> Command:
        if not request.arguments.get("tables"):
            return cls(request)
        from simulate.experiments.studies.across import Across

        return Across(request, cls, _effects)

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.name = str(self.arguments["question"]).strip().lower()
        if self.name not in self.game.measures.questions:
            raise unknown(
                f"question for {self.game.title}:", self.name, self.game.measures.questions
            )
        self.question = self.game.measures.questions[self.name]
        if self.arguments["games"] is None:
            self.games = self.question.default_games
            self.plan(self.match.rotations)

    def command_words(self) -> list[str]:
        return [self.name, *super().command_words()]

    def compile(self) -> None:
        self.match.compile(batches=False)
        question_kernel(self.setup.game, self.question)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        tallies, table = play_cases(self.match, self.question, start, stop)
        return Chunk(start, stop, totals(table) | tallies)

    def _label(self, cell: int) -> dict[str, Any]:
        label = self.question.label(self.setup.layout, cell)
        return {_coordinate(name): value for name, value in label.items()}

    def _row(self, label: dict[str, Any], sums: Counts, deals: int) -> dict[str, Any]:
        cases, points = sums[:, CASES], gap_bounds(self.setup)
        ratios = {
            "win_share": Ratio(sums[:, SHARE], cases, DIFFERENCE_BOUNDS, self.game.whole_win),
            "score": Ratio(sums[:, SCORE], cases, points),
            "win_share_over_played": Ratio(
                sums[:, SHARE_OVER_PLAYED], cases, DIFFERENCE_BOUNDS, self.game.whole_win
            ),
            "score_over_played": Ratio(sums[:, SCORE_OVER_PLAYED], cases, points),
            "reference_over_played": Ratio(
                sums[:, SHARE_OVER_PLAYED] - sums[:, SHARE],
                cases,
                DIFFERENCE_BOUNDS,
                self.game.whole_win,
            ),
        }
        too_few = int(cases.sum()) < FEWEST_CASES
        found = dict.fromkeys(ratios) if too_few else estimated(ratios, deals)
        return label | {"cases": int(cases.sum()), "too_few": too_few} | found

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        question, sums = self.question, tallies["cells"].swapaxes(0, 1)
        met = [cell for cell in range(question.cells) if sums[cell, :, CASES].any()]
        cells = [self._row(self._label(cell), sums[cell], deals) for cell in met]
        pools = defaultdict(list)
        if question.pooled_over:
            for cell in met:
                label = self._label(cell)
                key = tuple((k, v) for k, v in label.items() if k != question.pooled_over)
                pools[key].append(cell)
        pooled = [
            self._row(dict(key), sums[pools[key]].sum(axis=0), deals) for key in sorted(pools)
        ]
        coordinates, sides = list(self._label(0)), self._sides(tallies)
        return {
            "question": self.name,
            "asks": question.help,
            "contrast": "“{}”, against “{}”".format(*sides) if sides else question.contrast,
            "sides": sides,
            "coordinates": coordinates,
            "fewest_cases": FEWEST_CASES,
            "strategies": [
                described(entrant, held)
                for entrant, held in zip(self.match.entrants, self.match.slots, strict=True)
            ],
            "cells": cells,
            "pooled": pooled,
            "break_even": self._break_evens(pooled + cells, coordinates),
        }

    def _sides(self, tallies: Tallies) -> list[str] | None:
        """Names for the two actions that an author's question compares, if any tell them apart."""
        name = self.setup.action_name
        counts = tallies["compared"].T if "compared" in tallies else ()
        sides = [_common_name([name(a) for a in side.nonzero()[0].tolist()]) for side in counts]
        return sides if len({*sides} - {""}) == 2 else None

    def _break_evens(
        self, rows: list[dict[str, Any]], coordinates: list[str]
    ) -> list[dict[str, Any]]:
        """For each line of cells, where the alternative turns from a loss to a gain."""
        along, outcome = _coordinate(self.question.ordered_by or ""), self.setup.outcome
        if not along:
            return []
        lines, measured = defaultdict(list), [row for row in rows if not row["too_few"]]
        for row in measured:
            key = tuple((name, row.get(name)) for name in coordinates if name != along)
            gain = (
                signed(row["score"], outcome.sign) if outcome.aim == "score" else row["win_share"]
            )
            lines[key].append((row[along], gain))
        find = _either_crossing if coordinates == [along] else crossing
        return [dict(key) | find(line, len(measured)) for key, line in lines.items()]


def _effects(table: dict[str, Any], outcome: Outcome) -> Iterator[tuple[dict[str, Any], Any]]:
    for row in table["pooled"] + table["cells"]:
        place = {name: row.get(name) for name in table["coordinates"]}
        yield place, row["score" if outcome.aim == "score" else "win_share"]


def _common_name(names: list[str]) -> str:
    """Such as "bid …" for "bid 1" and "bid 2". Empty if they are not of one kind."""
    kinds = {name.partition(" ")[0] for name in names}
    if len(kinds) != 1:
        return ""
    return names[0] if len(names) == 1 else f"{kinds.pop()} …"


def _coordinate(name: str) -> str:
    """An author may list the answers by something that has the name of one of their measures."""
    return f"by_{name}" if name in _MEASURES else name


def _either_crossing(line: Sequence[tuple[int, Estimate]], among: int) -> dict[str, Any]:
    """An author's first action may as well be the better one at the low end."""
    falling = crossing([(place, signed(effect, -1)) for place, effect in line], among)
    if falling["break_even"] is None:
        return crossing(line, among)
    ends = {"gains_up_to": falling["loses_up_to"], "loses_from": falling["gains_from"]}
    return falling | {"loses_up_to": None, "gains_from": None} | ends
