"""A training that an earlier release saved goes on with each weight in its place."""

from hashlib import sha256
from unittest.mock import Mock

import numpy as np
import pytest

from simulate.experiments.learn.trainer import Trainer
from simulate.experiments.learn.workers import Model
from simulate.learning.files import shape_of
from simulate.learning.inputs import inputs_of
from simulate.learning.network import Shape
from simulate.learning.whitening import Whitening
from simulate.loading.catalog import find_game, set_up
from simulate.loading.sources import Sources


@pytest.fixture(autouse=True)
def nothing_compiled(monkeypatch):
    monkeypatch.setattr("simulate.experiments.learn.trainer.WorkerGroup", Mock())


def restored(game, then):
    """Gives the saved weights by matrix, those restored, and all that is then saved."""
    model = Model.empty(then)
    model.weights[:] = np.arange(1, then.size + 1)
    whitening = Whitening.of_busiest_rows(then.matrices(model.weights)["traits"])
    saved = vars(model) | {f"whitening.traits.{k}": v for k, v in vars(whitening).items()}
    trainer = Trainer(set_up(game, 4, {}, Sources()), 1, None, False, 1)
    trainer.restore(saved)
    assert (trainer.widened(model.weights) == trainer.model.weights).all()
    before = then.matrices(model.weights)
    after = shape_of(inputs_of(game)).matrices(trainer.model.weights)
    rows = trainer.saved()["whitening.traits.rows"]
    assert (after["traits"][rows] == before["traits"][whitening.rows]).all()
    return before, after


def test_in_hearts_the_last_inputs_and_traits_are_new():
    game = find_game("hearts")
    inputs, now = inputs_of(game), shape_of(inputs_of(game))
    then = Shape(inputs.observed, now.traits - inputs.relations, now.actions)
    assert then.inputs < now.inputs and then.traits < now.traits
    before, after = restored(game, then)
    for name, rows in before.items():
        assert (after[name][: len(rows)] == rows).all() and not after[name][len(rows) :].any()


def test_in_pompeji_new_features_lie_among_the_old():
    game = find_game("pompeji")
    inputs = inputs_of(game)
    before, after = restored(game, Shape(1464, 3700, len(inputs.actions)))
    for name, rows in before.items():
        assert (after[name][after[name].any(axis=1)] == rows).all()
    kept = np.concatenate([after[name].any(axis=1) for name in ("first", "traits")])
    names = "\n".join(np.array([*inputs.position, *inputs.traits])[kept])
    assert (
        sha256(names.encode()).hexdigest()[:16] == "ba39c8c5eb53932d"
    )  # as in a player file of that release
