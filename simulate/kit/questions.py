"""Questions for `whatif`: the worth of each action, which any game can ask, and an author's own."""

from collections.abc import Callable
from typing import Any

from simulate.core.addresses import alias, inside
from simulate.core.cases import MAX_ALTERNATIVES, Cases, Question, add_case, forcing
from simulate.core.errors import InputError
from simulate.core.failures import failing
from simulate.core.game import Layout
from simulate.core.marks import inline, rule
from simulate.core.records import Record
from simulate.core.rng import subkey
from simulate.kit.hooks import with_arguments
from simulate.kit.measures import summary_of
from simulate.kit.names import Names, names_of
from simulate.kit.spaces import ActionSpace

MOST_ACTIONS_TRIED = 12  # at one decision
MAX_CASES = 5000
Apply = Callable[[Any, int], None]

_cases_at = inside(Cases)
_no_such_case = failing(ValueError, "{0} is not among the values that this question is asked by")
_too_many = failing(ValueError, "a question makes at most {0} comparisons at one decision")


def each_action(space: ActionSpace, play: Apply) -> Question:
    count_legal, nth_legal = space.count_legal, space.nth_legal

    def cases(state: Any, found: Cases) -> None:
        legal = count_legal(state)
        # Of very many, try some in a row from a random place, so that each has its chance.
        first = subkey(found.key, 0) % legal if legal > MOST_ACTIONS_TRIED else 0
        if legal < 2:
            return
        for index in range(min(legal, MOST_ACTIONS_TRIED)):
            action = nth_legal(state, (first + index) % legal)
            add_case(found, action, action, found.chosen)

    return Question(
        help="What is each action worth where it is legal?",
        contrast="playing the action, against what the strategy chooses there",
        cells=space.size,
        cases=cases,
        force=forcing(play),
        label=lambda layout, cell: {"action": space.name(layout, cell)},
        default_games=2000,
    )


def own_question(function: Any, by: dict[str, Any], view: type[Any], play: Apply) -> Question:
    """`by` has the name and the values of what the answers are listed by, if anything."""
    ask, as_view = (
        with_arguments(function, "question", ("view", "compare")),
        alias(view, "a view", False),
    )
    name, values = next(iter(by.items()), ("case", Names("all")))
    is_range = isinstance(values, range) and values.step == 1 and not values[MAX_CASES:]
    if not (is_range or isinstance(values, Names)) or not values:
        raise InputError(f"{name} needs Names, Cards, or a range of at most {MAX_CASES:,} values.")
    low, size = values.start if is_range else 0, len(values)
    labels = list(values) if is_range else names_of(values)

    class Compare(Record):
        @inline
        def __call__(self, action: int, other: int, value: int = low) -> None:
            """Play on after each of two legal actions, and file the difference under `value`."""
            if not 0 <= value - low < size:
                _no_such_case(value)
            if _cases_at(self, 0).size == MAX_ALTERNATIVES:
                _too_many(MAX_ALTERNATIVES)
            add_case(_cases_at(self, 0), value - low, action, other)

    compare_at = inside(Compare)

    @rule
    def cases(state: Any, found: Cases) -> None:
        ask(as_view(state), compare_at(found, 0))

    def label(layout: Layout, cell: int) -> dict[str, Any]:
        return {name: labels[cell]}

    return Question(
        help=summary_of(function) or function.__name__,
        contrast="the question's first action, against its second",
        cells=size,
        cases=cases,
        force=forcing(play),
        label=label,
        ordered_by=name if is_range else None,
        default_games=20_000,
        notes_actions=True,
    )
