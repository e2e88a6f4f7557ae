import subprocess
import sys

import pytest

import simulate
from tests.conftest import HEADER, HEADER_LINES

pytestmark = pytest.mark.usefixtures("unrecorded")


def digest(*lineup, games=60):
    return simulate.run("pompom", *lineup, games=games, seed=1)["digest"]


def decorated(body, options=""):
    return f"@strategy(pompom{options})\ndef mine(view, params, rng):\n    {body}\n"


@pytest.mark.parametrize("name", ["strategies.py", "random.py", "simulate.py", "a b/my-bot.v2.py"])
def test_a_file_may_have_any_name(write, name):
    write("import random\nassert random.choice\n" + decorated("return greedy(view, rng)"), name)
    assert digest(f"{name}::mine") == digest("greedy")


def test_a_windows_file_loads(here):
    source = HEADER + "# é\n" + decorated("return greedy(view, rng)")
    (here / "my.py").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert digest("my.py::mine") == digest("greedy")


def test_helpers_beside_two_files_are_kept_apart(write):
    for folder, threshold in (("a", 5), ("b", 11)):
        write(f"LIMIT = {threshold}\n", f"{folder}/tools/numbers.py", header="")
        write(
            "from .numbers import LIMIT\ndef limit(extra=0):\n    return LIMIT + extra\n",
            f"{folder}/tools/__init__.py",
            header="",
        )
        write(
            "import tools\n" + decorated("return patient(view, rng, sell_at=tools.limit())"),
            f"{folder}/my.py",
        )
    assert digest("a/my.py::mine", "b/my.py::mine") == digest(
        "patient:sell_at=5", "patient:sell_at=11"
    )


RICH = """
WEIGHTS = np.array([3, 1, 4, 1, 5, 9, 2], np.int16)

def worth(card, scale):
    return WEIGHTS[pompom.value_of(card)] * scale

@scorer(pompom, scale=1.5, compiled=COMPILED)
def scoring(view, action, params, rng):
    return worth(pompom.taken(action), params.scale) + view.hand_size[view.seat] * 100 % 7

@strategy(pompom, often=ranged(0.5, 0, 1), helper=greedy, wait=True, compiled=COMPILED)
def mine(view, params, rng):
    if view.phase == pompom.OFFER:
        world = pompom.sample_world(view, rng)
        pompom.play_out(world, params.helper, rng)
        return pompom.INSURE if pompom.win_share(world, view.seat) else pompom.PASS
    if rng.random() < params.often:
        return scoring(view, rng, scale=2)
    if max(view.hand_size) > 5:
        return params.helper(view, rng)
    return patient(view, rng, insure=params.wait, sell_at=rng.below(12) + 2)
"""


def test_plain_python_plays_the_same_games(write):
    for compiled in (True, False):
        write(RICH.replace("COMPILED", str(compiled)), f"{compiled}.py")
    found = set()
    for parameters in ("", ":often=0.1,wait=no", ":helper=(patient:sell_at=11,insure=0)"):
        (both,) = {digest(f"{c}.py::mine{parameters}", "random", games=30) for c in (True, False)}
        found.add(both)
    assert len(found) == 3


def test_a_scorer_breaks_ties_uniformly(write):
    write("@scorer(pompom)\ndef flat(view, action, params, rng):\n    return 0\n")
    result = simulate.run("pompom", "my.py::flat", games=20_000, seed=1)
    assert result["decisions"] / 20_000 == pytest.approx(99.4, abs=0.4)


@pytest.mark.parametrize("compiled", [True, False])
def test_print_works(write, capsys, compiled, monkeypatch, tmp_path):
    monkeypatch.setenv("POMSIM_CACHE", str(tmp_path / "cache"))  # it is compiled here and now
    write(
        decorated(
            "print('turn', view.turn)\n    return greedy(view, rng)", f", compiled={compiled}"
        )
    )
    digest("my.py::mine", games=1)
    assert capsys.readouterr().out.startswith("turn 1\nturn 2\n")


