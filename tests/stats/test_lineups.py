from collections import Counter
from itertools import combinations

import pytest

from simulate.stats.lineups import balanced_lineups


def test_few_entrants_get_all_combinations():
    assert balanced_lineups(6, 4).tolist() == [list(c) for c in combinations(range(6), 4)]


@pytest.mark.parametrize(
    ("entrants", "seats", "limit"),
    [(20, 4, 500), (12, 6, 500), (64, 2, 500), (64, 3, 500), (64, 6, 500), (8, 4, 1), (9, 3, 83)],
)
def test_a_sample_is_balanced(entrants, seats, limit):
    lineups = [tuple(row) for row in balanced_lineups(entrants, seats, limit).tolist()]
    assert len(set(lineups)) == len(lineups)
    assert {len(set(lineup)) for lineup in lineups} == {seats}
    appearances = Counter(entrant for lineup in lineups for entrant in lineup)
    assert appearances == dict.fromkeys(range(entrants), len(lineups) * seats // entrants)
    meetings = Counter(pair for lineup in lineups for pair in combinations(lineup, 2))
    assert set(meetings) == set(combinations(range(entrants), 2))
    assert max(meetings.values()) - min(meetings.values()) <= 2


def test_a_sample_keeps_to_the_limit_and_is_repeatable():
    lineups = balanced_lineups(40, 5)
    assert lineups.shape == (480, 5)
    assert (lineups == balanced_lineups(40, 5)).all()


@pytest.mark.parametrize(("entrants", "seats"), [(1, 4), (2, 4), (2, 5), (3, 4), (4, 4), (4, 6)])
def test_few_entrants_all_sit_and_repeat_equally(entrants, seats):
    lineups = balanced_lineups(entrants, seats)
    assert lineups.shape[1] == seats
    assert all(set(lineup) == set(range(entrants)) for lineup in lineups.tolist())
    assert len(set(Counter(lineups.flat).values())) == 1


def test_no_entrant_is_refused():
    with pytest.raises(ValueError, match="at least one entrant"):
        balanced_lineups(0, 4)
