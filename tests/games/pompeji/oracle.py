"""Pompeji, written from the rules alone and kept slow and plain so that it can be read as right.

It shares no code with the engine, so that a mistake in one shows up as a difference.
"""

from collections import Counter, namedtuple
from string import ascii_lowercase

from ..referee import Referee, actions, object_of

# Pieces of one colour are alike in play. The number lets us tell the one that has just moved, and
# the home (where it was first settled) is for the statistics.
Piece = namedtuple("Piece", "seat number home")

DIRECTIONS = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}
FATES = ["omen", "buried", "cut_off", "left_behind"]


def check_deal(players, rules, deal, board):
    assert 2 <= players <= 4
    hands, deck = deal["hands"], deal["deck"]
    assert [len(hand) for hand in hands] == [4] * players, "each player gets four cards"

    box = Counter({name: building["cards"] for name, building in board["buildings"].items()})
    in_deck = [card for card in deck if card not in ("ad79", "omen", "eruption")]
    in_hands = [card for hand in hands for card in hand]
    assert Counter(in_deck + in_hands) <= box, "cards that the box does not hold"
    assert len(in_deck) == 8 + box.total() - 28, "wrong number of building cards in the deck"
    assert deck.count("omen") == rules["omens"], "wrong number of Omens"
    assert deck.count("ad79") == deck.count("eruption") == 1
    assert deck[8] == "ad79" and all(card in box for card in deck[:8]), "wrong top of the deck"
    below = len(deck) - 1 - deck.index("eruption")
    assert below <= rules["eruption_window"], f"{below} cards lie under the eruption"

    tiles = Counter({symbol: vent["tiles"] for symbol, vent in board["vents"].items()})
    if rules["dual_vents"]:
        tiles.update("/".join(sides) for sides in board["dual_tiles"])
    assert Counter(deal["bag"]) == tiles, "wrong tiles in the bag"


def street_map(board):
    """For each square of the city, its neighbours by direction."""
    names = {
        (column, row): f"{ascii_lowercase[column]}{row + 1}"
        for column in range(board["columns"])
        for row in range(board["rows"])
    }
    names = {place: name for place, name in names.items() if name not in board["outside"]}
    return {
        name: {
            direction: names[column + across, row + down]
            for direction, (across, down) in DIRECTIONS.items()
            if (column + across, row + down) in names
        }
        for (column, row), name in names.items()
    }


