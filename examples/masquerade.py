"""A game of peeking and swapping hands: pomsim run examples/masquerade.py random

It is in the manner of Love Letter. Hold one guest. On your turn draw a second, and play one of the
two. The last player left wins, or else the one who holds the highest rank when the deck runs out.
"""

from simulate.kit import (  # isort: skip
    SEATS, Actions, Cards, Game, State, action, hidden, per_seat, private, zone,
)  # fmt: skip

GUESTS = Cards(
    {
        "gossip": {"rank": 1, "copies": 5},  # name a rival's guest: if right, the rival is out
        "spy": {"rank": 2, "copies": 2},  # look at a rival's guest
        "duellist": {"rank": 3, "copies": 2},  # compare with a rival in private: the lower is out
        "chaperone": {"rank": 4, "copies": 2},  # nobody may choose you until your next turn
        "usher": {"rank": 5, "copies": 2},  # a rival discards, and draws anew
        "dancer": {"rank": 6, "copies": 1},  # swap guests with a rival
        "poet": {"rank": 7, "copies": 1},
        "host": {"rank": 8, "copies": 1},  # whoever discards the host is out
    }
)


class Ball(State):
    deck = hidden(zone(GUESTS, full=True))
    aside = hidden(zone(GUESTS))
    hand = private(zone(GUESTS))
    played = per_seat(zone(GUESTS))
    out = per_seat(bool)
    shielded = per_seat(bool)


class Do(Actions):
    play = action(guest=GUESTS)  # with no effect on a rival
    use = action(guest=GUESTS, rival=SEATS)
    accuse = action(rival=SEATS, guest=GUESTS)  # with a gossip


game = Game("masquerade", Ball, Do, players=range(2, 5), default_players=3)


@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)
    state.deck.deal(state.aside)
    for hand in state.hand:
        state.deck.deal(hand)
    state.deck.deal(state.hand[0])


@game.legal
def legal(view, allow):
    rivals = [
        seat
        for seat in range(view.players)
        if seat != view.seat and not (view.out[seat] or view.shielded[seat])
    ]
    for guest in view.hand:
        needs_rival = guest not in ("chaperone", "poet", "host")
        allow(Do.play(guest), when=not (needs_rival and len(rivals)))
        for rival in rivals:
            allow(Do.use(guest, rival), when=needs_rival and guest != "gossip")
            for named in GUESTS:
                allow(Do.accuse(rival, named), when=guest == "gossip" and named != "gossip")


def knock_out(state, seat):
    state.out[seat] = True
    state.hand[seat].move_all(state.played[seat])


def use(state, guest, rival):
    mine, theirs = state.hand[state.seat], state.hand[rival]
    if guest == "spy":
        theirs.show(state.seat)
    elif guest == "dancer":
        mine.swap(theirs)
    elif guest == "duellist":
        mine.show(rival)
        theirs.show(state.seat)
        if mine[0] != theirs[0]:
            knock_out(state, rival if mine[0] > theirs[0] else state.seat)
    else:
        state.out[rival] = theirs[0] == "host"
        theirs.move_all(state.played[rival])
        if not state.out[rival]:
            (state.deck if state.deck else state.aside).deal(theirs)


@game.apply
def apply(state, action):
    seat = state.seat
    if action in Do.accuse:
        rival, named = Do.accuse.rival(action), Do.accuse.guest(action)
        state.hand[seat].move(GUESTS.gossip, state.played[seat])
        if named in state.hand[rival]:
            knock_out(state, rival)
        else:
            state.hand[rival].lacks_card(named)
    elif action in Do.use:
        state.hand[seat].move(Do.use.guest(action), state.played[seat])
        use(state, Do.use.guest(action), Do.use.rival(action))
    else:
        state.hand[seat].move(Do.play.guest(action), state.played[seat])
        state.shielded[seat] = Do.play.guest(action) == "chaperone"
        if Do.play.guest(action) == "host":
            knock_out(state, seat)
    state.over = not state.deck or state.out.count(False) == 1
    if not state.over:
        state.end_turn()
        while state.out[state.seat]:
            state.seat = (state.seat + 1) % state.players
        state.shielded[state.seat] = False
        state.deck.deal(state.hand[state.seat])


@game.score
def score(state, seat):
    return 0 if state.out[seat] else GUESTS.rank[state.hand[seat][0]]
