"""What a game may bring in place of the kit's own. Pom Pom and Pompeji use all of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from simulate.core.cases import Question
from simulate.core.game import Layout, Metrics, Notation, ReadFile, Setup
from simulate.core.policy import NO_ACTION
from simulate.core.rng import Rng
from simulate.core.settings import Setting
from simulate.kit.measures import NO_TALLIES
from simulate.kit.moves import Moves
from simulate.kit.spaces import ActionSpace

if TYPE_CHECKING:
    from simulate.kit.positions.forms import Form


@dataclass(frozen=True)
class Configured:
    """What a game makes of the options that it reads itself."""

    options: dict[str, Any] = field(default_factory=dict)  # every one, with its value
    values: dict[str, Any] = field(default_factory=dict)  # for fields of the start
    score_bounds: tuple[int, int] | None = None
    layout: Layout = field(default_factory=dict)


@dataclass(frozen=True)
class Overrides:
    space: ActionSpace | None = None
    options: Mapping[str, Setting] = field(default_factory=dict)  # those that are not fields
    # (players, the options given, files)
    configure: Callable[[int, dict[str, Any], ReadFile], Configured] = lambda *_: Configured()
    deal_unseen: Callable[[Any, Rng, float], None] | None = None  # (state, rng, inference)
    # Gives a function like that one, which changes a sampled world a little, towards what the
    # rivals' moves suggest. A learned player's search goes from guess to guess with it.
    guess_improver: Callable[[], Callable[[Any, Rng, float], None]] | None = None
    notation: Notation | None = None
    form: "Callable[[Setup], Form] | None" = None  # for positions that are typed by hand
    metrics: Metrics = NO_TALLIES
    questions: Callable[[Moves], Mapping[str, Question]] = lambda moves: {}
    trials: tuple[dict[str, Any], ...] = ()  # options under which `check` tries a strategy
    aliases: tuple[str, ...] = ()
    board_file: Callable[[], bytes] | None = None
    bluffing: bool = True  # False if its secrets give a learner no reason to mix its play
    # An action that mostly leads to nothing but more decisions. A learner pays a little for it.
    idle_action: int = NO_ACTION
    max_turns: int | None = None
    # Its rules always end, stay in range and roll no dice, and its `apply` brings the view up to
    # date where the next phase is known, which is much quicker. Only a variant is then checked.
    trusted: bool = False
