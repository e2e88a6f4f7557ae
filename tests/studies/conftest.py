import pytest

from tests.studies import stalls

STALLS = stalls.__file__


@pytest.fixture(autouse=True)
def brief_playtest_check(monkeypatch):
    monkeypatch.setattr("simulate.experiments.playtest._CHECK_SHARE", 0.01)
    monkeypatch.setattr("simulate.experiments.check.game._SEARCHING", 0.05)
