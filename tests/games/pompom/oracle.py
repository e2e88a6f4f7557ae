"""Pom Pom, written from the rules alone and kept slow and plain so that it can be read as right.

It shares no code with the engine, so that a mistake in one shows up as a difference.
"""

from ..referee import Referee, actions, object_of

SEASONS = ["spring", "summer", "autumn", "winter"]
KINDS = ["fruit", "veg"]
PRODUCE = [f"{season}-{kind}-{n}" for season in SEASONS for kind in KINDS for n in range(1, 7)]
CALAMITIES = {"frost": "spring", "drought": "summer", "hail": "autumn", "vole": "winter"}


def value(card):
    return int(card.split("-")[2])


def check_deal(players, rules, deal):
    assert 2 <= players <= 6
    pile = deal["pile"]
    assert sorted(pile) == sorted(PRODUCE + list(CALAMITIES) + ["market"] * 3), "wrong cards"
    places = [place for place, card in enumerate(pile) if card == "market"]
    # The cuts are counted in the 52 other cards, so earlier Market cards are left out.
    first, second, third = (place - earlier for earlier, place in enumerate(places))
    assert abs(first - 18) <= rules["cut_jitter"], f"first Market card after card {first}"
    assert abs(second - 35) <= rules["cut_jitter"], f"second Market card after card {second}"
    assert third == 52, f"third Market card after card {third}"


class Oracle(Referee):
    def __init__(self, players, rules, deal):
        check_deal(players, rules, deal)
        self.rules = rules
        self.pile = list(deal["pile"])
        self.row = [self.pile.pop(0) for _ in range(rules["row_size"])]
        self.compost = []  # includes spent insurance, but no Market card that nobody took
        self.hands = [[] for _ in range(players)]
        self.known = [set() for _ in range(players)]
        self.insurance = [0] * players
        self.insurance_taken = [0] * players
        self.insurance_used = [0] * players
        self.market_turns = []
        self.sales = []  # (seat, season, value, market 1-3)
        super().__init__(players)

    def game(self):
        seat = 0
        while True:
            self.turn += 1
            market_opens = yield from self.take_turn(seat)
            if market_opens:
                yield from self.hold_market(seat)
                if self.was_last_market():
                    return
                if self.rules["insurance"]:
                    yield from self.offer_insurance(seat)
            seat = self.left_of(seat)

    # A turn

    def take_turn(self, seat):
        """Returns whether the turn uncovered a Market card."""
        may_propose = {"propose"} if self.can_refresh() else set()
        action = yield seat, self.turn_actions(seat) | may_propose
        if action == "propose":
            agreed = yield from self.vote(seat)
            if agreed and self.refresh():
                return True
            action = yield seat, self.turn_actions(seat)

        if action == "draw":
            self.hands[seat].append(self.pile.pop(0))
            return self.set_market_aside()

        card = object_of(action)
        if action.startswith("take "):
            self.row[self.row.index(card)] = self.pile.pop(0)
            self.hands[seat].append(card)
            self.known[seat].add(card)
            return self.set_market_aside()

        self.discard(seat, card)
        if card in CALAMITIES:
            yield from self.strike(seat, CALAMITIES[card])
        return False

    def turn_actions(self, seat):
        held = self.hands[seat] + ["insurance"] * self.insurance[seat]
        return {"draw"} | actions("take", self.row) | actions("compost", held)

    def set_market_aside(self):
        if self.pile[0] != "market":
            return False
        self.pile.pop(0)
        return True

    def can_refresh(self):
        cards = len(self.pile) - self.pile.count("market")
        return self.rules["refresh"] and cards >= self.rules["row_size"]

    def vote(self, proposer):
        for seat in self.round_from(proposer)[1:]:
            if (yield seat, {"agree", "refuse"}) == "refuse":
                return False
        return True

    def refresh(self):
        """Returns whether the refill uncovered a Market card."""
        self.compost += self.row
        self.row = []
        uncovered = 0
        for _ in range(self.rules["row_size"]):
            self.row.append(self.pile.pop(0))
            uncovered += self.set_market_aside()
        assert uncovered <= 1, "the options' ranges keep Market cards more than a row apart"
        return uncovered == 1

    def strike(self, composter, season):
        for seat in self.round_from(composter):
            produce = [card for card in self.hands[seat] if card.startswith(f"{season}-")]
            if produce:
                choices = produce + ["insurance"] * self.insurance[seat]
                card = object_of((yield seat, actions("lose", choices)))
                self.discard(seat, card)
                if card == "insurance":
                    self.insurance_used[seat] += 1

    def discard(self, seat, card):
        if card == "insurance":
            self.insurance[seat] -= 1
        else:
            self.give_up(seat, card)
        self.compost.append(card)

    def give_up(self, seat, card):
        self.hands[seat].remove(card)
        self.known[seat].discard(card)

    # A market

    def hold_market(self, revealer):
        self.market_turns.append(self.turn)
        for seat in self.round_from(revealer):
            while seasons := self.sellable(seat):
                action = yield seat, actions("sell", seasons) | {"pass"}
                if action == "pass":
                    break
                self.sell(seat, object_of(action))

    def held(self, seat, season, kind):
        return [card for card in self.hands[seat] if card.startswith(f"{season}-{kind}-")]

    def sold(self, seat):
        return {season: worth for seller, season, worth, _ in self.sales if seller == seat}

    def sellable(self, seat):
        return [
            season
            for season in SEASONS
            if season not in self.sold(seat) and all(self.held(seat, season, k) for k in KINDS)
        ]

    def sell(self, seat, season):
        basket = [max(self.held(seat, season, kind), key=value) for kind in KINDS]
        for card in basket:
            self.give_up(seat, card)
        self.sales.append((seat, season, sum(map(value, basket)), len(self.market_turns)))

    def was_last_market(self):
        sold_out = any(len(self.sold(seat)) == 4 for seat in range(self.players))
        return len(self.market_turns) == 3 or (self.rules["early_end"] and sold_out)

    def offer_insurance(self, revealer):
        for seat in self.round_from(revealer):
            if (yield seat, {"insure", "pass"}) == "insure":
                self.insurance[seat] += 1
                self.insurance_taken[seat] += 1
                return

    # Score

    def score(self, seat):
        hand = self.hands[seat]
        unsold = sum(value(card) for card in hand if card not in CALAMITIES)
        penalties = sum(card in CALAMITIES for card in hand) + self.insurance[seat]
        return sum(self.sold(seat).values()) - unsold - self.rules["penalty"] * penalties

    def scores(self):
        return [self.score(seat) for seat in range(self.players)]

    def standings(self):
        return self.scores()
