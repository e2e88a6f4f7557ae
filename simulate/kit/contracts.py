"""From all that an author has declared to the engine's contract."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from simulate.core.errors import InputError
from simulate.core.game import Game, Measure, Outcome, ReadFile, Setup
from simulate.core.origins import is_shipped
from simulate.core.settings import Setting
from simulate.kit import questions, scenes, views
from simulate.kit.features import Offer
from simulate.kit.fields import Field
from simulate.kit.hooks import ARGUMENTS, Hooks
from simulate.kit.layout import Records
from simulate.kit.moves import moves_of
from simulate.kit.outcomes import MAX_SCORE, Judging, verdicts_of
from simulate.kit.overrides import Overrides
from simulate.kit.proofreading import Declarations, proofread
from simulate.kit.spaces import ActionSpace
from simulate.kit.starts import START_POINTS, start_state

_VARIANT_PREFIX = "+"  # keeps a variant's fields apart from the parts of its base's own scenes


@dataclass(eq=False)
class Definition:
    name: str
    title: str
    players: tuple[int, ...]
    default_players: int
    records: Records
    space: ActionSpace
    hooks: Hooks
    outcome: str
    teams: int
    scores: tuple[int, int] | None
    max_steps: int
    compiled: bool
    version: int
    overrides: Overrides
    module: dict[str, Any]  # the globals of the file that declares it
    base: Game | None = None
    written: dict[str, Any] = field(default_factory=dict)  # its own functions, by role
    measures: list[Measure] = field(default_factory=list)
    questions: dict[str, tuple[Any, dict[str, Any]]] = field(default_factory=dict)
    features: list[Offer] = field(default_factory=list)  # of a position
    action_features: list[Offer] = field(default_factory=list)

    @property
    def has_rivals(self) -> bool:
        return self.outcome != "cooperative" and self.players[-1] > 1

    @property
    def is_on_points(self) -> bool:
        return not self.hooks.won and self.outcome in ("highest", "lowest") and self.players[-1] > 1

    @property
    def field_options(self) -> dict[str, Setting]:
        return {name: f.setting for name, f in self.records.fields.items() if f.setting}

    @property
    def scenes(self) -> scenes.Scenes:
        """Of the fields that the game's own notation, if it has one, does not know."""
        if not self.overrides.notation:
            return scenes.Scenes(self.records.fields)
        return scenes.Scenes(self.added_fields, _VARIANT_PREFIX)

    @property
    def added_fields(self) -> dict[str, Field]:
        """Those that variants have added to the game at their root."""
        root = self.base and [*self.base.lineage()][-1].declaration._definition.records.fields
        return {n: f for n, f in self.records.fields.items() if root and n not in root}


def _require_rules(game: Definition) -> None:
    hooks = game.hooks
    needed = {
        "@game.legal": hooks.legal,
        "@game.apply": hooks.apply or hooks.reveal,
        "@game.score, or @game.won": hooks.score or hooks.won,
    }
    if missing := [name for name, hook in needed.items() if not hook]:
        raise InputError(f"{game.title} still needs a function under {' and '.join(missing)}.")
    if hooks.won and game.outcome == "chips":
        raise InputError("In a game for chips nobody has won: write @game.score, not @game.won.")
    won = game.written.get("won")
    if won and game.has_rivals and won.__code__.co_argcount == 1:
        raise InputError(
            f"{won.__name__} must take (state, seat), or every game is a draw. If the players win "
            'or lose together, declare the game with outcome="cooperative".'
        )
    if twice := game.field_options.keys() & game.overrides.options.keys():
        raise InputError(f"The base game has the option {min(twice)} already.")


def _proofread(game: Definition) -> None:
    offers = (*game.features, *game.action_features)
    functions = [
        *((function, ARGUMENTS[role]) for role, function in game.written.items()),
        *((measure.written, ("state", "seat")) for measure in game.measures),
        *((function, ("view", "compare")) for function, _ in game.questions.values()),
        *((offer.function, ("view", "see")) for offer in offers),
    ]
    own = [(function, arguments) for function, arguments in functions if not is_shipped(function)]
    judge = (
        game.written.get("won" if game.hooks.won else "score") if own and game.has_rivals else None
    )
    proofread(Declarations(game.records, game.space.stretches), own, game.compiled, judge)


