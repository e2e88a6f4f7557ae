import pytest

from simulate.compiler.convention import Kernel
from simulate.live import batch, environment

COMPILED = "pig", "kuhn_poker", "hearts"


@pytest.fixture(autouse=True)
def few_kernels(monkeypatch):
    """Other games run the same loop as plain Python, which for a few games takes far less time."""
    compiled = environment._kernel_of

    def kernel_of(game):
        is_spared = game.rules.compiled and game.name not in COMPILED
        return Kernel(batch.batch_loop(game), address=0) if is_spared else compiled(game)

    monkeypatch.setattr(environment, "_kernel_of", kernel_of)
