from importlib import import_module

import pytest

from simulate.games.classics import kuhn_poker
from tests.solved import FOR_CHIPS, VALUES, hexapawn, nim, piglet, thirteen
from tests.solved.solvers import Rules, backward_induction, sequence_form, value_iteration

METHODS = {
    **dict.fromkeys(("nim", "chomp", "noughts", "hexapawn"), backward_induction),
    **dict.fromkeys(("thirteen", "darts"), backward_induction),
    **dict.fromkeys(("piglet", "duel"), value_iteration),
    **dict.fromkeys(("liars_dice", "high_roll", "morra"), sequence_form),
}


@pytest.mark.parametrize("name", VALUES)
def test_the_table_has_the_exact_values(name):
    game, values = import_module(f"tests.solved.{name}").game, VALUES[name]
    assert METHODS[name](game) == pytest.approx(values[0], abs=1e-9)
    setup = Rules(game).setup
    assert len(values) == setup.players
    assert (setup.outcome.aim == "score") == (name in FOR_CHIPS)
    if setup.players == 2:
        assert sum(values) == pytest.approx(0 if name in FOR_CHIPS else 1)


@pytest.mark.parametrize(("a", "b", "c"), [(1, 1, 1), (1, 2, 3), (2, 3, 4), (1, 4, 5)])
def test_nim_is_lost_where_the_heaps_cancel(a, b, c):
    assert backward_induction(nim.game, a=a, b=b, c=c) == (a ^ b ^ c != 0)


def test_piglet_to_two_points():
    """Nobody holds with one point, and the four equations that remain give 4/7."""
    assert value_iteration(piglet.game, goal=2) == pytest.approx(4 / 7, abs=1e-9)


def test_kuhn_poker():
    assert sequence_form(kuhn_poker.game) == pytest.approx(-1 / 18, abs=1e-9)


@pytest.mark.parametrize(("name", "game"), [("hexapawn", hexapawn), ("thirteen", thirteen)])
def test_another_method_agrees(name, game):
    assert value_iteration(game.game) == pytest.approx(VALUES[name][0], abs=1e-9)


def test_the_linear_program_refuses_a_view_that_forgets():
    """Its answer would be that of another game, in which the seats remember."""
    with pytest.raises(AssertionError, match="forgets"):
        sequence_form(nim.game, a=2, b=2, c=2)
