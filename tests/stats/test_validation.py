"""The studies in benchmarks/validation. They are seeded, so each gives one fixed rate."""

from functools import cache
from statistics import mean

import pytest

from benchmarks import validation
from benchmarks.validation import played, seats, synthetic
from benchmarks.validation.study import AT_MOST_ALPHA, NOMINAL, Study

pytestmark = pytest.mark.slow

PLAYED_REPETITIONS = 250
# One standard error of a coverage of 95%, at so few repetitions. False winners get no slack.
PLAYED_SLACK = 0.014


def name_of(study):
    return study.name


@cache
def played_rate(study):
    return study.measure(PLAYED_REPETITIONS)


@pytest.mark.parametrize("study", [*synthetic.STUDIES, *seats.STUDIES], ids=name_of)
def test_a_synthetic_study_meets_its_target_at_full_size(study):
    low, high = study.target
    assert low <= study.measure(study.repetitions) <= high


@pytest.mark.parametrize("study", played.STUDIES, ids=name_of)
def test_a_played_study_is_close_to_its_target(study, unrecorded):
    low, high = study.target
    slack = 0 if study.target == AT_MOST_ALPHA else PLAYED_SLACK
    assert low - slack <= played_rate(study) <= high + slack


def test_the_played_studies_together_meet_theirs(unrecorded):
    low, high = NOMINAL
    assert low <= mean(played_rate(s) for s in played.STUDIES if s.target == NOMINAL) <= high


@pytest.mark.parametrize(("rate", "status"), [(0.95, 0), (0.9, 1), (0.99, 1)])
def test_a_miss_fails_the_command(monkeypatch, capsys, rate, status):
    monkeypatch.setattr(validation, "STUDIES", [Study("constant", lambda rng: rate)])
    assert validation.main() == status
    assert ("MISS" in capsys.readouterr().out) == bool(status)
