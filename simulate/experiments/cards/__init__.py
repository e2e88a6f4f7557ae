"""`cards`: which cards are too strong, too weak or wrongly priced?

It trains players under bans and forced use, measures what each restriction costs them, confirms
what it flags, sets the plans against each other, and challenges the players.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from simulate.core.errors import InputError
from simulate.core.game import Tallies
from simulate.core.parsing import split_commas
from simulate.core.wording import PRICE_NAMES
from simulate.engine.job import Progress
from simulate.engine.match import Match
from simulate.experiments.cards import plans
from simulate.experiments.cards.bench import Bench
from simulate.experiments.cards.certainty import Certainty
from simulate.experiments.cards.judging import SEARCH_FAULT, Judgement, challenger_for, judge_cards
from simulate.experiments.cards.prices import Pricing
from simulate.experiments.cards.rows import card_row, overview
from simulate.experiments.cards.sizes import Sizes, sizes_for
from simulate.experiments.cards.subjects import Subject, attribute_named, subjects_of
from simulate.experiments.cards.verdicts import FLAGS, NEVER_WORTH_IT, Verdict
from simulate.experiments.shared.command import flags
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.request import GameName, Options, Request, StrategyName, flattened
from simulate.experiments.shared.result import Result
from simulate.experiments.studies.certainty import Evidence, larger_sizes
from simulate.experiments.studies.context import FEWER_GAMES, StudyContext
from simulate.experiments.studies.learners import SelfPlayStudy
from simulate.experiments.studies.parts import Part, Trained, text_of
from simulate.experiments.studies.self_play import SelfPlay
from simulate.learning.player import Learned
from simulate.loading.catalog import find_option
from simulate.loading.learned import PLAYER

_LEARNERS = 4
_REPLY_GAMES = 0.3  # of a learner's


def cards(
    game: GameName,
    *names: str | int | Sequence[str | int],
    strategy: StrategyName | None = None,
    action: str | Sequence[str] | None = None,
    by: str | None = None,
    price: str | None = None,
    train: int | float | str | None = None,
    learners: int | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Measure what each card is worth, by what a player loses who must do without it.

    Args:
        game: The game, as in `run`.
        *names: The cards to judge. By default all.
        strategy: Who plays, as it is. By default players first learn the game, from its `master`
            if it has one.
        action: The kind of action that a ban removes, or several. By default all that name a card.
        by: An attribute, by whose values the cards are judged in groups.
        price: The attribute that is a card's price. Each flagged or named card is then measured at
            other prices too.
        train: The games that each learner learns from. By default they fit a count of decisions.
            With a `strategy`, it has the learners start from that.
        learners: How many players learn the game, each on its own. By default 4.
        **options: The common options of `run`. `games` is for each card, and by default fits a
            count of decisions too.

    Returns:
        The result, with the verdicts in `cards`, and how sure they are in `certainty`.
    """
    return carry_out(
        Cards,
        game,
        options,
        names=[name for name in flattened(names) if name is not None],
        strategy=strategy,
        action=action,
        by=by,
        price=price,
        train=train,
        learners=learners,
    )


