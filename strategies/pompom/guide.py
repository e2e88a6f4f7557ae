"""How to play Pom Pom, in 15 rules.

Each move open to you starts at 0 points. Add those of every rule that fits it, and make the move
with most. Among equals, choose at random. A rule fits a move of its kind that meets all of its
conditions, which follow 'if' or 'with'. These moves always have 0: 'propose a new row', 'agree to a
new row', 'refuse a new row'.
"""

from simulate import pompom, scorer
from simulate.games.pompom.actions import DRAW, INSURE, PASS
from simulate.games.pompom.terms import (
    basket,
    baskets_sold,
    best_in_row,
    calamities_unseen,
    cards_left,
    closing_gain,
    closing_score,
    composts,
    is_burden,
    is_calamity,
    is_useless,
    loses,
    market,
    seasons_ready,
    sells,
    strikes_own,
    suits_needed,
    takes,
    use_value,
    value,
)

TIDYING_BONUS = (60, 0, 0, 0, 0)
SELLING_LIMIT = ((10, 11, 2), (10, 13, 2), (10, 9, 2), (13, 8, 2), (10, 8, 2))
ENDING_LIMIT = (15, 10, 15, 20, 20)
INSURING_LIMIT = ((2, 5, 5), (2, 3, 5), (3, 3, 5), (3, 4, 5), (3, 3, 5))


@scorer(pompom)
def guide(view, action, params, rng):
    """Follows a guide of 15 rules.

    The move with the highest number is played, and among equals any.
    """
    points = 0
    # 1. Take a card: +18, plus 13 × its use value.
    if takes(action):
        points += 18 + 13 * use_value(view, action)
    # 2. Take a card if its value is at most 3: -16, plus its closing gain.
    if takes(action) and value(view, action) <= 3:
        points += -16 + closing_gain(view, action)
    # 3. Take a card if your closing score is at most 28, with 11 or fewer cards in the pile: -9,
    # plus 2 × its closing gain.
    if takes(action) and cards_left(view) <= 11 and closing_score(view) <= 28:
        points += -9 + 2 * closing_gain(view, action)
    # 4. Draw, with 2 or fewer own baskets sold: +34, minus 5 per own basket sold.
    if action == DRAW and baskets_sold(view) <= 2:
        points += 34 - 5 * baskets_sold(view)
    # 5. Draw, with 3 or fewer cards in the pile: +8, minus your closing score.
    if action == DRAW and cards_left(view) <= 3:
        points += 8 - closing_score(view)
    # 6. Draw if the highest use value in the row is from 1 to 3: -13, plus 6 per needed suit.
    if action == DRAW and best_in_row(view) <= 3 and best_in_row(view) >= 1:
        points += -13 + 6 * suits_needed(view)
    # 7. Compost a card if it is useless produce: -14, plus 9 × its value.
    if composts(action) and is_useless(view, action):
        points += -14 + 9 * value(view, action)
    # 8. Compost a card if it is a burden: plus the tidying bonus.
    if composts(action) and is_burden(view, action):
        points += TIDYING_BONUS[view.players - 2]
    # 9. Compost a card if it does not hurt you and its use value is at most 0: +29, minus 3 per
    # card in the pile.
    if composts(action) and not strikes_own(view, action) and use_value(view, action) <= 0:
        points += 29 - 3 * cards_left(view)
    # 10. Compost a card if it is a calamity and it does not hurt you: +23.
    if composts(action) and is_calamity(view, action) and not strikes_own(view, action):
        points += 23
    # 11. Lose a card to a calamity if its use value is at most 0: +14, plus 6 × its value.
    if loses(action) and use_value(view, action) <= 0:
        points += 14 + 6 * value(view, action)
    # 12. Sell a basket if its value is at least the selling limit: +2.
    if sells(action) and basket(view, action) >= SELLING_LIMIT[view.players - 2][market(view)]:
        points += 2
    # 13. Sell a basket if your closing score is at least the ending limit, with 4 or more seasons
    # ready: +2.
    if (
        sells(action)
        and seasons_ready(view) >= 4
        and closing_score(view) >= ENDING_LIMIT[view.players - 2]
    ):
        points += 2
    # 14. Take the insurance if the number of calamities at large is at least the insuring limit:
    # +2.
    if (
        action == INSURE
        and calamities_unseen(view) >= INSURING_LIMIT[view.players - 2][market(view)]
    ):
        points += 2
    # 15. Pass: +1.
    if action == PASS:
        points += 1
    return points
