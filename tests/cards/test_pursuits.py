"""Which neglected cards get a round of practice of their own."""

from types import SimpleNamespace

import numpy as np

from simulate.engine.restrictions import FREE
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
