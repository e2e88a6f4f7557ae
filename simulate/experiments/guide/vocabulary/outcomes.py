"""The quantities that come of a game's functions: what a move does at once, and its features."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from simulate.core.card_numbers import unwrapped
from simulate.experiments.guide.vocabulary.positions import Fields, Spot, is_amount
from simulate.experiments.guide.vocabulary.spelling import TWIN, blank, quantity, spoken
from simulate.experiments.guide.wording import COUNT, things_counted
from simulate.kit.features import Offer
from simulate.kit.fields import CardZone
from simulate.kit.glossary import meanings_in
from simulate.kit.terms import Quantity

_LARGEST_STATE = 8192  # in bytes, for each move to be tried on a copy
_MOST_ACTIONS = 200  # for each reply to be tried too
_MOST_AFTER, _MOST_FEATURES = 16, 48
_FEATURE_WORK = 150
_SHORT_PHRASE = re.compile(r"[^.,;:]{1,40}")


def _world_work(fields: Fields) -> int:
    """To imagine the game, and make a move in it."""
    game = fields.setup.game
    return 40 + int(game.state.dtype.itemsize) // 20 + 300 * bool(game.records.decks)


def of_position(fields: Fields) -> Iterator[Quantity]:
    setup, game = fields.setup, fields.setup.game
    if setup.outcome.scored and setup.players > 1 and not game.knowledge.unsampled:
        code = fields.call("score_lead", f"view{TWIN}")
        words = "your score's margin over the highest other"
        words = words if setup.outcome.lowest_wins else "your lead in score"
        yield quantity(code, words, work=_world_work(fields))
    for offer in game.learning.features:
        yield from _features(offer, fields, "feature_of", "view")


def of_moves(fields: Fields) -> Iterator[Quantity]:
    game = fields.setup.game
    if not game.knowledge.unsampled and game.state.dtype.itemsize <= _LARGEST_STATE:
        yield from _at_once(fields)
    for offer in game.learning.action_features:
        yield from _features(offer, fields, "feature_of_move", "view, action")


def _at_once(fields: Fields) -> Iterator[Quantity]:
    game, outcome, work = fields.setup.game, fields.setup.outcome, _world_work(fields)

    def ahead(helper: str, words: str, negated: str = "", times: int = 1) -> Quantity:
        code, sort = fields.call(helper, f"view, action{TWIN}"), "flag" if negated else "amount"
        return quantity(code, words, sort=sort, negated=negated, work=times * work)

    if outcome.aim != "score":
        yield ahead("wins_at_once", "that wins at once", "that does not win at once")
        yield ahead("loses_at_once", "that loses at once", "that does not lose at once")
    if outcome.scored:
        yield ahead("points_gained", "what that adds to your score")
    if any(field.visibility in ("private", "blind") for field in game.records.fields.values()):
        return
    if outcome.aim == "win" and game.actions.size <= _MOST_ACTIONS:
        words = "that lets a rival win at once", "that lets no rival win at once"
        yield ahead("lets_rival_win", *words, times=min(game.actions.size, 20))
    if fields.setup.players > 1:
        yield ahead("moves_again", "you then move again", "you then do not move again")
    yield ahead("replies_left", "the number of moves then possible")
    for found in islice(_fields_after(fields), _MOST_AFTER):
        yield replace(found, words=f"{found.words} after that", work=work)


def _fields_after(fields: Fields) -> Iterator[Quantity]:
    world = fields.call("after", f"view, action{TWIN}")
    for field in fields.spots():
        if field.is_size:
            continue
        for spot in fields.by_owner(replace(field, code=field.code.replace("view", world, 1))):
            yield from _in_brief(spot, fields)


def _in_brief(spot: Spot, fields: Fields) -> Iterator[Quantity]:
    if isinstance(spot.shape, CardZone):
        yield from fields.of_zone(spot, spot.shape.cards)
    elif is_amount(spot.shape):
        yield from fields.of(spot)


def _features(offer: Offer, fields: Fields, helper: str, arguments: str) -> Iterator[Quantity]:
    """Of the kinds that have fewest features first. One that is ever a fraction goes unused.

    One whose docstring is a short phrase such as "The number of stones next to it" has those words.
    """
    speller = fields.speller
    describe = speller.name_of(unwrapped(offer.function))
    if not describe:
        return
    found, meanings = [], meanings_in(fields.setup.game)
    for stretch in sorted(offer.stretches, key=lambda stretch: stretch.declared.size):
        declared, given = speller.declared(stretch), stretch.declared.arguments
        counted = things_counted(meanings.get((False, stretch.name), "").removesuffix("."))
        for number, chosen in enumerate(product(*given.values()), stretch.first):
            named = zip(given, stretch.arguments(number), strict=True)
            details = ", ".join(f"{spoken(name)} {word}" for name, (_, word) in named)
            words = f'"{spoken(stretch.name)}"' + (f" for {details}" if details else "")
            if not given and _SHORT_PHRASE.fullmatch(counted):
                words = COUNT + counted
            written = f"{declared}({', '.join(map(str, chosen))})" if given else str(declared)
            feature = blank(number, written if declared else str(number))
            code = fields.call(helper, arguments, describe, f"{feature}{TWIN}")
            found.append(quantity(code, words, work=_FEATURE_WORK))
    yield from found[:_MOST_FEATURES]
