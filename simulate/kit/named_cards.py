"""The cards that a game's actions name."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from simulate.core.game import NamedCard, Setup
from simulate.kit.actions import Stretch, Values
from simulate.kit.cards import numbers_of
from simulate.kit.names import SEATS, Names, identifier, names_of

_ByUse = dict[tuple[str, str], list[int]]


def _uses(stretches: Sequence[Stretch]) -> dict[Values, dict[str, _ByUse]]:
    """For the values of each argument, by name, the actions that have that value."""
    found: dict[Values, dict[str, _ByUse]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    for stretch in stretches:
        for action in stretch.numbers:
            named = zip(stretch.declared.arguments, stretch.arguments(action), strict=True)
            for argument, (values, word) in named:
                found[values][word][stretch.name, argument].append(action)
    return found


def _namesakes(stretches: Sequence[Stretch], card: str) -> _ByUse:
    """A kind of action may be called after a card, as `guard = action(target=SEATS)` is."""
    own = (stretch for stretch in stretches if identifier(stretch.name) == identifier(card))
    actions = [action for s in own for action in s.numbers]
    return {("play", ""): actions} if actions else {}


def _of_sets(setup: Setup, uses: Mapping[Values, dict[str, _ByUse]]) -> Iterator[NamedCard]:
    rules, stretches = setup.game.cards, setup.game.actions.stretches
    for cards in rules.sets:
        numbers = numbers_of(cards)
        for card, row in enumerate(rules.described(cards, setup.given)):
            name = row.pop("name")
            if actions := uses[cards][name] | _namesakes(stretches, name):
                blanks = {number: 0 for number in numbers if row.get(number) is None}
                options = {number: rules.key(cards, card, number) for number in numbers}
                yield NamedCard(name, row | blanks, actions, options)


def named_cards(setup: Setup) -> list[NamedCard]:
    """Where no action names a card, the words of other Names stand in for cards."""
    uses = _uses(setup.game.actions.stretches)
    words = [values for values in uses if isinstance(values, Names) and values is not SEATS]
    return [*_of_sets(setup, uses)] or [
        NamedCard(name, {}, uses[values][name]) for values in words for name in names_of(values)
    ]
