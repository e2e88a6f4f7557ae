"""`sweep --adapt`: players learn each setting, and are challenged there."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from simulate.core.errors import InputError
from simulate.core.game import Setup
from simulate.engine.match import Match
from simulate.experiments.playtest.skill import Skill
from simulate.experiments.shared.command import flags
from simulate.experiments.shared.experiment import Experiment
from simulate.experiments.shared.request import Request
from simulate.experiments.studies.across import Across, Effects
from simulate.experiments.studies.adapting import Adapter, Start
from simulate.experiments.studies.certainty import Evidence, larger_sizes
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Part, Trained
from simulate.experiments.studies.pooling import Pooled, shared_out
from simulate.experiments.studies.proof import proofs, proved_table
from simulate.experiments.studies.rounds import Challenged
from simulate.experiments.sweep import ranges
from simulate.experiments.sweep.certainty import Certainty, lost_changes

MAX_ADAPTED = 50  # settings, at all tables together
# A sweep has many settings, so each gets fewer learners and a smaller challenge than a playtest.
_LEARNERS, _THOROUGHNESS = 3, 0.5
_FEWEST_WATCHED, _MOST_WATCHED = 40, 500  # games, to see whether the rules draw on chance


@dataclass(frozen=True)
class _Setting:
    setup: Setup
    file: str  # of its strongest learner
    payoffs: Sequence[float] | None  # if they are proved
    contest: dict[str, object]
    challenged: Challenged

    def learner(self, number: int) -> Trained:
        return Trained(self.file, self.challenged.strongest_first[number].content)


class AdaptedSweeps(Across):
    def __init__(self, request: Request, kind: type[Experiment], effects: Effects) -> None:
        super().__init__(request, kind, effects)
        self._learners = self.learner_count(_LEARNERS)
        if any(len(match.entrants) > 1 for match in self.matches):
            raise InputError("--adapt takes one strategy, which learns each setting in every seat.")
        if len(self.matches) > MAX_ADAPTED:
            raise InputError(
                f"That makes {len(self.matches)} settings to adapt to; the limit is {MAX_ADAPTED}."
            )

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        return []

    def command_words(self) -> list[str]:
        sizes = flags(train=self.train, learners=self.arguments.get("learners"))
        return super().command_words() + flags(adapt=True) + sizes

    def _command_that_goes_on(self) -> str:
        assert self.train
        words = [*super().command_words(), "--adapt", *larger_sizes(self.train)]
        return self.command_with(words, self.games_flag())

    def _learned_settings(self, context: StudyContext) -> list[_Setting]:
        """Those of all tables, in their order."""
        setups = [match.setup for match in self.matches]
        given = [match.entrants[0] for match in self.matches]
        files = [f"players/{number}.npz" for number in range(1, len(setups) + 1)]
        context.status = "Trying to prove the results."
        payoffs = json.loads(context.run_locally("proofs", lambda: proofs(setups)))["payoffs"]
        adapter = Adapter(self, context, _THOROUGHNESS)
        starts = list(map(Start, setups, (player.name for player in given), files))
        contests = adapter.contests(starts, "each setting")
        # Where all is proved, further learners would have nothing to agree on.
        challenged = adapter.challenged(contests, 1 if all(payoffs) else self._learners, given)
        return list(
            map(_Setting, setups, files, payoffs, (c.as_json() for c in contests), challenged)
        )

    def _pooled(self, context: StudyContext, table: Part, settings: Sequence[_Setting]) -> Pooled:
        arguments = {**table.arguments, "adapted": [setting.file for setting in settings]}
        parts = [
            Part(table.kind, arguments, tuple(setting.learner(number) for setting in settings))
            for number in range(len(settings[0].challenged.learners))
        ]
        return shared_out(context, parts)

    def _evidence(
        self, context: StudyContext, setting: _Setting, table: dict[str, Any]
    ) -> Evidence:
        setup, found, who = setting.setup, setting.challenged, setting.learner(0)
        own = {"strategies": [who.label], "players": setup.players, "rules": setup.given}
        games = min(max(self.train or 0, _FEWEST_WATCHED), _MOST_WATCHED)
        look = context.results(Part(Skill, own | {"games": games}, (who,)))
        table = proved_table(table, setting.payoffs, setup) if setting.payoffs else table
        return Evidence(setup, table, found.challenge, len(found.learners), look["has_chance"])

    def table_results(self, context: StudyContext) -> list[tuple[int, dict[str, Any]]]:
        every, results, rows = self._learned_settings(context), [], list[dict[str, Any]]()
        evidence, disputed, overturned = dict[str, Evidence](), list[str](), list[str]()
        outcome = self.matches[0].setup.outcome
        for name, part in zip(self.names, self.tables, strict=True):
            settings = every[len(rows) :][: len(context.build(part).matches)]
            context.status = self.playing_at(name)
            pooled = self._pooled(context, part, settings)
            played, opened = ranges.with_learners_spread(pooled), []
            for place, (setting, row) in enumerate(zip(settings, played["settings"], strict=True)):
                one = self._evidence(context, setting, ranges.self_play_table(played, place))
                label = row["setting"] + (f", table {name}" if self.names[1:] else "")
                evidence[label] = one
                opened.append(one.opened(one.table, one.setup))
                proved = {"exploitability": one.exploitability, "proved": bool(setting.payoffs)}
                rows.append({"setting": label, **setting.contest, **proved})
            found = ranges.with_tables(played, opened, [setting.setup for setting in settings])
            disputed += lost_changes(pooled.each, played, outcome)
            overturned += lost_changes([played], found, outcome)
            results.append((pooled.deals, found))
        context.files |= {setting.file: setting.learner(0).content for setting in every}
        certainty = Certainty(evidence, disputed, overturned).as_json()
        if certainty["level"] == "unsettled":
            certainty["go_on"] = self._command_that_goes_on()
        adapted = {"games": self.train, "players": list(context.files), "settings": rows}
        context.summary |= {"certainty": certainty, "adapted": adapted}
        return results
