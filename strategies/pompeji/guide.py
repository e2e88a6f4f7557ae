"""How to play Pompeji, in 15 rules.

Each move open to you starts at 0 points. Add those of every rule that fits it, and make the move
with most. Among equals, choose at random. A rule fits a move of its kind that meets all of its
conditions, which follow 'if' or 'with'. These moves always have 0: 'pick a side of a dual tile',
'leave the city'.
"""

from simulate import pompeji, scorer
from simulate.games.pompeji.actions import PASS
from simulate.games.pompeji.terms import (
    aims_omen,
    building,
    in_city,
    is_own,
    is_threatened,
    lays_lava,
    moves_from,
    moves_to,
    own_beside,
    own_killed,
    picks_victim,
    plays_card,
    points_by_square,
    relatives,
    rivals_beside,
    rivals_killed,
    rivals_there,
    settles,
    shortfall,
    square_of,
    steps_out,
)

POINTS = {
    "b1": 1, "g1": 1, "a2": 1, "b2": 2, "d2": 1, "e2": -3, "h2": -3, "a3": 5, "c3": 2, "d3": -4,
    "e3": -3, "f3": -2, "b4": 6, "c4": 2, "d4": -1, "g4": 1, "h4": 2, "j4": -8, "k4": -1, "c5": 4,
    "d5": 1, "g5": 1, "b6": 7, "d6": -1, "f6": 1, "i6": -8, "k6": -2, "i7": 3, "k7": -1,
}  # fmt: skip
MAP = points_by_square(POINTS)


@scorer(pompeji)
def guide(view, action, params, rng):
    """Follows a guide of 15 rules.

    The move with the highest number is played, and among equals any.
    """
    points = 0
    # 1. Play a card if its building is not 3: -4, plus 5 per relative earned.
    if plays_card(action) and building(view, action) != 3:
        points += -4 + 5 * relatives(view, action)
    # 2. Settle if the square is not threatened: +11, minus 2 per step out.
    if settles(action) and not is_threatened(view, action):
        points += 11 - 2 * steps_out(view, action)
    # 3. Aim an Omen at a square, with 2 or more rival pieces there: +8, minus 1 per step out.
    if aims_omen(action) and rivals_there(view, action) >= 2:
        points += 8 - steps_out(view, action)
    # 4. Pick a victim if it is your own piece: -1.
    if picks_victim(action) and is_own(view, action):
        points += -1
    # 5. Lay lava: minus 3 per own piece beside it.
    if lays_lava(action):
        points += -3 * own_beside(view, action)
    # 6. Lay lava: plus 1 per rival piece beside it.
    if lays_lava(action):
        points += rivals_beside(view, action)
    # 7. Lay lava, with 1 or more own pieces killed: -8.
    if lays_lava(action) and own_killed(view, action) >= 1:
        points += -8
    # 8. Lay lava, with 1 or more rival pieces killed: +7, minus 1 per step out.
    if lays_lava(action) and rivals_killed(view, action) >= 1:
        points += 7 - steps_out(view, action)
    # 9. Run from a square if it is threatened: +7, minus 2 per step short.
    if moves_from(action) and is_threatened(view, action):
        points += 7 - 2 * shortfall(view, action)
    # 10. Run from a square, with 1 or fewer steps out: -9.
    if moves_from(action) and steps_out(view, action) <= 1:
        points += -9
    # 11. Run from a square, with no steps short: +2, plus 1 per own piece in the city.
    if moves_from(action) and shortfall(view, action) <= 0:
        points += 2 + in_city(view)
    # 12. Run from a square, with 2 or more steps out: plus 4 per rival piece there.
    if moves_from(action) and steps_out(view, action) >= 2:
        points += 4 * rivals_there(view, action)
    # 13. Run to a square: minus 5 per step out.
    if moves_to(action):
        points += -5 * steps_out(view, action)
    # 14. Run to a square if it is threatened: -2.
    if moves_to(action) and is_threatened(view, action):
        points += -2
    # 15. Pass: -9.
    if action == PASS:
        points += -9
    # Settle: also add the square's points on the map.
    if settles(action):
        points += MAP[square_of(view, action)]
    return points
