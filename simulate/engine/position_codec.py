"""Reading and writing positions at one table, and games that start from one.

A position is a view: what the seat that decides can see. It is held as a state in which all the
rest is blank, and a *world* is that state with the unseen dealt at random.
"""

import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from random import Random
from typing import Any

from simulate.core.errors import InputError, as_sentence
from simulate.core.game import GameSpec, Setup
from simulate.core.header import bare_copy
from simulate.core.marks import inline
from simulate.core.rng import Rng
from simulate.engine.recording import random_action
from simulate.engine.wording import raised
from simulate.kit.hooks import derive_nothing
from simulate.kit.measures import NO_TALLIES
from simulate.kit.positions.declared import DeclaredForm
from simulate.kit.positions.forms import Draft, Form, PositionError, refuse
from simulate.kit.positions.known import KEYS, KnownCards
from simulate.kit.positions.values import spelling
from simulate.kit.views import publisher

INFERENCE = 1.0  # as search has it: rivals have kept what a sensible player keeps
_TRIAL_GAMES, _TRIAL_STEPS = 2, 300


def require_sampled(game: GameSpec) -> None:
    if game.knowledge.unsampled:
        raise InputError(
            f"A position of {game.title} cannot be played on, as there is no way to guess "
            f"{', '.join(game.knowledge.unsampled)}. Set that under @game.sample."
        )


@cache
def _from_view(game: GameSpec) -> GameSpec:
    """The same game, whose deal fills in what a view leaves open.

    Its own statistics and the race for the lead follow a game from its start, so it has neither.
    """
    deal_unseen = game.knowledge.deal_unseen

    @inline
    def deal(state: Any, rng: Rng) -> None:
        deal_unseen(state, rng, INFERENCE)

    rules = replace(game.rules, deal=deal, standing=None)
    return replace(game, rules=rules, measures=replace(game.measures, statistics=NO_TALLIES))


def starting_at(setup: Setup, position: Any, file: str = "") -> Setup:
    require_sampled(setup.game)
    return replace(setup, game=_from_view(setup.game), start=position, position=file, usual=setup)


def _require_possible(draft: Draft) -> None:
    """A package of games may say what cannot occur in them, so that their files stay short."""
    *_, root = draft.setup.game.lineage()
    package = sys.modules.get(root.source.module.get("__package__") or "")
    if require := getattr(package, "require_possible", None):
        require(root, draft)


class PositionCodec:
    """Reads and writes typed positions, for a set-up that does not itself start from one."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.game = setup, setup.game
        records, own = self.game.records, self.game.look.form
        self.forms: list[Form] = [own(setup)] if own else []
        declared = DeclaredForm(setup, is_whole=not own)
        self.forms.append(declared)
        self.entries = {entry.name: entry for form in self.forms for entry in form.entries}
        self._derive, self._publish = self.game.rules.derive, publisher(records)
        self._known = (
            KnownCards(records, setup.start, lambda: declared.openings) if records.decks else None
        )

    @cached_property
    def _is_strict(self) -> bool:
        """A variant that sets up or moves in its own way may reach what its base cannot."""
        written = (game.source.own_roles for game in self.game.lineage() if game.base)
        return not any({"setup", "apply", "reveal"} & roles for roles in written)

    def seen(self, state: Any) -> Any:
        """A state with the same view, in which all the rest is blank."""
        view = bytes(state)[: self.game.view.dtype.itemsize]
        return self.game.state._with_memories(view, b"", writable=True)

    def draft(self, state: Any, watcher: int | None = None) -> Draft:
        """A draft of what `watcher` sees of a state. By default that is the seat that decides."""
        copy = bare_copy(state)
        if watcher is not None:
            self._publish(copy, watcher)
        view = self.game.view._with_memories(
            bytes(copy)[: self.game.view.dtype.itemsize], b"", True
        )
        return Draft(self.setup, self.entries, view, watcher=watcher)

    def world(self, draft: Draft, rng: Rng, inference: float = INFERENCE) -> Any:
        """A whole state that agrees with what the draft's seat sees."""
        state, mover = self.seen(draft.view), draft.view.seat
        state.seat = draft.owner
        self.game.knowledge.deal_unseen(state, rng, inference)
        state.seat = mover
        self.game.rules.ask(state)
        return state

    def read_draft(
        self, typed: Mapping[str, Any], watcher: int | None = None, trusted: bool = False
    ) -> Draft:
        draft = self.draft(self.setup.start)
        draft.watcher, draft.is_strict = watcher, self._is_strict and not trusted
        keys = {key: spelling(key) for key in typed if self._known and key not in self.entries}
        known = {name: typed[key] for key in keys for name in KEYS if spelling(name) == keys[key]}
        stated = set(map(spelling, known))
        draft.take({key: value for key, value in typed.items() if keys.get(key) not in stated})
        for form in self.forms:
            form.inspect(draft)
        draft.fill_in()
        for form in self.forms:
            form.complete(draft)
        self._follow_authors_rules(draft)
        if draft.is_strict:
            _require_possible(draft)
        if self._known:
            self._known.read({"known": []} | known if trusted else known, draft.view, draft.owner)
        return draft

    def read(self, typed: Mapping[str, Any], trusted: bool = False) -> Any:
        """`trusted` says that `write` gave these values, so that they need no trial."""
        draft = self.read_draft(typed, trusted=trusted)
        try:
            world = self.world(draft, Rng(0))
            if not self.game.actions.count_legal(world):
                refuse("seat", f"seat {world.seat} has no legal action in this position.")
            if not (trusted or self.game.knowledge.unsampled):
                for trial in range(_TRIAL_GAMES):
                    self._try_out(self.world(draft, Rng(trial)), Random(trial))
        except PositionError:
            raise
        except Exception as error:
            raise InputError(
                f"Played on from here, the rules {raised(error)}. Either this position cannot "
                "occur, or the rules have a fault."
            ) from None
        return self.seen(world)

    def _try_out(self, world: Any, chance: Random) -> None:
        """As plain Python, which checks every index."""
        game = self.game
        for _ in range(_TRIAL_STEPS):
            if world.over:
                return
            game.rules.apply(world, random_action(game, world, chance))

    def _follow_authors_rules(self, draft: Draft) -> None:
        typed = {name: draft[name] for name in draft.typed}
        try:
            self._derive(draft.view)
        except ValueError as error:
            if draft.is_strict:
                raise InputError(as_sentence(str(error))) from None
        except Exception as error:
            raise InputError(f"The function under @game.derive {raised(error)}.") from None
        for name, plain in typed.items():
            derived, draft[name] = draft[name], plain
            if draft.is_strict:
                draft.require(name, derived, "the rest of the position")

    def write(self, state: Any) -> dict[str, Any]:
        """What the seat that decides can see, as it would be typed."""
        draft = self.draft(state)
        entries = (e for e in self.entries.values() if draft.is_worth_writing(e))
        names = sorted((e.name for e in entries), key=lambda name: name != "seat")
        seen = {name: draft.shown(name) for name in names if not self._is_derived(name, state)}
        known = self._known.write(draft.view, draft.owner) if self._known else {}
        return seen | {"_" * (key in self.entries) + key: value for key, value in known.items()}

    def _is_derived(self, name: str, state: Any) -> bool:
        """Whether the author's function restores an entry that has been set back to its start."""
        if self._derive is derive_nothing or name == "seat" or not self._is_strict:
            return False
        draft, start = self.draft(state), self.draft(self.setup.start)[name]
        actual, draft[name] = draft[name], start
        with suppress(Exception):
            self._derive(draft.view)
            return bool(actual != start and draft[name] == actual)
        return False
