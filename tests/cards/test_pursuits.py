"""Which cards get a round of practice of their own, and which are tried in pairs."""

from types import SimpleNamespace

import numpy as np

from simulate.engine.restrictions import FREE
from simulate.experiments.cards.pairs import is_wanted
from simulate.experiments.cards.plans import pursuing
from simulate.experiments.cards.pursuits import openers
from simulate.experiments.cards.subjects import Subject


def test_a_neglected_card_is_an_opener_if_it_brings_new_uses_of_other_cards():
    shears, mill, smith, weed = (Subject(name, ()) for name in ("shears", "mill", "smith", "weed"))
    plans = [pursuing(smith, 1), pursuing(mill, 1), pursuing(shears, 1), pursuing(shears, 3)]
    strengths = {plan.restriction: -place for place, plan in enumerate(plans)}
    uses = {(plan.restriction, "trash: weed"): 3.0 for plan in plans if mill not in plan.pursued}
    uses |= {(mill.made_to_take(1), "play: mill"): 4.0, (FREE, smith.taking): 1.0}
    look = SimpleNamespace(
        subjects=SimpleNamespace(
            other_uses={"trash: weed": (weed, "trash"), "play: mill": (mill, "play")}
        ),
        used=lambda terms, name: uses.get((terms, name), 0.0),
        used_by_each=lambda terms, name: np.array([uses.get((terms, name), 0.0)]),
        count=lambda name, what: 1.0,
        strength=strengths.get,
    )
    assert openers(look, plans) == [pursuing(shears, 1)]


def test_a_card_that_is_mostly_got_rid_of_is_in_no_pair():
    weed, park, mill = (Subject(name, ()) for name in ("weed", "park", "mill"))
    uses = {weed.using: 4.2, "trash: weed": 4.0, park.using: 3.0, "trash: park": 0.1}
    other_uses = {"trash: weed": (weed, "trash"), "trash: park": (park, "trash")}
    look = SimpleNamespace(
        subjects=SimpleNamespace(other_uses=other_uses), used=lambda _, name: uses.get(name, 0.0)
    )
    assert [is_wanted(look, card) for card in (weed, park, mill)] == [False, True, False]
