"""Folders from the release that challenged no verdict, and had one learner in each."""

import shutil
from pathlib import Path

import pytest

import simulate
from tests.reports.results import findings_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("here", "unrecorded"),
    pytest.mark.xdist_group("studies"),
]
SAVED = Path(__file__).parents[1] / "fixtures" / "unchallenged"


@pytest.mark.parametrize(
    ("name", "words"),
    [("balance", "from 100 to 20"), ("sweep", "may come from the training")],
)
def test_a_study_is_reported_as_it_was_and_challenged_when_it_goes_on(name, words):
    old = simulate.load(shutil.copytree(SAVED / name, name))
    assert words in " ".join(findings_of(old.summary))
    resumed = simulate.resume(name, games=1000)
    assert (resumed["certainty"]["level"], resumed["certainty"]["learners"]) == ("unsettled", 1)
    assert resumed["repeat"] == old["repeat"].replace("--games 640", "--games 1000")
    assert findings_of(resumed.summary)[0].startswith("Unsettled: ")


def test_a_learner_goes_on():
    old = simulate.load(shutil.copytree(SAVED / "learn", "learn"))
    assert old["partial"] and "hold_at" in " ".join(findings_of(old.summary))
    resumed = simulate.resume("learn")
    assert (resumed["games"], resumed["partial"]) == (300, False)
    assert resumed["curve"][0] == old["curve"][0]
