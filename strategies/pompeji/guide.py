"""How to play Pompeji, in 15 rules.

Each move open to you starts at 0 points. Add those of every rule that fits it, and make the move
with most. Among equals, choose at random. A rule fits a move of its kind that meets all of its
conditions, which follow 'if' or 'with'. These moves always have 0: 'pick a side of a dual tile',
'leave the city', 'pass'.
"""

from simulate import pompeji, scorer
from simulate.games.pompeji.terms import (
    aims_omen,
    in_city,
    is_own,
    is_threatened,
    lays_lava,
    moves_from,
    moves_to,
    own_beside,
    own_killed,
    own_there,
    picks_victim,
    plays_card,
    points_by_square,
    relatives,
    rivals_beside,
    rivals_killed,
    rivals_there,
    settles,
    shortfall,
    spaces,
    square_of,
    steps_out,
)

POINTS = {
    "b1": 2, "e1": 2, "g1": -2, "a2": 2, "b2": -2, "d2": -2, "e2": -3, "h2": -5, "a3": 6, "c3": 1,
    "d3": -2, "e3": -5, "f3": -1, "g3": -1, "i3": 2, "b4": 7, "c4": 4, "d4": -2, "h4": -1, "j4": -6,
    "k4": -3, "c5": 4, "d5": 1, "g5": 2, "b6": 9, "f6": 3, "i6": -7, "k6": -1, "f7": 3, "i7": 1,
    "k7": -2,
}  # fmt: skip
MAP = points_by_square(POINTS)


@scorer(pompeji)
def guide(view, action, params, rng):
    """Follows a guide of 15 rules.

    The move with the highest number is played, and among equals any.
    """
    points = 0
    # 1. Play a card, with 1 or more relatives earned: +6.
    if plays_card(action) and relatives(view, action) >= 1:
        points += 6
    # 2. Settle: +1, plus 3 per relative earned.
    if settles(action):
        points += 1 + 3 * relatives(view, action)
    # 3. Settle if the square is not threatened, with 2 or fewer spaces there: +5, minus 1 per step
    # out.
    if settles(action) and not is_threatened(view, action) and spaces(view, action) <= 2:
        points += 5 - steps_out(view, action)
    # 4. Aim an Omen at a square, with 2 or more rival pieces there and 2 or more steps out: +16,
    # minus 4 per step out.
    if aims_omen(action) and rivals_there(view, action) >= 2 and steps_out(view, action) >= 2:
        points += 16 - 4 * steps_out(view, action)
    # 5. Pick a victim if it is your own piece: -1.
    if picks_victim(action) and is_own(view, action):
        points += -1
    # 6. Lay lava: minus 5 per own piece beside it.
    if lays_lava(action):
        points += -5 * own_beside(view, action)
    # 7. Lay lava: plus 2 per rival piece beside it.
    if lays_lava(action):
        points += 2 * rivals_beside(view, action)
    # 8. Lay lava, with no own pieces killed: +10, plus 4 per rival piece killed.
    if lays_lava(action) and own_killed(view, action) <= 0:
        points += 10 + 4 * rivals_killed(view, action)
    # 9. Run from a square if it is threatened: +9, minus 2 per step short.
    if moves_from(action) and is_threatened(view, action):
        points += 9 - 2 * shortfall(view, action)
    # 10. Run from a square, with no steps short: +9, plus 3 per step out.
    if moves_from(action) and shortfall(view, action) <= 0:
        points += 9 + 3 * steps_out(view, action)
    # 11. Run from a square, with 1 or fewer steps out: -11, plus 1 per own piece in the city.
    if moves_from(action) and steps_out(view, action) <= 1:
        points += -11 + in_city(view)
    # 12. Run from a square, with 2 or more steps out: +6, plus 4 per rival piece there.
    if moves_from(action) and steps_out(view, action) >= 2:
        points += 6 + 4 * rivals_there(view, action)
    # 13. Run to a square: minus 5 per step out.
    if moves_to(action):
        points += -5 * steps_out(view, action)
    # 14. Run to a square, with 2 or fewer own pieces there: -14, plus 4 per own piece there.
    if moves_to(action) and own_there(view, action) <= 2:
        points += -14 + 4 * own_there(view, action)
    # 15. Run to a square if it is threatened: -2.
    if moves_to(action) and is_threatened(view, action):
        points += -2
    # Settle: also add the square's points on the map.
    if settles(action):
        points += MAP[square_of(view, action)]
    return points
