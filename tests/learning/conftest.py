"""A player that has learned Pig. The files that use it go to one worker, so it learns once."""

import shutil

import pytest

import simulate


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    return simulate.learn("pig", games=6000, seed=1, out=tmp_path_factory.mktemp("pig") / "smart")


@pytest.fixture
def smart(trained, here):
    shutil.copytree(trained.folder, here / "smart")
    return "smart"
