"""A game's vocabulary, from what it declares. Its author writes nothing for it."""

import re
from copy import copy
from itertools import islice

from simulate.core.game import GameSpec, Setup
from simulate.core.wording import ORDINALS
from simulate.experiments.guide.vocabulary import moves, outcomes
from simulate.experiments.guide.vocabulary.positions import Fields
from simulate.experiments.guide.vocabulary.spelling import Speller, quantity, spoken
from simulate.kit.glossary import glossary_of, meanings_in
from simulate.kit.terms import Value, Vocabulary

MOST_NUMBERS = 4  # that a quantity leaves open
_MOST_OF_POSITION, _MOST_OF_MOVE = 500, 80


def own_vocabulary(game: GameSpec) -> Vocabulary:
    """A copy of the one that a packed game brings. It is empty for any other."""
    own = game.learning.terms
    parts = {name: copy(part) for name, part in vars(own()).items()} if own else {}
    return Vocabulary(**parts)


def _meanings(setup: Setup) -> dict[str, str]:
    """Of its features and fields. A field with a label and no more is explained by that."""
    glossary = glossary_of(setup)
    written = meanings_in(setup.game).items()
    found = {name: text for (is_action, name), text in written if not is_action}
    return found | {
        name: text or glossary["labels"][name] for name, text in glossary["fields"].items()
    }


def vocabulary_of(setup: Setup) -> Vocabulary:
    """A packed game brings its own, to which a variant's further fields are added."""
    game, vocabulary = setup.game, own_vocabulary(setup.game)
    fields = Fields(setup, Speller(game, vocabulary))
    # Each field gets its turn before any gets a second, so that a cap leaves out none altogether.
    ranked = [pair for spot in fields.spots() for pair in enumerate(fields.of(spot))]
    of_fields = [found for _, found in sorted(ranked, key=lambda pair: pair[0])]
    for found in of_fields[:_MOST_OF_POSITION]:
        if len(found.numbers) <= MOST_NUMBERS:
            vocabulary.add(found)
    for name, meaning in _meanings(setup).items():
        quoted = f'"{spoken(name)}"'
        vocabulary.glossary[re.escape(quoted)] = f"{quoted}: {meaning.rstrip('.')}."
    if game.learning.terms:
        return vocabulary
    seats = {seat: Value(ORDINALS[seat], str(seat)) for seat in range(setup.players)}
    vocabulary.add(quantity("view.turn", "the number of the turn"))
    vocabulary.add(quantity("view.seat", "your seat", sort="choice", values=seats))
    for found in outcomes.of_position(fields):
        vocabulary.add(found)
    for stretch in game.actions.stretches:
        kind, arguments = moves.kind_of(stretch, fields)
        vocabulary.kinds[kind.name] = kind
        of_arguments = islice(moves.quantities_of(arguments, fields), _MOST_OF_MOVE)
        for found in (*of_arguments, *outcomes.of_moves(fields)):
            if len(found.numbers) <= MOST_NUMBERS:
                vocabulary.add(found, [kind.name])
    return vocabulary