class Cards(SelfPlayStudy):
    fewest_training_games = 0

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        arguments = self.arguments
        if self.train == 0 and not self.given:
            raise InputError(
                f"--train 0 needs --with STRATEGY, as {self.game.title} has no master."
            )
        self.learns = bool(self.train) or (self.train is None and arguments["strategy"] is None)
        self.learners = self.learner_count(_LEARNERS) if self.learns else 0
        if arguments["learners"] is not None and not self.learns:
            raise InputError(
                f"--learners has no use here: {self.given} plays as it is, unless --train is given."
            )
        typed = arguments["action"] or []
        kinds = [
            k
            for text in ([typed] if isinstance(typed, str) else typed)
            for k in split_commas(str(text))
        ]
        self.subjects = subjects_of(self.setup, arguments["names"], kinds, arguments["by"])
        self.price = self._price_attribute()

    def _price_attribute(self) -> str | None:
        every = self.subjects.every
        if self.arguments["price"] is None:
            known = (a for a in PRICE_NAMES if any(s.number(a) is not None for s in every))
            return next(known, None)
        price = attribute_named([c for s in every for c in s.cards], self.arguments["price"])
        priced = [s for s in self.subjects.judged if s.number(price) is not None]
        if not priced:
            raise InputError(f"--price needs numbers, and the cards' {price} is not one.")
        if price == "copies" or not all(price in c.options for s in priced for c in s.cards):
            raise InputError(f"--price cannot change {price} from one game to the next.")
        for card in (card for subject in priced for card in subject.cards):
            find_option(self.game, card.options[price])  # refuses a number that is read too early
        return price

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        return [] if self.learns else self.matches

    def _question_words(self) -> list[str]:
        own = {name: self.arguments[name] for name in ("action", "by", "price")}
        return [*map(str, self.arguments["names"]), *flags(**own)]

    def _with_words(self) -> list[str]:
        return flags(**{"with": self.arguments["strategy"] and str(self.given)})

    def _who_words(self) -> list[str]:
        return self._with_words() + flags(train=self.train, learners=self.arguments["learners"])

    def command_words(self) -> list[str]:
        return self._question_words() + self._who_words()

    def extension(self, progress: Progress, totals: Mapping[str, Any]) -> dict[str, Any]:
        changed = super().extension(progress, totals)
        if not self.is_partial(progress) and changed["games"] < (self.games_flag() or 0):
            raise InputError(FEWER_GAMES)
        return changed

    def _play_warnings(self, tallies: Tallies, games: int) -> list[dict[str, str]]:
        """A restriction may keep a game from ending, which is no fault of the rules."""
        return [w for w in super()._play_warnings(tallies, games) if w["kind"] != "does not end"]

    # The steps

    def _evidence(self, bench: Bench, judgement: Judgement, sizes: Sizes) -> Evidence:
        best, given = judgement.best, self.given
        challenge = challenger_for(bench, sizes).challenge(
            best,
            int(_REPLY_GAMES * sizes.train),
            network=given.head if given and isinstance(given.strategy, Learned) else None,
            pilot=given.name if given else "random",
        )
        arguments = {"strategies": [text_of(best)], "games": sizes.games}
        table = bench.context.results(Part(SelfPlay, arguments, (best,)))
        has_chance = judgement.appraisal.look.has_chance
        return Evidence(self.setup, table, challenge, self.learners, has_chance)

    def _plans(self, bench: Bench, judgement: Judgement, sizes: Sizes) -> dict[str, Any]:
        bench.context.status = "Setting the plans against each other."
        found = judgement.appraisal
        useless = {v.subject for v in judgement.verdicts if v.word == NEVER_WORTH_IT}
        tried = [plan for plan in judgement.leads.plans if useless.isdisjoint(plan.pursued)]
        kept = plans.distinct_plans(found.look, found.bars, tried, plans.MOST_PLANS)
        return plans.plan_tables(bench, judgement.players, found.look, kept, sizes.games // 2)

    def _prices(self, bench: Bench, judgement: Judgement, sizes: Sizes) -> dict[Subject, Any]:
        """With --price every card has the keys, and the flagged or named ones have figures."""
        price, bars = self.price, judgement.appraisal.bars
        if not price or self.arguments["price"] is None:
            return {subject: {} for subject in self.subjects.judged}
        priced = [
            verdict
            for verdict in judgement.verdicts
            if (self.arguments["names"] or verdict.word in FLAGS)
            and all(member.number(price) is not None for member in verdict.group)
        ]
        shown = plans.commitment_rows(judgement.appraisal.look, judgement.leads.commitments)
        names = {row["card"] for row in shown}
        needed = {
            c.subject: c.pursuit for c in judgement.leads.commitments if c.subject.name in names
        }
        pricing = Pricing(
            bench, judgement.players, sizes, bars, needed, self.matches[0], self.with_rules
        )
        unpriced: dict[Subject, Any] = {
            s: {"prices": [], "break_even": None} for s in self.subjects.judged
        }
        return unpriced | pricing.rows(priced, price)

    def _command_that_prices(self, verdicts: Sequence[Verdict]) -> str | None:
        is_of_use = self.price and any(verdict.word in FLAGS for verdict in verdicts)
        if self.arguments["price"] is not None or not is_of_use:
            return None
        return self.command_with(
            self._question_words() + flags(price=self.price) + self._who_words()
        )

    def run_steps(self, context: StudyContext) -> None:
        summary, start = context.summary, self.given.name if self.given else None
        summary["strategies"] = self.described(None if self.learns else self.given)
        bench = Bench(context, self.setup, self.subjects, self.seed)
        sizes = sizes_for(bench, self.matches[0], self.train if self.learns else 0, self._sized)
        self.train, self._sized = sizes.train if self.learns else self.train, sizes.games

        judgement = judge_cards(bench, sizes, [start] * max(self.learners, 1))
        found, verdicts = judgement.appraisal, judgement.verdicts
        if isinstance(judgement.best, Trained):
            context.files[PLAYER] = judgement.best.content
        of_plans = self._plans(bench, judgement, sizes)
        evidence = self._evidence(bench, judgement, sizes)
        certainty = Certainty(evidence, found, verdicts, None if self.learns else start)
        prices = self._prices(bench, judgement, sizes)

        if fault := context.saved_text(SEARCH_FAULT):
            message = f"No search could challenge the players, as the rules fail in it.\n{fault}"
            summary["warnings"] = [{"kind": "fault in the rules", "message": message}]
        summary["certainty"] = certainty.as_json()
        if summary["certainty"]["level"] == "unsettled":
            larger = (
                self._with_words() + larger_sizes(sizes.train, sizes.games) if self.learns else []
            )
            summary["certainty"]["go_on"] = self.command_with(self._question_words() + larger)
        summary["cards"] = [
            card_row(verdict, found, certainty.level_of(verdict), self.price)
            | prices[verdict.subject]
            for verdict in sorted(verdicts, key=lambda verdict: -verdict.joint_worth["mean"])
        ]
        summary |= overview(judgement) | of_plans
        summary |= {
            "named": bool(self.arguments["names"]),
            "by": self.arguments["by"],
            "price": self.price,
            "find_prices": self._command_that_prices(verdicts),
            "training": {"games": sizes.train, "start": start} if self.learns else None,
        }
