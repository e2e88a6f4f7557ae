"""Players that know how to do without any card, and how to make the most of each.

A first round tries everything. Later ones dwell on what a survey has found, and teach free play any
plan that it has missed. They go on while they need lessons, or while the learners still gain.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice

from simulate.core.rng import subkey
from simulate.engine.restrictions import FREE, Menu, Restriction, Scenario, drawn, mixed
from simulate.experiments.cards import pairs
from simulate.experiments.cards.bench import Bench
from simulate.experiments.cards.plans import Plan
from simulate.experiments.cards.pursuits import QUOTAS, hints, lessons
from simulate.experiments.cards.sizes import Sizes
from simulate.experiments.cards.subjects import Subjects, without
from simulate.experiments.cards.surveying import Leads, survey
from simulate.experiments.shared.duel import Duel
from simulate.experiments.studies.parts import Part, PlayerRef, Trained
from simulate.stats.intervals import summed

_FIRST_ROUND, _LATER_ROUND = 0.56, 0.22  # of a learner's games
_FEWEST_ROUNDS, _MOST_ROUNDS_FOR_LESSONS, _MOST_ROUNDS = 3, 5, 6
_STILL_RISING = 0.03  # what a round gains, as a part of a win
_SURVEY = 0.1  # of a learner's games, shared among the cards
_PROGRESS_GAMES = 0.01  # likewise, for each learner
_FEWEST_SURVEYED, _MOST_SURVEYED = 48, 4000  # games of one scenario
_USUAL_GAMES = 0.3  # of all games, in which nobody is restricted
_HARDLY_USED = 0.1  # times in a game
_SAMPLES, _MOST_BANNED = 64, 40  # bans on several cards


def _wide_bans(subjects: Subjects) -> list[Restriction]:
    """Without a quarter of the cards, a player comes to know those that are second best."""
    every, count = subjects.every, min(len(subjects.every) // 4 + 1, _MOST_BANNED)
    orders = (sorted(range(len(every)), key=partial(subkey, sample)) for sample in range(_SAMPLES))
    return [without(every[place] for place in order[:count]) for order in orders]


def _everything(subjects: Subjects, weight: float) -> list[tuple[float, Sequence[Restriction]]]:
    judged = subjects.judged
    some_pairs = pairs.some_pairs(subjects.every, subjects, 8 * len(subjects.every))
    return [
        (0.25 * weight, [without([subject]) for subject in judged]),
        (0.15 * weight, _wide_bans(subjects)),
        (0.48 * weight, [subject.made_to_take(times) for subject in judged for times in QUOTAS]),
        (0.12 * weight, [pairs.made_to_take_both(pair) for pair in some_pairs]),
    ]


def _usual(taught: Sequence[Restriction], recalled: Sequence[Restriction]) -> Menu:
    """A plan that is `taught` takes the place of most free play.

    Left to itself, a player would begin it, fail to follow it through, and learn to keep away. It
    is `recalled` in later rounds, or the bans on its parts would teach the same.
    """
    return mixed((1, [FREE]), (2.5, taught), (0.35, recalled))


def _focus(leads: Leads, hinted: Sequence[Restriction]) -> Menu:
    """A ban on a card that nobody uses needs no practice."""
    look, subjects = leads.look, leads.look.subjects
    idle = {without([s]) for s in subjects.every if look.used(FREE, s.using) < _HARDLY_USED}
    return mixed(
        *_everything(subjects, 0.2),
        (0.45, [restriction for restriction in leads.restrictions if restriction not in idle]),
        (0.15, [plan.restriction for plan in leads.pursuits]),
        (0.2, [plan.restriction for plan in leads.hopes]),
        (0.4, [plan.restriction for plan in leads.openers]),
        (0.1 * len(hinted), hinted),
    )


def _scenarios(bench: Bench, usual: Menu, others: Menu, seed: int) -> list[Scenario]:
    """Some games are wholly usual, as little is learned from beating a crippled rival."""
    weight = _USUAL_GAMES * sum(others.values()) / sum(usual.values()) / (1 - _USUAL_GAMES)
    menu = Counter(others) + Counter({own: weight * part for own, part in usual.items()})
    found, plain = drawn(menu, bench.sides, seed), drawn(usual, bench.sides, seed)
    count = round(len(found) * _USUAL_GAMES / (1 - _USUAL_GAMES))
    return found + list(islice(cycle(plain), count))


def _trained(
    bench: Bench,
    round_: int,
    starts: Sequence[PlayerRef | None],
    usuals: Sequence[Menu],
    others: Menu,
    games: int,
) -> list[Trained]:
    labels = ["learned", *(f"learned{number}" for number in range(2, len(starts) + 1))]
    tasks = []
    for label, start, usual in zip(labels, starts, usuals, strict=True):
        scenarios = _scenarios(bench, usual, others, bench.seed_for(label, round_))
        tasks.append(bench.task(f"round {round_}", label, start, scenarios, games))
    return bench.context.train(tasks)


def _are_rising(
    bench: Bench, now: Sequence[Trained], before: Sequence[Trained], games: float
) -> bool:
    """Whether the learners beat themselves as they were a round ago."""
    parts = []
    for number, (learner, earlier) in enumerate(zip(now, before, strict=True)):
        both = learner, replace(earlier, label="before")
        table = {"players": bench.setup.players, "rules": bench.setup.given, "games": 1}
        own = {
            "strategies": [who.label for who in both],
            "seed": bench.seed_for("progress", number),
        }
        parts.append(Part(Duel, table | own, both))
    duels = bench.context.results_of_all(parts, max(int(games / bench.sides), 1))
    gain = summed(
        [duel["gain"] for duel in duels], [1 / duel["unit"] / len(duels) for duel in duels]
    )
    return gain["mean"] > _STILL_RISING


def _tried_out(
    bench: Bench, learners: Sequence[Trained], openers: Sequence[Plan], games: int
) -> list[Trained]:
    """Nearly all games are of these plans. Beside free play they would be learned too slowly."""
    bench.context.status = f"Trying out cards that open new choices, in {games:,} games each."
    tried = mixed((1, [plan.restriction for plan in openers]))
    others = mixed((3, list(tried)), *_everything(bench.subjects, 1))
    return _trained(bench, _MOST_ROUNDS, learners, [tried] * len(learners), others, games)


def restricted_learners(
    bench: Bench, starts: Sequence[PlayerRef | None], sizes: Sizes
) -> tuple[list[Trained], Leads]:
    """A learner for each start, which is None for one that begins from nothing."""
    context, numbers = bench.context, range(len(starts))
    spent = max(round(_FIRST_ROUND * sizes.train), 1)
    context.status = f"Learning to play with and without each card, in {spent:,} games each."
    everything, usuals = mixed(*_everything(bench.subjects, 1)), [_usual([], [])] * len(starts)
    learners = earlier = _trained(bench, 0, starts, usuals, everything, spent)
    fewest = min(_FEWEST_SURVEYED, sizes.train / 200)
    surveyed = min(max(_SURVEY * sizes.train / len(bench.subjects.judged), fewest), _MOST_SURVEYED)
    recalled: list[list[Restriction]] = [[] for _ in numbers]
    leads, was_taught = None, False
    for round_ in range(1, _MOST_ROUNDS):
        context.status = "Surveying the cards."
        leads = survey(bench, f"survey {round_}", learners, surveyed, leads)
        games = max(round(_LATER_ROUND * sizes.train), 1)
        if round_ == 1 and leads.openers:
            learners = _tried_out(bench, learners, leads.openers, games)
            context.status = "Surveying the cards."
            leads, spent = survey(bench, "openers", learners, surveyed, leads), spent + games
        taught = [
            lessons(leads.look, leads.bars, leads.pursuits, leads.openers, number)[:1]
            for number in numbers
        ]
        if round_ >= _FEWEST_ROUNDS:
            room = min(sizes.most_train(leads.look.length) - spent, spent // 2)
            if room > games and _are_rising(
                bench, learners, earlier, _PROGRESS_GAMES * sizes.train
            ):
                games = room
            elif round_ >= _MOST_ROUNDS_FOR_LESSONS or not (was_taught or any(taught)):
                break
        context.status = f"Practising what the survey found, in {games:,} games each."
        hinted = hints(leads.look, leads.bars, leads.pursuits) if round_ == 1 else []
        usuals = [_usual(taught[number], recalled[number]) for number in numbers]
        earlier, learners = (
            learners,
            _trained(bench, round_, learners, usuals, _focus(leads, hinted), games),
        )
        recalled = [taught[number] or recalled[number] for number in numbers]
        spent, was_taught = spent + games, any(taught)
    assert leads
    return learners, leads
