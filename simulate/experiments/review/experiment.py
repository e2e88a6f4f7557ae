"""The play-outs of a review, in rounds.

The move that looks best among many noisy ones looks better than it is. So two rounds only sift
the moves, the next measures on fresh worlds, and the last measures the costliest decisions anew.
"""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simulate.core.game import Tallies
from simulate.core.listener import listener
from simulate.core.rng import Rng, subkey
from simulate.core.shell import command_text
from simulate.engine.effort import MILLION
from simulate.engine.exact import Solution
from simulate.engine.forks import OWN_CHOICE, play_out, trial_kernel
from simulate.engine.job import Chunk, Progress, Stage
from simulate.engine.match import Match
from simulate.engine.position_codec import PositionCodec, starting_at
from simulate.engine.wording import legal_actions
from simulate.experiments.review import findings, reasons
from simulate.experiments.review.economy import FEWEST_WORLDS, Economy, economy_for
from simulate.experiments.review.findings import CONFIRM, MEASURE, PILOT, ROUNDS, SIFT, Decision
from simulate.experiments.review.records import RECORD
from simulate.experiments.shared import judging
from simulate.experiments.shared.command import TOTALS, flags, totals
from simulate.experiments.shared.experiment import Experiment, described
from simulate.experiments.shared.request import Request
from simulate.kit.glossary import glossary_of

_EFFORTS = 0, 12, 10, 28, 14  # by round, in millions; a saved review goes on by them too
_MOST_WORLDS = 10_000
_KEPT = 3  # of a decision's other moves, after the first sifting
_TRIES_AFTER_SIFTING = 9  # of a judged decision's moves, in each world of the other rounds
_TRIES_UNJUDGED = 4  # of any other decision's, in each world of all rounds
_ASKED = 8  # how often, to learn the strategy's own choice


@dataclass(frozen=True)
class Round:
    number: int
    moves: dict[int, list[int]]  # by decision: places among its legal moves, or OWN_CHOICE


