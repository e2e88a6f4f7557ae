"""What the two oracles share: stepping through a game that is written as a generator."""


class Referee:
    """Drives `game()`, a generator that yields (seat, legal names) and is sent the chosen name.

    A subclass sets up its table first, because this constructor runs up to the first decision.
    Once the game is over, `seat` is None and `legal` is empty.
    """

    def __init__(self, players):
        self.players = players
        self.turn = 0
        self.over = False
        self._game = self.game()
        self._advance(None)

    def game(self):
        raise NotImplementedError

    def standings(self):
        """One comparable value for each seat; the highest wins."""
        raise NotImplementedError

    def play(self, action):
        assert not self.over, f"{action!r} was played after the end of the game"
        assert action in self.legal, f"{action!r} is not among {sorted(self.legal)}"
        self._advance(action)

    def win_shares(self):
        standings = self.standings()
        best = max(standings)
        return [1 / standings.count(best) if mine == best else 0.0 for mine in standings]

    def left_of(self, seat):
        return (seat + 1) % self.players

    def round_from(self, seat):
        return [(seat + step) % self.players for step in range(self.players)]

    def _advance(self, action):
        try:
            self.seat, self.legal = self._game.send(action)
        except StopIteration:
            self.over, self.seat, self.legal = True, None, set()
        else:
            assert self.legal, "a decision must offer at least one action"


def actions(verb, things):
    return {f"{verb} {thing}" for thing in things}


def object_of(action):
    return action.split(" ", 1)[1]
