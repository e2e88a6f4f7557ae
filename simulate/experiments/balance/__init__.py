"""`balance`: which change to the rules meets these goals?

It searches, trains players for the finalists, and confirms the choice against challengers.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from simulate.core.errors import InputError
from simulate.core.parsing import as_text, join_commas
from simulate.core.shell import command_text
from simulate.engine.match import Match
from simulate.engine.wording import rule_flags
from simulate.experiments.balance.card_adapting import CardAdapter
from simulate.experiments.balance.card_goals import CardGoal, cards_of
from simulate.experiments.balance.card_measuring import CardMeasurer
from simulate.experiments.balance.changed_cards import changed_cards
from simulate.experiments.balance.confirming import Confirmation
from simulate.experiments.balance.finalists import LEVEL_PARTS, Selection
from simulate.experiments.balance.measuring import Deals, Measurer, read_goals, refusal, self_play
from simulate.experiments.balance.pricing import VariedNumbers
from simulate.experiments.balance.rows import card_change_rows, finalist_row, tried_rows
from simulate.experiments.balance.space import SearchSpace
from simulate.experiments.cards.subjects import subjects_of
from simulate.experiments.shared.axes import MAX_SETTINGS
from simulate.experiments.shared.command import flags
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.request import GameName, Options, Request, StrategyName
from simulate.experiments.shared.result import Result
from simulate.experiments.shared.varied import varied_option
from simulate.experiments.studies.adapting import PURPOSE, Adapter
from simulate.experiments.studies.certainty import larger_sizes
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.learners import SelfPlayStudy
from simulate.experiments.studies.parts import PlayerRef
from simulate.experiments.studies.self_play import SelfPlay
from simulate.experiments.studies.steps import TrainingTask

_FROM_NOTHING = 3  # times the games of an adaptation
_FEWEST_GAMES, _MOST_GAMES = 640, 400_000
_LEARNERS = 4


def balance(
    game: GameName,
    strategy: StrategyName | None = None,
    *,
    vary: Mapping[str, Any] | Sequence[str] | str,
    goals: Sequence[str] | str = "fair",
    train: int | float | str | None = None,
    learners: int | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Search for the smallest change to the rules that meets some goals.

    Args:
        game: The game, as in `run`.
        strategy: The player to start from. By default the game's `master`, or else a player that
            first learns the game.
        vary: The options to change: a name, a list of names, or a dict with values for each as in
            `sweep`. A value of `None` stands for the option's whole range.
        goals: One goal or several, such as `"fair"`, `"turns<=55"` or `"win_rate=40%"`. On cards
            there are `"no-must-have"`, `"no-dead-card"` and such as `"mill.worth<=10%"`.
        train: The games in which the player adapts to each finalist. A fresh one learns it for
            twice as many. By default they fit a fixed count of decisions. With 0 nobody learns,
            and the verdict is about `strategy` alone.
        learners: How many players learn the chosen rules, each on its own. By default 4.
        **options: The common options of `run`. `games` confirm the choice, and by default fit a
            fixed count of decisions.

    Returns:
        The result. `changes` has the chosen rules, `met` says whether they meet the goals, and
        `certainty` how sure that is.
    """
    names = [vary] if isinstance(vary, str) else vary
    own = {
        "strategy": strategy,
        "vary": dict.fromkeys(names) if isinstance(names, list | tuple) else names,
        "goals": [goals] if isinstance(goals, str) else goals,
        "train": train,
        "learners": learners,
    }
    return carry_out(Balance, game, options, **own)


