"""The players that `learn` writes: their files, and how they play in other commands."""

import io
import json
import shutil
import zipfile

import numpy as np
import pytest

import simulate
from simulate import InputError
from simulate.compiler import kernel
from simulate.games.classics import pig
from tests.learning import games
from tests.learning.test_learn import share

pytestmark = [
    pytest.mark.usefixtures("unrecorded", "here"),
    pytest.mark.xdist_group("tests.learning.test_learn"),
]


def test_a_folder_and_its_file_are_one_player_which_a_run_saves(smart, here):
    result = simulate.run("pig", smart, "random", games=50, seed=1, out="run")
    by_file = simulate.run("pig", "smart/player.npz", "random", games=50, seed=1)
    as_object = simulate.run(
        "pig", simulate.learned("pig", here / smart), "random", games=50, seed=1
    )
    assert result["digest"] == by_file["digest"] == as_object["digest"]
    assert result["warnings"] == []
    shutil.rmtree(smart)
    assert simulate.replay("run", 3)[0].actions
    assert simulate.resume("run", games=100)["games"] == 100


def test_swapping_players_compiles_nothing(smart, monkeypatch):
    simulate.run("pig", smart, games=2)
    monkeypatch.setattr(kernel, "_compile", None)
    other = simulate.learn("pig", games=16, seed=5)["player"]
    assert len({simulate.run("pig", p, games=20, seed=1)["digest"] for p in (smart, other)}) == 2


def test_it_serves_as_a_delegate_and_a_rollout_policy(smart, write):
    source = """
    import simulate
    from simulate.games.classics.pig import game
    smart = simulate.learned(game, "smart")

    @simulate.strategy(game)
    def mine(view, params, rng):
        return smart(view, rng, temperature=0.5)
    """
    mine = f"{write(source, header='')}::mine"
    digests = {
        simulate.run("pig", p, games=50, seed=1)["digest"] for p in (mine, "smart:temperature=0.5")
    }
    assert len(digests) == 1
    assert share("pig", "flatmc:simulations=20,rollout=smart", "random", games=20)["mean"] > 0.6


def test_search_mends_a_player_that_knows_nothing():
    novice = simulate.learn("pig", games=8, seed=1, rules={"goal": 10})["player"]
    searching = share(
        "pig", f"{novice}:simulations=100,depth=50", novice, games=400, rules={"goal": 10}
    )
    assert searching["low"] > 0.55


@pytest.mark.slow
def test_plain_python_and_another_processor_play_the_same_games(smart, pomsim):
    player = simulate.learned("pig", smart)
    plain = simulate.Strategy(pig.game, player.function, player.parameters, False, False)
    assert (
        simulate.trace("pig", plain, seed=1).actions == simulate.trace("pig", smart, seed=1).actions
    )
    words = (
        "run",
        "pig",
        "smart:temperature=1",
        "--games",
        2000,
        "--seed",
        1,
        "--json",
        "--no-report",
    )
    portable = pomsim(*words, env={"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""})
    usual = simulate.run("pig", "smart:temperature=1", games=2000, seed=1)
    assert json.loads(portable.stdout)["digest"] == usual["digest"]


@pytest.mark.parametrize(
    ("options", "novelty", "flags"),
    [
        ({"rules": {"goal": 50}}, "goal=50", "--players 2 --rule goal=50"),
        ({"rules": {"start_points": "0/4"}}, "start_points=0/4", "--rule start_points=0/4"),
        ({"players": 3}, "a table of 3", "--players 3"),
    ],
)
def test_it_says_when_the_rules_are_new_to_it(smart, options, novelty, flags):
    with pytest.warns(UserWarning, match=f"smart was not trained for {novelty},"):
        (warning,) = simulate.run("pig", smart, games=2, **options)["warnings"]
    assert "pomsim learn pig --from smart" in warning["message"]
    assert warning["message"].endswith(flags)


def test_it_notices_an_edit_to_the_rules_and_plays_on(here):
    source = here / "mine.py"
    shutil.copy(games.__file__, source)
    simulate.learn("mine.py::marks", games=16, seed=1, out="old")
    source.write_text(f"# A comment changes nothing.\n{source.read_text()}")
    assert simulate.run("mine.py::marks", "old", games=1)["warnings"] == []
    with pytest.warns(UserWarning, match="not trained for Marks .helped., only for Marks"):
        simulate.run("mine.py::helped", "old", games=1)
    source.write_text(source.read_text().replace("state.turn == 4", "state.turn == 5"))
    with pytest.warns(UserWarning, match="not trained for the rules as they are now written"):
        simulate.run("mine.py::marks", "old", games=1)


def rewritten(content, **changes):
    with np.load(io.BytesIO(content)) as file:
        about, arrays = json.loads(file["about"].tobytes()), dict(file)
    weights = changes.pop("weights", lambda same: same)(arrays["weights"])
    out = io.BytesIO()
    np.savez(
        out, about=np.frombuffer(json.dumps(about | changes).encode(), np.uint8), weights=weights
    )
    return out.getvalue()


def flipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        place = archive.getinfo("weights.npy").header_offset + 5000
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"", "is damaged, or is no learned player"),
        (lambda content: content[:-100], "is damaged"),
        (flipped, "is damaged"),
        (lambda content: rewritten(content, weights=lambda w: w[:-64]), "do not fit its inputs"),
        (lambda content: rewritten(content, weights=lambda w: w * np.nan), "are not numbers"),
        (lambda content: rewritten(content, weights=lambda w: w.astype(object)), "is damaged"),
        (lambda content: rewritten(content, temperature="hot"), "is damaged"),
        (lambda content: rewritten(content, format=2), "Upgrade pomsim"),
    ],
)
def test_a_damaged_file_is_refused(smart, here, damage, cause):
    file = here / smart / "player.npz"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(InputError, match=f"smart.*{cause}"):
        simulate.run("pig", smart)
