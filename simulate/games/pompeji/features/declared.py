"""The features by name. A player's file knows its weights by these names."""

from simulate.games.pompeji.grid import SQUARES
from simulate.games.pompeji.state import MAX_BUILDING, SEATS
from simulate.kit import Features, Names, feature

# By a tile. The last five are what the next tiles of its symbol could then do.
Harm = Names(
    *("killed", "killed_ready", "delayed", "stranded"),
    *("approached", "neared", "gate_approached", "may_cut_off", "may_delay"),
)
Hazard = Names("buried", "cut_off", "delayed", "lost_later", "delayed_later")
HAZARDS = len(Hazard)
Stand = Names("leaves", "reaches", "could_reach", "could_join")
SEAT, SQUARE, TWO = range(SEATS), range(SQUARES), range(2)
FEW, STEPS, SHORT, LEAD = range(5), range(8), range(-2, 4), range(-4, 5)
REMOTE, RISK, HALVES = range(3), range(7), range(-8, 9)
NEWER_WORDS = frozenset(
    {"front", "at_risk", "hope", "moves_left", "stake", "hope_lead", "best_hope_lead", "picked"}
    | {"may_cut_off", "may_delay", "could_join", "harms_by_stake", "hazard", "risk", "queue"}
    | {"risk_to_own", "risk_by_stake", "risk_from_rivals", "company_by_stake"}
)


class OfPosition(Features):
    phase = feature(phase=range(10), moves_made=range(3))
    deck, tiles, rounds_left = feature(), feature(), feature(rounds=range(13))
    deck_stage, opening_left = feature(stage=range(10)), feature(tiles=range(7))
    relatives_left, omens_left, ad79_drawn, open_gates = feature(), feature(), feature(), feature()
    saved, in_city, lost, supply = (feature(seat=SEAT) for _ in range(4))
    saved_lead, lost_lead = feature(seat=SEAT, lead=LEAD), feature(seat=SEAT, sign=range(-1, 2))
    best_lead, pieces_left = feature(lead=LEAD), feature(seat=SEAT, pieces=range(9))
    in_hand = feature(building=range(MAX_BUILDING + 1))
    settled = feature(is_rival=TWO, square=SQUARE)
    housed = feature(seat=SEAT, steps=STEPS, short=SHORT)
    fleeing = feature(seat=SEAT, steps=STEPS, short=SHORT, is_threatened=TWO)
    own_fleeing = feature(square=SQUARE)
    gate = feature(square=SQUARE, is_threatened=TWO)
    ready_pieces = feature(seat=SEAT, pieces=STEPS)
    rule = feature(number=range(8))
    front, at_risk = feature(square=SQUARE), feature(seat=SEAT, remoteness=REMOTE)
    hope, moves_left, stake = (feature(seat=SEAT) for _ in range(3))
    hope_lead, best_hope_lead = feature(seat=SEAT, halves=HALVES), feature(halves=HALVES, stage=FEW)
    picked = feature(remoteness=REMOTE, risk=RISK)


class OfMove(Features):
    # A card
    card_spaces, card_copies, card_unseen = feature(n=STEPS), feature(n=FEW), feature(n=STEPS)
    card_relatives, card_kin_spaces, card_own = feature(n=STEPS), feature(), feature()
    card_home = feature(square=SQUARE)
    card_filled = feature(square=SQUARE, crowd=range(1, 4))
    # A square to settle on, or to aim an Omen at
    home = feature(square=SQUARE)
    home_filled = feature(is_omen=TWO, square=SQUARE, crowd=range(1, 4))
    home_shared = feature(square=SQUARE)
    home_beside = feature(is_omen=TWO, is_rival=TWO)
    home_site = feature(steps=STEPS, spaces=FEW)
    home_crowd = feature(is_omen=TWO, steps=STEPS, crowd=FEW)
    home_own = feature(is_omen=TWO, own=FEW, others=FEW)
    home_left, relatives = feature(spaces=STEPS), feature(n=STEPS)
    home_cards = feature(held=FEW, unseen=FEW)
    is_relative, omen_on, omen_lead = feature(), feature(seat=SEAT), feature()
    victim, victim_lead, victim_pieces = feature(seat=SEAT), feature(), feature()
    # A tile
    harms, harms_by_lead = feature(harm=Harm, seat=SEAT), feature(harm=Harm)
    harms_best_rival, harms_by_stake = feature(harm=Harm), feature(harm=Harm, is_rival=TWO)
    on_gate, new_front, side_squares, side_rivals, side_own = (feature() for _ in range(5))
    # A piece's move
    stand = feature(stand=Stand, steps=STEPS, short=SHORT)
    company = feature(stand=Stand, own=FEW, others=FEW)
    danger, danger_to_own, danger_to_rivals = (feature(stand=Stand) for _ in range(3))
    tips = feature(stand=Stand, seat=SEAT)  # pieces whose way out in one move this decides
    tips_by_lead = feature(stand=Stand)
    stand_at = feature(stand=Stand, square=SQUARE, crowd=range(1, 4))
    stays_ready, moves_again = feature(stand=Stand, second=TWO), feature()
    escapes = feature(second=TWO)
    hazard = feature(stand=Stand, hazard=Hazard, is_ready=TWO)
    risk = feature(stand=Stand, risk=RISK, remoteness=REMOTE)
    risk_to_own, risk_by_stake, risk_from_rivals = (feature(stand=Stand) for _ in range(3))
    queue = feature(stand=Stand, short=range(-3, 3), own=range(1, 4), others=range(4))
    company_by_stake = feature(stand=Stand, short=range(-3, 3))
