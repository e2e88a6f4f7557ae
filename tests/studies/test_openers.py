"""Which neglected actions lead to choices that the player has never faced."""

from simulate.experiments.playtest.openers import new_choices

USUAL = {"buy mill": 9, "buy park": 0.4, "play shears": 0, "trash weed": 0.01, "fly": 0}


def test_choices_that_were_as_good_as_unknown_count_by_how_often_they_come():
    assert new_choices("buy shears", USUAL, USUAL | {"trash weed": 3, "fly": 2}) == 5
    assert new_choices("build", USUAL, USUAL | {"fly": 2}) == 2


def test_a_cards_own_use_a_known_choice_and_a_rare_one_do_not_count():
    after = USUAL | {"play shears": 3, "buy park": 4, "trash weed": 0.3}
    assert new_choices("buy shears", USUAL, after) == 0
