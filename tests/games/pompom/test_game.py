from collections import Counter
from statistics import mean

import pytest
from scipy.stats import chisquare

import simulate
from simulate import pompom
from simulate.core.bits import count, each
from simulate.games.pompom.queries import closing_score
from simulate.games.pompom.state import MARKET_CARD
from tests.games.pompom.oracle import Oracle
from tests.games.suite import GameSuite, match_of, traces, writable_copy


class TestPomPom(GameSuite):
    module = pompom
    heuristics = ("greedy", "patient", "rusher", "saboteur")
    oracle_games = 35
    random_means = {2: ((79.74, 0.06), (-7.62, 0.04)), 4: ((99.40, 0.06), (-7.76, 0.04))}
    extreme_rules = (
        {"row_size": 1, "cut_jitter": 5, "penalty": 20, "early_end": False},
        {"row_size": 6, "cut_jitter": 5, "penalty": 0},
    )
    phases = {pompom.TURN, pompom.VOTE, pompom.CALAMITY, pompom.MARKET, pompom.OFFER}

    def oracle(self, match, record):
        return Oracle(len(record["seats"]), record["rules"], record["deal"])

    def random_rules(self, chance):
        numbers = {"cut_jitter": (0, 5), "row_size": (1, 6), "penalty": (0, 20)}
        flags = {name: chance.random() < 0.7 for name in ("refresh", "insurance", "early_end")}
        return {name: chance.randint(*ends) for name, ends in numbers.items()} | flags

    def check_position(self, state):
        seats, pile = range(state.players), list(state.pile)[: state.pile_size]
        sets = [state.row, state.compost, *state.hands, *state.sold]
        cards = [card for cards in sets for card in each(cards)]
        assert sorted(cards + [card for card in pile if card != MARKET_CARD]) == list(range(52))
        assert all(count(state.hands[seat]) == state.hand_size[seat] for seat in seats)
        assert all(state.known[seat] & ~state.hands[seat] == 0 for seat in seats)
        assert state.hand == state.hands[state.seat]
        under = [
            sum(c != MARKET_CARD for c in pile[:i]) for i, c in enumerate(pile) if c == MARKET_CARD
        ]
        open_now = state.phase in (pompom.MARKET, pompom.OFFER)
        assert len(under) == 3 - state.markets_held - open_now
        assert pile[-1:] != [MARKET_CARD]
        for found, usual, slack in zip(under, (0, 17, 34), (0, 1, 1), strict=False):
            assert abs(found - usual) <= slack * state.rules.cut_jitter

    def redeal_unseen(self, state, after, action, chance):
        """Swap a card deep in the pile with another, and with a rival's drawn card if possible."""
        deep = [i for i in range(after.pile_size - 1) if state.pile[i] != MARKET_CARD]
        if len(deep) < 2:
            return False
        one, other = chance.sample(deep, 2)
        state.pile[one], state.pile[other] = state.pile[other], state.pile[one]
        for seat in set(range(state.players)) - {after.seat}:
            for card in each(after.hands[seat] & state.hands[seat] & ~after.known[seat]):
                # Within a suit, so that who must answer a calamity or can sell stays the same.
                alike = [i for i in deep if state.pile[i] // 6 == card // 6]
                if alike and not (seat == state.seat and state.phase == pompom.MARKET):
                    state.hands[seat] ^= 1 << card | 1 << state.pile[alike[0]]
                    state.pile[alike[0]] = card
        state.hand = state.hands[state.seat]
        return True

    def test_statistics_equal_the_oracles_counts(self):
        lineup, games = ["greedy", "patient", "random"], 240
        result = simulate.run("pompom", lineup, games=games, seed=4, keep_games=True)
        played = list(self.refereed(match_of(pompom, lineup, seed=4), games))
        ours = [(record["seats"].index("patient"), record, oracle) for record, oracle in played]

        def row(table, **where):
            rows = result["statistics"][table]
            return next(
                r
                for r in rows
                if all(r.get(k, v) == v for k, v in (where | {"strategy": "patient"}).items())
            )

        for market in (1, 2, 3):
            held = [o for _, _, o in ours if len(o.market_turns) >= market]
            ended = sum(len(o.market_turns) == market for o in held)
            values = [
                v for seat, _, o in ours for s, _, v, m in o.sales if (s, m) == (seat, market)
            ]
            assert row("markets", market=market)["turn"]["mean"] == pytest.approx(
                mean(o.market_turns[market - 1] for o in held)
            )
            assert row("markets", market=market)["ends_game"]["mean"] == pytest.approx(
                ended / games
            )
            assert row("sales", market=market)["baskets"]["mean"] == pytest.approx(
                len(values) / len(held)
            )
            assert row("sales", market=market)["value"]["mean"] == pytest.approx(mean(values))
            summers = sum(
                (s, n, m) == (seat, "summer", market)
                for seat, _, o in ours
                for s, n, _, m in o.sales
            )
            assert row("seasons", season="summer")[f"market_{market}"]["mean"] == pytest.approx(
                summers / games
            )
        points = {
            name: found["mean"] for name, found in row("points").items() if name != "strategy"
        }
        assert 2 * points["sold"] - sum(points.values()) == pytest.approx(
            mean(r["scores"][s] for s, r, _ in ours)
        )
        assert points["insurance"] == pytest.approx(3 * mean(o.insurance[s] for s, _, o in ours))
        assert row("insurance")["taken"]["mean"] == pytest.approx(
            mean(o.insurance_taken[s] for s, _, o in ours)
        )
        assert row("insurance")["used"]["mean"] == pytest.approx(
            mean(o.insurance_used[s] for s, _, o in ours)
        )
        one_basket = [
            r["win_shares"][seat]
            for seat, r, o in ours
            if sum((s, m) == (seat, 1) for s, _, _, m in o.sales) == 1
        ]
        assert row("first_market", baskets=1)["win_share"]["mean"] == pytest.approx(
            mean(one_basket)
        )
        kept = result.kept_games().set_index(["game", "seat"])
        for record, oracle in played[:40]:
            for seat, season, value, market in oracle.sales:
                found = kept.loc[record["index"], seat]
                assert (found[f"{season}_value"], found[f"{season}_market"]) == (value, market)

    def test_the_view_counts_cards_as_the_oracle_does(self):
        match = match_of(pompom, ["random", "greedy", "saboteur"])
        for found in traces(match, 6):
            record = found.as_json()
            oracle = self.oracle(match, record)
            for state, step in zip(found.states, record["steps"], strict=False):
                assert [set(pompom.card_names(state.known[s])) for s in range(3)] == list(
                    oracle.known
                )
                assert set(pompom.card_names(state.hand)) == set(oracle.hands[oracle.seat])
                oracle.play(step["action"])


def test_the_rulebooks_scoring_example():
    state = writable_copy(pompom.GAME, match_of(pompom, ["random"], penalty=3).setup.start)
    baskets = [(pompom.SPRING, 4, 3), (pompom.SUMMER, 5, 6), (pompom.AUTUMN, 4, 1)]
    state.sold[0] = sum(1 << pompom.fruit(s, f) | 1 << pompom.veg(s, v) for s, f, v in baskets)
    state.hands[0] = 1 << pompom.fruit(pompom.WINTER, 1) | 1 << pompom.veg(pompom.SPRING, 3)
    assert pompom.score(state, 0) == 19


def test_shuffles_and_cuts_are_uniform():
    match = match_of(pompom, ["random"], seed=11)
    tops, bottoms, cuts = Counter(), Counter(), Counter()
    for deal in range(1500):
        pile = list(match.play(deal, deal + 1).last_state.pile)
        tops[pile[-1]] += 1
        bottoms[pile[1]] += 1
        cuts[tuple(i for i, card in enumerate(pile) if card == MARKET_CARD)] += 1
    assert (len(tops), len(bottoms), len(cuts)) == (52, 52, 25)
    assert all(chisquare(list(c.values())).pvalue > 0.001 for c in (tops, bottoms, cuts))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("player", "uniform_error", "inferred_error"),
    [("master", 7, 3.5), ("patient", 4, 2), ("saboteur", 0, 2)],
)
def test_inference_brings_sampled_hands_close_to_those_of_other_players(
    player, uniform_error, inferred_error
):
    """Its curve was fitted to `expert`, so that would prove nothing. `saboteur` hardly tidies."""
    games, rng = traces(match_of(pompom, [player]), 150), simulate.Rng(1)
    late = [game.states[len(game.actions) * 4 // 5] for game in games]

    def rivals_score(worlds):
        return mean(
            closing_score(w, s, w.hands[s]) for w in worlds for s in range(4) if s != w.seat
        )

    uniform, inferred = (
        abs(rivals_score(pompom.sample_world(s, rng, level) for s in 8 * late) - rivals_score(late))
        for level in (0, 1)
    )
    assert inferred < inferred_error
    assert uniform > uniform_error