class Oracle(Referee):
    def __init__(self, players, rules, deal, board):
        check_deal(players, rules, deal, board)
        self.rules = rules
        self.neighbours = street_map(board)
        self.gates = set(board["gates"])
        self.vent_of = {symbol: vent["square"] for symbol, vent in board["vents"].items()}
        self.vents = set(self.vent_of.values())

        self.spaces = dict(board["neutral"])
        self.neutral = set(board["neutral"])
        self.colour = {name: building["colour"] for name, building in board["buildings"].items()}
        # Each neutral square is a building of its own, which matters to `relatives_spread`.
        self.building_at = {square: f"neutral {square}" for square in self.neutral}
        self.part_at = {}
        for name, building in board["buildings"].items():
            for part in building["parts"]:
                for square, spaces in part.items():
                    self.spaces[square] = spaces
                    self.building_at[square] = name
                    self.part_at[square] = set(part)

        self.hands = [list(hand) for hand in deal["hands"]]
        self.deck = list(deal["deck"])
        self.bag = list(deal["bag"])
        self.supply = [rules["pieces"]] * players
        self.ad79_drawn = False
        self.standing = {square: [] for square in self.neighbours}  # longest there first
        self.lava = {}  # square -> symbol

        self.placed = [0] * players
        self.relatives = [0] * players
        self.saved = [0] * players
        self.lost = [Counter(dict.fromkeys(FATES, 0)) for _ in range(players)]
        self.eruption_turn = None
        self.escapes = []  # (seat, lava turn, square that the move started from)
        self.covered = {}  # square -> lava turn
        self.settled = Counter()
        self.settlers_saved = Counter()
        super().__init__(players)

    @property
    def city(self):
        """The seat of each piece, for the squares that hold any."""
        return {square: [p.seat for p in here] for square, here in self.standing.items() if here}

    @property
    def lava_turn(self):
        return self.turn - self.eruption_turn

    def game(self):
        seat = 0
        while self.eruption_turn is None:
            self.turn += 1
            yield from self.play_card(seat)
            yield from self.draw(seat)
            seat = self.left_of(seat)

        while self.bag and self.occupied():
            self.turn += 1
            yield from self.lay(seat, self.bag.pop(0))
            if self.lava_turn > self.rules["opening_tiles"]:
                yield from self.run(seat)
            seat = self.left_of(seat)

        for square in self.occupied():
            self.lose_all(square, "left_behind")

    def occupied(self):
        return [square for square, pieces in self.standing.items() if pieces]

    def lift(self, seat, square):
        """Takes off the board the seat's piece that has stood longest on the square."""
        piece = next(piece for piece in self.standing[square] if piece.seat == seat)
        self.standing[square].remove(piece)
        return piece

    def lose_all(self, square, fate):
        for piece in self.standing[square]:
            self.lost[piece.seat][fate] += 1
        self.standing[square] = []

    # Before the eruption

    def play_card(self, seat):
        card = object_of((yield seat, actions("card", self.hands[seat])))
        self.hands[seat].remove(card)

        building = {square for square, name in self.building_at.items() if name == card}
        wild = self.rules["wild_cards"] and not self.free(building)
        squares = self.free(self.spaces if wild else building)
        if not self.supply[seat] or not squares:
            return
        may_pass = set() if self.rules["must_place"] else {"pass"}
        action = yield seat, actions("place", squares) | may_pass
        if action == "pass":
            return

        square = object_of(action)
        relatives = 0 if wild else self.relatives_due(building, self.part_at[square])
        self.settle(seat, square)
        self.placed[seat] += 1
        if relatives:
            yield from self.bring_relatives(seat, card, self.part_at[square], relatives)

    def free(self, squares):
        return {square for square in squares if len(self.standing[square]) < self.spaces[square]}

    def settle(self, seat, square):
        self.standing[square].append(Piece(seat, self.supply[seat], square))
        self.supply[seat] -= 1
        self.settled[square] += 1

    def relatives_due(self, building, part):
        if self.rules["relatives_from"] == "ad79" and not self.ad79_drawn:
            return 0
        squares = {"building": building, "part": part}[self.rules["relatives_count"]]
        return sum(len(self.standing[square]) for square in squares)

    def bring_relatives(self, seat, card, part, count):
        allowed = self.neutral | {
            square
            for square, name in self.building_at.items()
            if square not in self.neutral and self.colour[name] == self.colour[card]
        }
        if self.rules["relatives_spread"]:
            allowed -= part
        for _ in range(count):
            if not self.supply[seat] or not self.free(allowed):
                return
            action = yield seat, actions("relative", self.free(allowed)) | {"pass"}
            if action == "pass":
                return
            square = object_of(action)
            self.settle(seat, square)
            self.relatives[seat] += 1
            if self.rules["relatives_spread"]:
                allowed = {s for s in allowed if self.building_at[s] != self.building_at[square]}

    def draw(self, seat):
        while True:
            card = self.deck.pop(0)
            if card == "ad79":
                self.ad79_drawn = True
            elif card == "omen":
                yield from self.omen(seat)
            elif card == "eruption":
                self.eruption_turn = self.turn
                return
            else:
                self.hands[seat].append(card)
                return

    def omen(self, seat):
        action = yield seat, actions("omen", self.occupied()) | {"pass"}
        if action == "pass":
            return
        square = object_of(action)
        victim = int(object_of((yield seat, actions("victim", self.city[square]))))
        self.lift(victim, square)
        self.lost[victim]["omen"] += 1

    # Laying

    def lay(self, seat, tile):
        sides = [symbol for symbol in tile.split("/") if self.lava_squares(symbol)]
        if not sides:
            return
        symbol = object_of((yield seat, actions("side", sides))) if "/" in tile else tile
        square = object_of((yield seat, actions("lava", self.lava_squares(symbol))))
        self.lava[square] = symbol
        self.covered[square] = self.lava_turn

        self.lose_all(square, "buried")
        for trapped in set(self.occupied()) - self.squares_with_a_way_out():
            self.lose_all(trapped, "cut_off")

    def lava_squares(self, symbol):
        vent = self.vent_of[symbol]
        tiles = [square for square, shown in self.lava.items() if shown == symbol]
        if self.rules["first_tile"] == "on" and not tiles:
            return {vent}
        return {
            square
            for source in [vent, *tiles]
            for square in self.neighbours[source].values()
            if self.is_open(square)
        }

    def is_open(self, square):
        return square not in self.lava and square not in self.vents

    def squares_with_a_way_out(self):
        found = set()
        waiting = list(self.gates)
        while waiting:
            square = waiting.pop()
            if square not in found and self.is_open(square):
                found.add(square)
                waiting += self.neighbours[square].values()
        return found

    # Moving

    def run(self, seat):
        resting = None
        for _ in range(2):
            starts = [
                square
                for square, pieces in self.standing.items()
                if any(piece.seat == seat and piece != resting for piece in pieces)
                and self.destinations(square, 1)
            ]
            if not starts:
                return
            action = yield seat, actions("from", starts) | {"pass"}
            if action == "pass":
                return

            start = object_of(action)
            crowd = len(self.standing[start])
            own = sum(seats.count(seat) for seats in self.city.values())
            goal = object_of((yield seat, actions("to", self.destinations(start, crowd))))

            piece = self.lift(seat, start)
            if goal == "out":
                self.saved[seat] += 1
                self.escapes.append((seat, self.lava_turn, start))
                self.settlers_saved[piece.home] += 1
            else:
                self.standing[goal].append(piece)
            may_go_again = self.rules["double_move"] and (crowd == 1 or own == 1)
            resting = None if may_go_again else piece

    def destinations(self, start, steps):
        # "Never back" needs no check: dropping the detour from a walk that doubles back leaves a
        # shorter walk to the same square, with no more bends.
        found = set()
        walks = {(start, None, 0)}  # where it has got to, its heading, the bends that count
        for _ in range(steps):
            if any(square in self.gates for square, _, _ in walks):
                found.add("out")
            longer = set()
            for square, heading, bends in walks:
                for direction, ahead in self.neighbours[square].items():
                    bend = self.rules["one_bend"] and heading not in (None, direction)
                    if self.is_open(ahead) and bends + bend <= 1:
                        longer.add((ahead, direction, bends + bend))
            walks = longer
            found |= {square for square, _, _ in walks}
        return found - {start}

    # The end

    def scores(self):
        return list(self.saved)

    def standings(self):
        return [(saved, -lost.total()) for saved, lost in zip(self.saved, self.lost, strict=True)]
