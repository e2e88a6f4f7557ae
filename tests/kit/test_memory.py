import pytest

import simulate

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unrecorded")]
# It passes at a market exactly when it has been asked an odd number of times in this game.
COUNTING = """
@strategy(pompom, compiled={compiled}, memory={{"asked": 0, "seat": -1, "turns": np.zeros(3)}})
def mine(view, params, rng, memory):
    assert memory.seat in (-1, view.seat), "another seat's memory"
    assert memory.turns[1:].max() <= view.turn, "the memory of another game, or of a fork"
    memory.seat, memory.turns[1:] = view.seat, view.turn
    memory.asked += 1
    if view.phase == pompom.MARKET and memory.asked % 2:
        return pompom.PASS
    return greedy(view, rng)

@strategy(pompom, compiled={compiled}, memory={{"asked": 7}}, inner=mine)
def outer(view, params, rng, memory):
    memory.asked += 2
    assert memory.asked % 2
    if view.phase == pompom.OFFER:  # imagined play must leave the real memory alone
        pompom.play_out(pompom.sample_world(view, pompom.seeded_rng(1)), params.inner, rng)
    return mine(view, rng)

@strategy(pompom, compiled=False, memory={{"views": []}})
def objects(view, params, rng, memory):
    memory.views.append(view.turn)
    if view.phase == pompom.MARKET and len(memory.views) % 2:
        return pompom.PASS
    return greedy(view, rng)
"""


@pytest.fixture
def files(write):
    for compiled in (True, False):
        write(COUNTING.format(compiled=compiled), f"{compiled}.py")


def test_each_seat_remembers_its_own_game(files):
    found = simulate.trace("pompom", "True.py::mine", seed=1, deal=3)
    asked, passes = [0] * 4, 0
    for state, action in zip(found.states, found.actions, strict=False):
        asked[state.seat] += 1
        if state.phase == simulate.pompom.MARKET:
            assert (action == simulate.pompom.PASS) == asked[state.seat] % 2
            passes += action == simulate.pompom.PASS
    assert passes


def test_every_form_plays_the_same_games(files):
    names = "True.py::mine", "False.py::mine", "True.py::outer", "False.py::outer"
    results = [
        simulate.run("pompom", name, name, "greedy", games=9, seed=1, threads=1 + number % 2)
        for number, name in enumerate((*names, "True.py::objects"))
    ]
    assert len({result["digest"] for result in results}) == 1
    assert not any(result["warnings"] for result in results)


def test_forks_copy_the_memory(files):
    """Forcing the choice that was made anyway must then change nothing."""
    results = [
        simulate.whatif("pompom", "insure", f"{compiled}.py::mine", games=games, seed=1)
        for compiled, games in ((True, 3), (False, 3), (True, 200))
    ]
    assert results[0]["cells"] == results[1]["cells"]
    for row in results[2]["pooled"]:
        assert row["score"]["mean"] == row["score_over_played"]["mean"] != 0


def test_a_memory_may_hold_squares_and_serve_a_scorer(write):
    write("""
        from simulate import pompeji

        @scorer(pompeji, memory={"seen": pompeji.NO_SQUARES})
        def mine(view, action, params, rng, memory):
            memory.seen |= view.occupied[view.seat]
            return pompeji.has(memory.seen, pompeji.target(action))
    """)
    assert simulate.run("pompeji", "my.py::mine", games=2, seed=1)["warnings"] == []


@pytest.mark.parametrize(
    ("declared", "arguments", "message"),
    [
        ('{"seen": set()}', ", memory", "seen in the memory of mine is a set.*compiled=False"),
        ('{"seen": 0}', "", r"must take \(view, params, rng, memory\)"),
        ('{"seen": np.zeros(10**6)}', ", memory", "over the limit"),
        ('{"seen": 0}', ", memory", "line 6: this field holds whole numbers"),
    ],
)
def test_a_memory_that_cannot_work_says_why(write, declared, arguments, message):
    write(f"""
        @strategy(pompom, memory={declared})
        def mine(view, params, rng{arguments}):
            memory.seen = view.turn / 2
    """)
    with pytest.raises(simulate.InputError, match=message):
        simulate.run("pompom", "my.py::mine", games=1)


def test_a_parameter_may_still_be_called_memory(write):
    write("""
        @strategy(pompom, memory=9)
        def mine(view, params, rng):
            return patient(view, rng, sell_at=params.memory)
    """)
    first, second = (
        simulate.run("pompom", name, games=20, seed=1)["digest"]
        for name in ("my.py::mine:memory=5", "patient:sell_at=5")
    )
    assert first == second


@pytest.mark.parametrize(
    ("store", "name"),
    [
        ("SEEN.update(pompom.each(view.hand))", "SEEN"),
        ("global last; last = view.hand", "last"),
        ("Notes.hands[view.seat] = view.hand", "Notes"),
        ("remember(view.hand)", "remember"),
    ],
)
def test_check_reports_state_that_seats_share(write, store, name):
    write(f"""
        SEEN, last = set(), 0

        class Notes:
            hands = {{}}

        def remember(cards, known=[]):
            known.append(cards)

        @strategy(pompom, compiled=False)
        def mine(view, params, rng):
            if view.turn == 1:
                SEEN.clear()
            {store}
            return greedy(view, rng)
    """)
    (problem,) = simulate.check("pompom", "my.py::mine", games=1, players=2, seed=1)["problems"]
    assert problem["kind"] == "shared state"
    assert f"changes {name} " in problem["message"]
    assert "memory=" in problem["message"]


def test_check_passes_a_declared_memory(files):
    assert simulate.check("pompom", "True.py::objects", games=1, players=2, seed=1)["passed"]
