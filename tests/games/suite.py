"""What must hold in every game. Each game's tests inherit from `GameSuite`."""

import math
import os
import random
from collections import Counter
from pathlib import Path

import pytest

import simulate
from simulate.engine.recording import record_game
from simulate.experiments.run import Run
from simulate.experiments.shared.request import Request


def match_of(game, strategies, players=None, seed=1, **rules):
    options = {"players": players, "seed": seed, "rules": rules}
    own = {"seats": "rotate", "precision": None, "keep_games": False}
    return Run(Request.new("run", game, options, strategies=strategies, **own)).match


def traces(match, games):
    for index in range(games):
        found = record_game(match, *divmod(index, match.rotations))
        assert not found.fault
        yield found


def view_bytes(game, state):
    return bytes(state)[: game.view.dtype.itemsize]


def writable_copy(game, state):
    return game.state._with_memories(bytes(state), b"", writable=True)


def assert_matches_file(text, path):
    if os.environ.get("POMSIM_UPDATE"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8"), "if intended, rerun with POMSIM_UPDATE=1"


@pytest.mark.usefixtures("unrecorded")
class GameSuite:
    module = None
    heuristics = ()  # a full table of built-in strategies
    oracle_games = 0  # for each of ORACLE_TABLES
    random_means = None  # players -> ((decisions, tolerance), (score, tolerance))
    extreme_rules = ()
    phases = None
    ORACLE_TABLES = 40

    def oracle(self, match, record):
        raise NotImplementedError

    def random_rules(self, chance):
        raise NotImplementedError

    def redeal_unseen(self, state, after, action, chance):
        """Move cards that neither this action nor the seat of `after` sees; False if none can."""
        raise NotImplementedError

    def check_position(self, state):
        raise NotImplementedError

    @property
    def game(self):
        return self.module.GAME

    def varied_match(self, number):
        chance = random.Random(number)
        players = self.game.players[number % len(self.game.players)]
        rules = self.random_rules(chance) if number >= len(self.game.players) else {}
        pool = ["random"] if number % 2 else ["random", *self.heuristics]
        strategies = [chance.choice(pool) for _ in range(players)]
        return match_of(self.module, strategies, seed=number, **rules)

    def refereed(self, match, games):
        """Each game as the oracle saw it, having agreed at every step."""
        for found in traces(match, games):
            record = found.as_json()
            oracle = self.oracle(match, record)
            for step in record["steps"]:
                assert not oracle.over
                assert step["seat"] == oracle.seat
                assert sorted(step["legal"]) == sorted(oracle.legal)
                oracle.play(step["action"])
            assert oracle.over
            assert record["scores"] == oracle.scores()
            assert record["win_shares"] == pytest.approx(oracle.win_shares())
            assert sum(record["win_shares"]) == pytest.approx(1)
            assert found.states[-1].turn == oracle.turn
            yield record, oracle

    @pytest.mark.parametrize("table", range(ORACLE_TABLES))
    def test_the_oracle_agrees_at_every_step(self, table):
        assert len(list(self.refereed(self.varied_match(table), self.oracle_games))) > 0

    def positions(self, tables=8):
        for number in range(tables):
            for found in traces(self.varied_match(number), 1):
                yield from found.states[:-1]

    def test_nothing_is_created_or_lost(self):
        for state in self.positions():
            self.check_position(state)

    def test_exactly_the_listed_actions_are_legal(self):
        for state in list(self.positions(3))[::9]:
            listed = [
                self.game.actions.nth_legal(state, i)
                for i in range(self.game.actions.count_legal(state))
            ]
            assert listed
            assert sorted(listed) == [
                a for a in range(-70, 1400) if self.game.actions.is_legal(state, a)
            ]
            with pytest.raises(IndexError):
                self.game.actions.nth_legal(state, len(listed))

    def test_sampled_worlds_conserve_cards_and_give_back_the_view(self):
        sample, rng = self.module.sample_world, simulate.Rng(key=5)
        for step, state in enumerate(list(self.positions())[::3]):
            world = sample(state, rng, inference=step % 2)
            assert view_bytes(self.game, world) == view_bytes(self.game, state)
            self.check_position(world)

    def test_sampled_worlds_vary_and_ignore_what_is_hidden(self):
        sample = self.module.sample_world
        state = list(self.positions(1))[12]
        worlds = [sample(state, simulate.Rng(key=key)) for key in range(20)]
        assert len(set(map(bytes, worlds))) == 20
        assert len({bytes(sample(world, simulate.Rng(key=99))) for world in worlds}) == 1

    def test_sampled_worlds_play_out(self):
        worlds, rng = self.module, simulate.Rng(key=7)
        policy = match_of(self.module, ["random"]).policies[0]
        for state in list(self.positions(4))[::25]:
            world = worlds.sample_world(state, rng)
            worlds.play_out(world, policy, rng)
            assert worlds.is_over(world)
            assert sum(worlds.win_share(world, s) for s in range(world.players)) == pytest.approx(1)

    def test_a_view_shows_nothing_that_its_seat_cannot_see(self):
        """Deal what the next seat cannot see afresh, before the move that hands over to it."""
        phases = set()
        for number in range(12):
            for found in traces(self.varied_match(number), 1):
                moves = zip(found.states, found.actions, found.states[1:-1], strict=False)
                for step, (before, action, after) in enumerate(moves):
                    other = writable_copy(self.game, before)
                    if self.redeal_unseen(other, after, action, random.Random(step)):
                        self.game.rules.apply(other, action)
                        assert bytes(other) != bytes(after)
                        assert view_bytes(self.game, other) == view_bytes(self.game, after)
                        phases.add(after.phase)
        assert phases == self.phases

    def test_random_play_matches_the_reference_means(self):
        games = 200_000
        for players, (decisions, score) in self.random_means.items():
            result = simulate.run(self.module, "random", players=players, games=games, seed=3)
            measured = result["decisions"] / games, result["overview"][0]["score"]["mean"]
            for value, (mean, tolerance) in zip(measured, (decisions, score), strict=True):
                # The tolerances are for a million games.
                assert value == pytest.approx(mean, abs=tolerance * math.sqrt(1e6 / games))

    def test_stalling_players_finish_under_extreme_options(self):
        game = self.module

        @simulate.strategy(game, last=True)
        def stubborn(view, params, rng):
            return game.nth_legal(view, (game.count_legal(view) - 1) * params.last)

        for rules in self.extreme_rules:
            for players in (self.game.players[0], self.game.players[-1]):
                for lineup in ([stubborn], [(stubborn, {"last": False})], ["random"]):
                    result = simulate.run(
                        game, lineup, players=players, rules=rules, games=200, seed=1
                    )
                    assert result.seat_scores["count"].sum() == 200 * players

    def test_seeds_one_apart_share_no_deals(self):
        deals = Counter(
            str(found.as_json()["deal"])
            for seed in (7, 8)
            for found in traces(match_of(self.module, ["greedy"], seed=seed), 25)
        )
        assert len(deals) == 50

    def test_the_playthrough_is_unchanged(self, request):
        match = match_of(self.module, [*self.heuristics[1:], "random"], seed=2)
        text = record_game(match, 0, 0).as_text() + "\n"
        assert_matches_file(text, Path(request.path).with_name("playthrough.txt"))

    def test_the_signature_is_unchanged(self, request):
        """A speed-up must leave this alone. A rule change must raise the game's version."""
        lines = [f"version {self.game.version}"]
        for rules in self.game.check_options:
            for players in self.game.players:
                result = simulate.run(
                    self.module, "random", players=players, rules=rules, games=500, seed=1
                )
                lines.append(f"{result['digest']} {result['decisions']} {players} players {rules}")
        assert_matches_file("\n".join(lines) + "\n", Path(request.path).with_name("signature.txt"))
