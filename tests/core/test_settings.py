import pytest

import simulate
from simulate.core.parsing import real_number, whole_number


@pytest.mark.parametrize(
    "text", ["1000000", "1e6", "1M", "1m", "1_000_000", "1,000,000", " 1 000 000 ", "1000k", 1e6]
)
def test_a_million_as_people_type_it(text):
    assert whole_number("games", text, 1, 10**12) == 10**6


@pytest.mark.parametrize(
    "text", ["", "many", "1.5", "1,5", "nan", "inf", "0", "-1", "1e999999999", True]
)
def test_what_is_no_count(text):
    with pytest.raises(simulate.InputError, match="games must be"):
        whole_number("games", text, 1, 10**12)


def test_percentages():
    assert real_number("precision", "0.1%", 0, 1) == real_number("precision", "1e-3", 0, 1) == 0.001


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("pompon", "greedy"), {}, "Did you mean 'pompom'"),
        (("pompom", "gredy"), {}, "Did you mean 'greedy'"),
        (("pompom", "patient:sel_at=3"), {}, "Did you mean 'sell_at'"),
        (("pompom", "patient:sell_at=99"), {}, "from 2 to 13"),
        (("pompom", "patient:sell_at"), {}, "NAME=VALUE"),
        (("pompom", "patient:insure=maybe"), {}, "true or false"),
        (("pompom", "patient:sell_at=3,sell_at=4"), {}, "twice"),
        (("pompom", "nowhere.py::mine"), {}, "no file nowhere.py"),
        (("pompom", "greedy"), {"rules": {"penalti": 1}}, "Did you mean 'penalty'"),
        (("pompom", "greedy"), {"rules": {"penalty": 21}}, "from 0 to 20"),
        (("pompeji", "greedy"), {"rules": {"edition": "mayfair"}}, "Did you mean 'mayfair-2013'"),
        (("pompeji", "greedy"), {"players": 5}, "2 to 4 players, not 5"),
        (("pompom", *["greedy"] * 7), {}, "2 to 6 players, not 7"),
        (("pompom", "greedy", "random"), {"players": 3}, "not 2"),
        (("pompom",), {}, "Name a strategy"),
        (("pompom", "greedy"), {"games": 0}, "games must be from 1"),
        (("pompom", "greedy"), {"games": "1e13"}, "1,000,000,000,000"),
        (("pompom", "greedy"), {"threads": 10**5}, "threads must be"),
        (("pompom", "greedy"), {"seed": -1}, "seed must be"),
        (("pompom", "greedy"), {"seats": "fix"}, "Did you mean 'fixed'"),
        (("pompom", "greedy"), {"gmes": 5}, "Did you mean 'games'"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(here, arguments, options, message):
    with pytest.raises(simulate.InputError, match=message) as raised:
        simulate.run(*arguments, out="run", **options)
    assert len(str(raised.value).splitlines()) <= 2
    assert not list(here.iterdir())


def test_names_are_forgiven_their_case_and_hyphens():
    plain = simulate.run(
        "pompom", "patient:sell_at=9,insure=0", games=20, seed=1, rules={"early_end": False}
    )
    typed = simulate.run(
        "Pom-Pom",
        " Patient: Sell-At = 9, insure=No, ",
        games="20",
        seed="1",
        rules={"Early-End": "off"},
    )
    assert typed["digest"] == plain["digest"]
    assert simulate.run("POMPEII", "random", games=1)["game"] == "pompeji"