class Review(Experiment):
    """Here a "deal" is one sampled world at each decision that the current round looks at."""

    stops_early, extended_by = True, ()
    is_traceable = False

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.record = json.loads(request.sources.read(RECORD))
        self.given = self.players([self.arguments["player"] or judging.quick_player(self.game)])
        self.setup, lineup = self.seat(self.given)
        codec = PositionCodec(self.setup)
        self.decisions: list[Decision] = []
        self._starts: list[Match] = []  # one for each decision
        self._economy = Economy(**self.arguments.get("economy", {}))
        self._under_way = PILOT, 1  # a round, and its worlds
        solutions = [Solution(**one) for one in self.arguments.get("solutions", [])]
        unsolved = [None] * (len(self.record["decisions"]) - len(solutions))
        for noted, solution in zip(self.record["decisions"], [*unsolved, *solutions], strict=True):
            is_judged = self.record["seat"] in (None, noted["seat"])
            if self._economy.leaves_out(noted["step"], is_judged):
                continue
            setup = starting_at(self.setup, codec.read(noted["position"], trusted=True))
            judging.legal_moves(setup)
            legal = legal_actions(setup, setup.start)
            is_own = self.record["recording"]["seats"][noted["seat"]] == self.given[0].name
            played = [*legal].index(noted["action"])
            is_own = is_own and not solution
            self.decisions.append(Decision(noted, legal, played, is_judged, is_own, solution))
            self._starts.append(Match.of(setup, lineup, subkey(self.seed, noted["step"]), "fixed"))
        self.matches = self._starts[:1]  # all of them share one kernel
        self.deals, self.games_per_deal = 10**9, 1

    @property
    def is_counted(self) -> bool:
        return self.arguments["games"] is None

    @property
    def _unsolved(self) -> list[Match]:
        """The starts of the first decisions, which need play-outs."""
        return self._starts[: sum(not decision.solution for decision in self.decisions)]

    def solved_ending(self) -> list[Solution]:
        """Of as many of the last decisions as can be solved. Only one attempt fails."""
        found: list[Solution] = []
        while len(found) < len(self._starts):
            if not (more := judging.solved(self._starts[-(len(found) * 3 // 2 + 1) :])):
                break
            found = more
        return found

    def chosen_judge(self) -> dict[str, str]:
        effort = sum(_EFFORTS[:CONFIRM]) * MILLION
        return judging.chosen_judge(self, self._unsolved, effort) if self._unsolved else {}

    def economy(self) -> Economy:
        """Even the fewest worlds can be too many for a long game."""
        judged, others = [], 0.0
        for decision, start in zip(self.decisions, self._unsolved, strict=False):
            effort = judging.one_play_out(self, start)
            if decision.is_judged:
                tries = len(decision.legal) + _TRIES_AFTER_SIFTING
                judged.append((decision, tries * effort))
            else:
                others += _TRIES_UNJUDGED * effort
        return economy_for(judged, others, sum(_EFFORTS) * MILLION)

    def command_words(self) -> list[str]:
        """A player that the user has left open stays so, as with a name nothing is solved."""
        named = [] if "solutions" in self.arguments else ["--with", self.given[0].name]
        return [*self.record["words"], *named]

    def command_line(self) -> str:
        games = None if self.arguments["games"] is None else self.games
        return command_text(
            ["pomsim", "review", *self.command_words(), *flags(games=games, seed=self.seed)]
        )

    def compile(self) -> None:
        if self._unsolved:
            self.matches[0].compile(batches=False)
            trial_kernel(self.matches[0].setup.game)

    @property
    def chunk_limits(self) -> tuple[int, float]:
        return 2000, 0.5

    def played(self, progress: Progress) -> tuple[int, int]:
        return int(np.sum(progress.tallies.get("play_outs", 0))), progress.deals

    def after_chunk(self, progress: Progress, chunk: Chunk | None) -> None:
        """How many games it takes is not known beforehand, but each round's part of the work is."""
        super().after_chunk(progress, chunk)
        number, worlds = self._under_way
        done = progress.tallies["worlds"][number] / worlds if chunk else 0
        listener().part_done((sum(_EFFORTS[:number]) + done * _EFFORTS[number]) / sum(_EFFORTS))

    @cached_property
    def _favourites(self) -> list[Counter[int]]:
        """At each decision, the places of the moves that the strategy itself chooses."""
        policy, found = self.given[0].policy, []
        for decision, match in zip(self.decisions, self._unsolved, strict=False):
            actions = [*decision.legal.values()]
            chosen = (policy(match.setup.start, Rng(subkey(match.seed, n))) for n in range(_ASKED))
            found.append(Counter(actions.index(action) for action in chosen if action in actions))
        return found

    def _sifted(self, index: int, tallies: Tallies) -> list[int]:
        """The other moves of a decision, the most promising first."""
        decision, worlds = self.decisions[index], tallies["sift_worlds"][index]
        others = (move for move in range(len(decision.legal)) if move != decision.played)
        return sorted(others, key=lambda move: (-worlds[move], -tallies["sift"][index, move]))

    def _moves(self, number: int, index: int, tallies: Tallies) -> list[int]:
        decision, favourites = self.decisions[index], self._favourites[index]
        played, count = decision.played, len(decision.legal)
        if not decision.is_judged:
            differs = favourites[played] < _ASKED and not decision.is_judges_own
            return [OWN_CHOICE, played] if differs and number in (PILOT, MEASURE) else []
        if number == PILOT:
            return [played]
        if number == MEASURE:
            liked = [move for move, _ in favourites.most_common(1) if move != played]
            return [OWN_CHOICE, played, *dict.fromkeys(liked + self._sifted(index, tallies)[:1])]
        others = self._sifted(index, tallies)[: count if number == SIFT else _KEPT]
        return [played, *others] if len(others) > 1 else []

    def _round(self, number: int, tallies: Tallies) -> Round:
        if number == CONFIRM:
            suspects = findings.suspects(self.decisions, tallies)
            return Round(
                number, {i: [self.decisions[i].played, move] for i, move in suspects.items()}
            )
        moves = {i: self._moves(number, i, tallies) for i in range(len(self._unsolved))}
        return Round(number, {index: tried for index, tried in moves.items() if tried})

    def _worlds(self, plan: Round, tallies: Tallies) -> int:
        if not plan.moves:
            return 0
        if self.arguments["games"] is not None:
            return 1 if plan.number == PILOT else self.games
        fewest = self._economy.fewest_worlds
        if plan.number == PILOT:
            return fewest
        cost = sum(len(moves) * self._pilot_effort(i, tallies) for i, moves in plan.moves.items())
        affordable = _EFFORTS[plan.number] * MILLION * fewest / max(cost, 1e-3)
        least = FEWEST_WORLDS if plan.number == CONFIRM else fewest
        return int(min(max(affordable, least), _MOST_WORLDS))

    def _pilot_effort(self, index: int, tallies: Tallies) -> float:
        """Of one move in the pilot's worlds. A saved review may have timed some or all of them."""
        timed = int(tallies["nanoseconds"][index]) / 1000 if "nanoseconds" in tallies else 0
        decisions, games, worlds = tallies["pilot"][:, index].tolist()
        effort = judging.play_out_effort(self.matches[0], decisions, games)
        return float(timed + effort * worlds / max(games, 1))

    def stage(self, progress: Progress) -> Stage | None:
        """A round's plan rests only on the rounds before it, and so does not change within it."""
        tallies = self._no_tallies() | progress.tallies
        begun = int(np.flatnonzero(tallies["worlds"]).max(initial=0))
        for number in range(begun, ROUNDS):
            plan = self._round(number, self._before(number, tallies))
            worlds = self._worlds(plan, tallies)
            if (left := worlds - int(tallies["worlds"][number])) > 0:
                self._under_way = number, worlds
                return Stage(progress.deals + left, plan, self.chunk_limits)
        return None

    def _before(self, number: int, tallies: Tallies) -> Tallies:
        """With what the earlier rounds of sifting have found, summed."""
        return tallies | {
            name: tallies[name][:number].sum(axis=0) for name in ("sift", "sift_worlds")
        }

    def _no_tallies(self) -> Tallies:
        count, seats = len(self.decisions), self.setup.players
        widest = max(len(decision.legal) for decision in self.decisions)
        shapes = {
            **dict.fromkeys((*TOTALS, "play_outs"), (1,)),
            "worlds": (ROUNDS,),
            "pilot": (3, count),  # decisions, play-outs and worlds
            **dict.fromkeys(("sift", "sift_worlds"), (MEASURE, count, widest)),
            **dict.fromkeys(("gain", "gain_worlds"), (count, widest)),
            **dict.fromkeys(("level", "effect"), (2, count, seats)),  # sums, and sums of squares
            "loss": (2, count),
            "ending": (count, reasons.MOMENTS, len(reasons.measure_names(self.setup))),
        }
        return {name: np.zeros(shape, np.int64) for name, shape in shapes.items()}

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        tallies = self._no_tallies()
        if not detail:  # all is solved
            return Chunk(start, stop, tallies)
        tallies["worlds"][detail.number] = stop - start
        for index, moves in detail.moves.items():
            match, actions = self._starts[index], [*self.decisions[index].legal.values()]
            tried = [move if move == OWN_CHOICE else actions[move] for move in moves]
            endings = play_out(match, tried, start, stop, measures=detail.number == CONFIRM)
            if detail.number == CONFIRM:
                seat = self.decisions[index].seat
                tallies["ending"][index] = reasons.ending_tallies(self.setup, endings, seat)
            if detail.number == PILOT:
                worlds = stop - start
                tallies["pilot"][:, index] = endings.table.decisions, len(moves) * worlds, worlds
            for name, total in totals(endings.table).items():
                tallies[name] += total
            tallies["play_outs"] += len(moves) * (stop - start)
            self._add(tallies, detail.number, index, moves, judging.payoffs(endings, self.setup))
        return Chunk(start, stop, tallies)

    def _add(
        self, tallies: Tallies, number: int, index: int, moves: list[int], payoffs: Any
    ) -> None:
        own, worlds = payoffs[:, :, self.decisions[index].seat], payoffs.shape[1]

        def moments(values: Any) -> Any:
            return values.sum(axis=0), np.square(values).sum(axis=0)

        if number == MEASURE:
            tallies["level"][:, index] = moments(payoffs[0])
            tallies["effect"][:, index] = moments(payoffs[1] - payoffs[0])
            tallies["gain"][index, moves[2:]] = (own[2:] - own[1]).sum(axis=1)
            tallies["gain_worlds"][index, moves[2:]] = worlds
        elif number == CONFIRM:
            tallies["loss"][:, index] = moments(own[1] - own[0])
        elif number != PILOT:
            tallies["sift"][number, index, moves] = own.sum(axis=1)
            tallies["sift_worlds"][number, index, moves] = worlds

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        solved = [decision.noted["step"] for decision in self.decisions if decision.solution]
        judge = described(self.given[0]) if self._unsolved else judging.BEST_PLAY
        head = {
            "seat": self.record["seat"],
            "certainty": judging.certainty(not self._unsolved, self.arguments),
            "skipped": self._economy.skipped,
            "solved_from": solved[0] if solved else None,
            "strategies": [judge | {"seats_held": self.setup.players}],
        }
        if self.stage(Progress(deals, tallies)):
            return head | {"pending": True}
        record = self.record | ({} if self._economy.has_others else {"is_whole": False})
        found = findings.findings(self.setup, record, self.decisions, tallies)
        return head | found | self._for_telling(found["costliest"], self._no_tallies() | tallies)

    def _for_telling(self, costliest: list[dict[str, Any]], tallies: Tallies) -> dict[str, Any]:
        """What the report needs to say why each was a mistake, and how to play on from it."""
        indexes = {decision.noted["step"]: index for index, decision in enumerate(self.decisions)}
        comparisons = {}
        for row in costliest:
            index = indexes[row["step"]]
            played, better = (self.decisions[index].legal[row[key]] for key in ("action", "better"))
            comparisons[str(row["step"])] = reasons.comparison(
                self._starts[index].setup, played, better, tallies["ending"][index], len(costliest)
            )
        return {
            "comparisons": comparisons,
            "comparison_worlds": reasons.WORLDS,
            "has_chance": self.record.get("has_chance", True),
            "glossary": glossary_of(self.setup),
            "game_text": self.request.game_text,
        }

    def recordings(self, tallies: Tallies) -> dict[str, Any]:
        return {"sample": 1, "games": [self.record["recording"]]}