def _unsampled(game: Definition) -> tuple[str, ...]:
    inherited = game.base.unsampled if game.base else ()
    if "sample" in game.written:
        return ()
    is_own_sampler = game.overrides.deal_unseen and not game.base
    return (*inherited, *([] if is_own_sampler else views.unsampled(game.records)))


def _trials(game: Definition) -> Iterator[dict[str, Any]]:
    """The default options, and then each at its ends."""
    yield from game.overrides.trials or ({},)
    for name, option in game.field_options.items():
        ends = option.choices or (
            (False, True) if option.low is None else (option.low, option.high)
        )
        yield from ({name: value} for value in ends if value != option.default)


def _outcome(game: Definition, players: int) -> Outcome:
    has_rivals = game.outcome != "cooperative" and players > 1
    known = Outcome(
        lowest_wins=game.outcome == "lowest",
        teams=game.teams,
        scored=bool(game.hooks.score),
        competitive=has_rivals,
    )
    if game.hooks.won:
        return known if has_rivals else replace(known, aim="together")
    return known if has_rivals and game.outcome != "chips" else replace(known, aim="score")


def _set_up(
    game: Definition, declaration: Any, players: int, given: dict[str, Any], read: ReadFile
) -> Setup:
    # A number of the board, such as board.rows, belongs to the option `board`.
    theirs = {
        n: value for n, value in given.items() if n.partition(".")[0] in game.overrides.options
    }
    configured = game.overrides.configure(players, theirs, read)
    options = {name: option.default for name, option in game.field_options.items()} | given
    options = configured.options | options
    start = start_state(game.records, players, options, **configured.values)
    if game.hooks.reveal and not game.hooks.apply:
        start.together = True
    own_bounds = None if game.base else configured.score_bounds
    low, high = (
        game.scores or own_bounds or ((-MAX_SCORE, MAX_SCORE) if game.hooks.score else (0, 1))
    )
    lead = max(abs(start._half_points[seat]) + 1 for seat in range(players)) // 2
    layout = configured.layout | game.scenes.layout()
    bounds, outcome = (low - lead, high + lead), _outcome(game, players)
    return Setup(declaration.GAME, players, options, start, bounds, layout, outcome)


def contract_for(game: Definition, declaration: Any) -> Game:
    _require_rules(game)
    _proofread(game)
    records, space, own = game.records, game.space, game.overrides
    moves = moves_of(records, space, game.hooks, game.max_steps, own.deal_unseen)
    verdicts = verdicts_of(Judging(game.hooks, game.outcome, game.teams, game.scores))
    asked = {**own.questions(moves), "actions": questions.each_action(space, moves.play)}
    for name, (function, by) in game.questions.items():
        asked[name] = questions.own_question(function, by, records.view, moves.play)
    options = {**own.options, **game.field_options}
    if game.is_on_points:
        options[START_POINTS.name] = START_POINTS
    notation = own.notation or scenes.notation_of(records.fields, space)
    return Game(
        name=game.name,
        title=game.title,
        version=game.version,
        players=game.players,
        default_players=game.default_players,
        options=options,
        set_up=partial(_set_up, game, declaration),
        view=records.view,
        state=records.state,
        deal=moves.deal,
        deal_unseen=moves.deal_unseen,
        action_count=space.size,
        actions=space.every or range(space.size),
        count_legal=space.count_legal,
        nth_legal=space.nth_legal,
        is_legal=space.is_legal,
        apply=moves.apply,
        score=verdicts.score,
        winners=verdicts.winners,
        share=verdicts.share,
        payoff=verdicts.payoff,
        standing=verdicts.standing if game.hooks.standing else None,
        winning_sides=verdicts.winning_sides,
        teams=game.teams,
        max_turns=own.max_turns if own.max_turns and not game.base else game.max_steps + 1,
        max_steps=game.max_steps,
        metrics=own.metrics,
        measures=tuple(game.measures),
        notation=scenes.with_fields(notation, game.scenes)
        if own.notation and game.base
        else notation,
        questions=asked,
        check_options=tuple(_trials(game)),
        aliases=() if game.base else own.aliases,
        board_file=own.board_file,
        compiled=game.compiled,
        unsampled=_unsampled(game),
        family=(game.base.family if game.base else game.name) if own.notation else None,
        base=game.base,
        author_functions={**(game.base.author_functions if game.base else {}), **game.written},
        module=game.module,
        declaration=declaration,
    )