def test_plain_python_may_use_any_library(write):
    body = "return greedy(view, rng) if pd.Series([view.turn]).sum() else None"
    write("import pandas as pd\n" + decorated(body, ", compiled=False"))
    assert digest("my.py::mine", games=2) == digest("greedy", games=2)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return view.hnad", "View has no 'hnad'. Did you mean 'hand'"),
        ("return view.pile[0]", "View has no 'pile'"),
        ("return params.nothing", "Params has no 'nothing'"),
        ("view.hand = 0\n    return 1", "read-only"),
        ("view.known[0] = 0\n    return 1", "read-only"),
        ("view.rules.penalty = 0\n    return 1", "read-only"),
        ("return undefined(view)", "undefined"),
        ("return TABLE[1]", "'TABLE' is a dict"),
        ("return greedy(view, params, rng)", "greedy.* too many"),
        ("return greedy(rng, view)", r"name\(view, rng\)"),
        ("return patient(view, rng, sel_at=3)", "sel_at"),
        ("return view.hand + 'a'", "add"),
        ("return pompom.score(view, 0)", "hands"),
        ("return WEIGHTS[view.seat]", "must be a tuple"),
        ("return sorted([1, 2], key=lambda a: a * view.turn)[0]", "write a loop"),
        ("return next(card for card in pompom.each(view.hand))", "brackets"),
        ("for card in view.hand:\n        return card", r"each\(...\)"),
        ("return 1 if 3 in view.hand else 2", r"has\(set, x\)"),
    ],
)
def test_a_compile_error_gives_the_file_line_and_cause(write, body, cause):
    write("TABLE, WEIGHTS = {1: 2}, [1, 2]\n" + decorated(body))
    with pytest.raises(simulate.InputError, match=cause) as raised:
        digest("my.py::mine")
    first, hint = str(raised.value).splitlines()
    assert f"my.py, line {HEADER_LINES + 4}:" in first
    assert len(first) < 300
    assert "compiled=False" in hint


def test_a_compile_error_in_a_helper_names_the_helper(write):
    write("def broken(view):\n    return view.nope\n", "helper.py", header="")
    write("from helper import broken\n" + decorated("return broken(view)"))
    with pytest.raises(simulate.InputError, match=r"helper.py, line 2: View has no 'nope'"):
        digest("my.py::mine")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def mine(:\n", rf"my.py, line {HEADER_LINES + 1}"),
        ("import nowhere\n", rf"my.py, line {HEADER_LINES + 1}: ModuleNotFoundError"),
        ("raise SystemExit\n", "SystemExit"),
        ("def mine(view, params, rng): pass\n", r"needs @strategy\(pompom\)"),
        ("@strategy\ndef mine(view, params, rng): pass\n", "Name the game first"),
        ("@strategy(pompom)\ndef mine(view): pass\n", r"must take \(view, params, rng\)"),
        (decorated("return 1", ", name='x'"), "must be a bool, an int"),
        (decorated("return pompom.nth_legal(view, view.turn / 2)"), "`//` divides to an int"),
        (decorated("return 1.5"), "returns float64, but an action is an int"),
        (decorated("return 1").replace("mine", "mien"), "Did you mean 'mien'"),
        (decorated("return mine(view, rng)"), "back to itself"),
        ("from strategies.pompeji import gates as mine\n", "plays Pompeji, not Pom Pom"),
        (
            "from strategies.pompeji import gates\n" + decorated("return gates(view, rng)"),
            "plays Pompeji",
        ),
    ],
)
def test_a_file_that_cannot_be_used_says_why(write, source, message):
    write(source)
    with pytest.raises(simulate.InputError, match=message):
        digest("my.py::mine")


def test_a_strategy_may_be_an_object_with_parameters():
    from strategies.pompom import patient

    @simulate.strategy(simulate.pompom, limit=3)
    def local(view, params, rng):
        return patient(view, rng, sell_at=params.limit)

    result = simulate.run(simulate.pompom, [(local, {"limit": 9}), patient], games=60, seed=1)
    assert list(result.strategies["name"]) == ["local:limit=9", "patient"]
    assert result["digest"] == digest("patient:sell_at=9", "patient")


