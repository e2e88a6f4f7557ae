"""Anchors the oracle to the one worked example that the rules give."""

from .oracle import CALAMITIES, PRODUCE, Oracle

RULES = {
    "cut_jitter": 2,
    "row_size": 4,
    "penalty": 3,
    "refresh": True,
    "insurance": True,
    "early_end": True,
}


def test_scoring_example_makes_19():
    baskets = ["spring-fruit-4", "spring-veg-3", "summer-fruit-5", "summer-veg-6"]
    baskets += ["autumn-fruit-4", "autumn-veg-1"]
    left_over = ["winter-fruit-1", "winter-fruit-3"]
    mine = baskets + left_over
    others = [card for card in PRODUCE if card not in mine]
    # With the calamities in the row, six players who only draw get eight produce cards each.
    cards = list(CALAMITIES)
    for card in mine:
        cards += [card] + [others.pop() for _ in range(5)]
    pile = [*cards[:18], "market", *cards[18:35], "market", *cards[35:], "market"]

    game = Oracle(6, RULES, {"pile": pile})
    while not game.over:
        sales = sorted(action for action in game.legal if action.startswith("sell "))
        if game.seat == 0 and sales:
            game.play(sales[0])
        else:
            game.play("draw" if "draw" in game.legal else "pass")

    assert game.market_turns == [14, 31, 48]
    assert game.sales == [(0, "spring", 7, 1), (0, "autumn", 5, 2), (0, "summer", 11, 2)]
    assert game.hands[0] == left_over
    assert game.scores()[0] == 19
    assert game.win_shares() == [1.0, 0.0, 0.0, 0.0, 0.0, 0.0]