class Balance(SelfPlayStudy):
    fewest_training_games = 0

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        if self.train == 0 and not self.given:
            raise InputError("With --train 0 nobody learns, so name a STRATEGY.")
        if self.train == 0 and self.arguments.get("learners") is not None:
            raise InputError("--learners has no use with --train 0, as nobody learns.")
        self._learners = self.learner_count(_LEARNERS)
        space = SearchSpace(self.setup, self.arguments["vary"], score_spread=1)
        varied = list(space.values(space.home))
        self._goals = read_goals(self, self.arguments["goals"] or ["fair"], varied)
        self._on_cards = [goal for goal in self._goals if isinstance(goal, CardGoal)]
        self._numbers = None
        if names := cards_of(self._on_cards):
            self._numbers = VariedNumbers(self, subjects_of(self.setup, names), space)
        self._require_a_choice(space)

    def _require_a_choice(self, space: SearchSpace) -> None:
        """Refuse the request if every change that --vary allows makes an impossible game."""
        error = InputError("--vary lists only what the game has already.")
        for point in space.neighbours(space.home, longest=MAX_SETTINGS):
            if not (found := refusal(self, space.changes(point))):
                return
            error = found
        raise error

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        return self.matches if self.train == 0 else []

    def _question_words(self) -> list[str]:
        vary = []
        for key, given in self.arguments["vary"].items():
            values = join_commas(map(as_text, given)) if isinstance(given, list) else given
            vary.append(key if given in (None, "") else f"{key}={as_text(values)}")
        return super().command_words() + flags(vary=vary, goal=[goal.text for goal in self._goals])

    def command_words(self) -> list[str]:
        sizes = flags(train=self.train, learners=self.arguments.get("learners"))
        return self._question_words() + sizes

    def _command_that_goes_on(self) -> str:
        """A larger one. If nobody has learned, one in which they do, at the usual sizes."""
        assert self._sized
        sizes = larger_sizes(self.train, self._sized) if self.train else []
        return self.command_with(self._question_words() + sizes)

    def _first_player(self, context: StudyContext) -> PlayerRef:
        """The search's. It has learned the game as it stands, so only the rules differ later."""
        start = self.given.name if self.given else None
        if start and (self.knows_the_tables or self.train == 0):
            return start
        seed = self.seed_for(Deals.LEARNING)
        task = TrainingTask.of("learned", start, self.setup.given, [self.setup.players], seed)
        task = self._numbers.first_task(task) if self._numbers else task
        times = 1 if self.given and self.given.strategy.is_learned else _FROM_NOTHING
        return self.trained(context, [task], PURPOSE, "Learning the game as it stands", times)[0]

    def _size(self, context: StudyContext, who: PlayerRef) -> int:
        """The games that the search is sized by. It stays if the confirmation is extended."""
        part = self_play(self, SelfPlay, who, {}, Deals.SEARCHING)
        games = self.sized(context, part, "balance: confirming", _FEWEST_GAMES, _MOST_GAMES)
        return int(context.run_locally("size", lambda: str(games)))

    def _adapter(self, context: StudyContext, space: SearchSpace) -> Adapter:
        if not self._numbers:
            return Adapter(self, context)
        varied = space.values(space.home)
        return CardAdapter(self, context, subjects=self._numbers.subjects, varied=varied)

    def run_steps(self, context: StudyContext) -> None:
        summary, measurer = context.summary, Measurer(self, context, self._goals)
        summary["strategies"] = self.described(self.given)
        first = self._first_player(context)
        size = self._size(context, first)
        context.status = "Searching."
        first_look = max(size // LEVEL_PARTS[0], 1)
        (as_it_stands,) = measurer.results([(first, {})], Deals.SEARCHING, first_look)
        spread = as_it_stands["score_spread"]["mean"]
        space = SearchSpace(self.setup, self.arguments["vary"], spread)
        goals = self._on_cards
        cards = CardMeasurer(self, context, goals, space, first, size) if goals else None
        measurer.cards = cards
        adapter = None if self.train == 0 else self._adapter(context, space)
        selection = Selection(space, measurer, adapter, size)
        best = (
            selection.choose(cards.player, cards.first_guesses())
            if cards
            else selection.choose(first)
        )
        changes = space.changes(best.found.point)
        assert self._sized
        confirmation = Confirmation(selection, first, self._learners, self._sized, cards)
        summary |= {
            "tried": tried_rows(space, list(selection.tried.values())),
            "finalists": [
                finalist_row(space, one, one is best) for one in selection.finalists.values()
            ],
            "best": space.values(best.found.point),
            "varied": [
                varied_option(self.game, name, self.setup) for name in space.values(space.home)
            ],
            "changes": changes,
            "card_changes": card_change_rows(self.setup, changes),
            "rule_text": command_text(rule_flags(changes)),
            **confirmation.results(),
            "adapted_games": self.train or 0,
            "layout_after": self.set_up(**changes).layout,
            **changed_cards(self.set_up(**changes), changes, context.files),
        }
        if summary["certainty"]["level"] == "unsettled":
            summary["certainty"]["go_on"] = self._command_that_goes_on()
