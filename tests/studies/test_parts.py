"""A saved study finds its results by its parts' keys, so those must never change."""

import pytest

from simulate.experiments.learn.plan import TrainingPlan
from simulate.experiments.playtest.choices import Choices
from simulate.experiments.playtest.skill import Skill
from simulate.experiments.playtest.suspense import Suspense
from simulate.experiments.studies.parts import Part
from simulate.experiments.studies.self_play import SelfPlay
from simulate.experiments.sweep import Sweep
from simulate.experiments.whatif import Whatif

RELEASED_KEYS = {
    TrainingPlan: "53c2a0fb8c3c",
    Suspense: "2a899e1ba84f",
    Skill: "56236ba4cfb4",
    Choices: "8b0569f08823",
    SelfPlay: "6f078f1d83ac",
    Sweep: "d40e14e785e9",
    Whatif: "9f51bc09022a",
}


@pytest.mark.parametrize("kind", RELEASED_KEYS)
def test_a_part_has_the_key_that_it_was_released_with(kind):
    assert Part(kind, {"seed": 1, "games": 100}).key == RELEASED_KEYS[kind]