def test_replaying_a_scripts_strategy_does_not_rerun_the_script(write, here):
    source = "import simulate\nLIMIT = 9\n" + decorated("return patient(view, rng, sell_at=LIMIT)")
    source += "if __name__ == '__main__':\n"
    write(source + "    simulate.run(pompom, mine, games=9, seed=1, out='run')\n")
    subprocess.run([sys.executable, "my.py"], check=True)
    (here / "my.py").unlink()
    expected = simulate.trace("pompom", "patient:sell_at=9", seed=1, deal=4)
    assert simulate.replay("run", 4)[0].actions == expected.actions


def test_a_strategy_may_share_its_name_with_an_attribute(write):
    write("""
        @strategy(pompom)
        def sell(view, params, rng):
            if view.phase == pompom.MARKET:
                return pompom.sell(pompom.best_season(view))
            return greedy(view, rng)
    """)
    assert digest("my.py::sell") == digest("greedy")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("1 << view.turn + 62", r"use only\(\)"),
        ("view.hand >> 70 * view.turn", r"use only\(\)"),
        ("2 ** (view.seat - 1)", "needs a float"),
    ],
)
def test_arithmetic_that_would_differ_from_pythons_raises(write, value, message):
    write(decorated(f"return greedy(view, rng) if {value} else pompom.DRAW"))
    with pytest.raises(simulate.StrategyError, match=message):
        digest("my.py::mine")


def test_a_constant_may_hold_any_squares(write):
    for compiled in (True, False):
        source = f"""
            from simulate import pompeji
            from strategies.pompeji import greedy
            CORNER = pompeji.only(pompeji.square("k7")) | pompeji.only(pompeji.square("k6"))
            OTHERS = ~CORNER

            @strategy(pompeji, compiled={compiled})
            def mine(view, params, rng):
                if view.phase == pompeji.FROM and pompeji.choices(view) & CORNER:
                    return pompeji.move_from(pompeji.lowest(pompeji.choices(view) & ~OTHERS))
                return greedy(view, rng) + (1 << view.seat >> view.seat) - 1
        """
        write(source, f"{compiled}.py")
    first, second, plain = (
        simulate.run("pompeji", name, games=10, seed=1)["digest"]
        for name in ("True.py::mine", "False.py::mine", "greedy")
    )
    assert first == second != plain


def test_text_in_place_of_a_dict_or_without_brackets_gets_a_hint():
    with pytest.raises(simulate.InputError, match="rules must be a dict"):
        simulate.run("pompom", "greedy", rules="penalty=2")
    with pytest.raises(simulate.InputError, match="go in brackets"):
        simulate.run("pompom", "ismcts:rollout=patient:sell_at=9,insure=false")
    with pytest.raises(simulate.InputError, match="could mean 1 or 1000"):
        simulate.run("pompom", "greedy", games="1.000")


@pytest.mark.parametrize("compiled", [True, False])
def test_an_override_is_checked_against_its_range(write, compiled):
    write(decorated("return patient(view, rng, sell_at=view.turn + 9)", f", compiled={compiled}"))
    message = rf"sell_at of patient must be from 2 to 13, not 14 \(my.py, line {HEADER_LINES + 3}\)"
    with pytest.raises(simulate.StrategyError, match=message):
        digest("my.py::mine")


def test_a_set_of_squares_may_be_compared_or_stand_in_a_constant_tuple(write):
    write("""
        from simulate.games.pompeji import *
        from strategies.pompeji import greedy
        from simulate import pompeji
        ZONES = (only(square("a2")), only(square("k7")) | only(square("e6")))

        @strategy(pompeji)
        def mine(view, params, rng):
            if view.phase == PLACE and choices(view) > 0:
                zone = ZONES[view.seat % 2]
                return place(max(each(choices(view)), key=lambda at: has(around(zone), at)))
            return greedy(view, rng)
    """)
    assert simulate.run("pompeji", "my.py::mine", games=4, seed=1)["warnings"] == []
