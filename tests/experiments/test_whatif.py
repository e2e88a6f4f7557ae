import simulate


def measured(result, table="cells"):
    rows = [row for row in result[table] if not row["too_few"]]
    assert rows
    return rows


def test_forcing_the_strategys_own_choice_changes_nothing(write):
    """It plays at random otherwise, so the forks must keep every random stream in step too."""
    write("""
        @strategy(pompom)
        def insurer(view, params, rng):
            action = pompom.nth_legal(view, rng.below(pompom.count_legal(view)))
            return pompom.INSURE if view.phase == pompom.OFFER else action
    """)
    for row in measured(simulate.whatif("pompom", "insure", "my.py::insurer", games=2000, seed=1)):
        assert row["win_share_over_played"]["mean"] == row["score_over_played"]["mean"] == 0
        assert row["score"]["mean"] != 0


def test_keeping_a_basket_at_the_third_market_costs_twice_its_value():
    result = simulate.whatif("pompom", "sell", "greedy", games=6000, seed=1)
    last = [row for row in measured(result) + measured(result, "pooled") if row["market"] == 3]
    assert len(last) > 20
    assert all(row["score"]["mean"] == 2 * row["value"] for row in last)


def test_each_basket_counts_once_and_the_games_are_those_of_a_run():
    forked = simulate.whatif("pompom", "sell", "greedy", "rusher", games=500, seed=1)
    plain = simulate.run("pompom", "greedy", "rusher", games=500, seed=1, keep_games=True)
    sold = (plain.kept_games().filter(like="_market") > 0).to_numpy().sum()
    assert forked.cells["cases"].sum() == sold
    assert forked["digest"] == plain["digest"]
    rare = [row for row in forked["cells"] if row["cases"] < 100]
    assert rare
    assert all(row["too_few"] and row["win_share"] is None for row in rare)


def test_a_piece_by_a_gate_is_worth_more_than_one_in_the_centre():
    result = simulate.whatif("pompeji", "place", "greedy", games=200, seed=1)
    worth = {row["square"]: row["score"] for row in measured(result)}
    assert worth["b6"]["low"] > worth["e3"]["high"]
    # These come from playing out every fork, the strategy's own choice too.
    assert [round(worth[square]["mean"], 6) for square in ("b6", "e3")] == [0.585714, 0.179021]


def test_an_omen_has_another_rival_only_from_three_players():
    def compared(players):
        result = simulate.whatif("pompeji", "omen", "greedy", players=players, games=200, seed=1)
        return [(row["strike"], row["against"]) for row in measured(result)]

    assert compared(2) == [("the leader", "passing")]
    assert len(compared(3)) == 3


def test_where_nobody_else_runs_only_a_piece_that_can_get_out_is_saved(write):
    write("""
        from simulate import pompeji

        @strategy(pompeji)
        def stayer(view, params, rng):
            if view.phase == pompeji.FROM:
                return pompeji.PASS
            can_leave = pompeji.is_legal(view, pompeji.OUT)
            return pompeji.OUT if can_leave else pompeji.nth_legal(view, 0)
    """)
    rows = measured(simulate.whatif("pompeji", "flee", "my.py::stayer", games=100, seed=1))
    assert rows[0]["moved_first"] == "able to get out"
    assert [row["score"]["mean"] for row in rows] == [1, 0, 0, 0, 0, 0, 0]


def test_each_arm_is_held_against_the_game_as_it_was_played():
    """greedy sells whatever it can, so keeping loses to its own play all that selling gains."""
    for row in measured(simulate.whatif("pompom", "sell", "greedy", games=2000, seed=1), "pooled"):
        assert row["win_share_over_played"]["mean"] == 0
        assert row["reference_over_played"]["mean"] == -row["win_share"]["mean"]
