"""What cannot occur in a position of each classic, beyond what the kit and `derive` refuse."""

from collections.abc import Callable
from functools import cache

from simulate.core.game import GameSpec
from simulate.core.rng import Rng
from simulate.kit.positions.forms import Draft, refuse

_SUIT_SIZE, _PASSED = 13, 3


def _require_turn(draft: Draft, latest: int) -> None:
    """A turn that is left out stands at its earliest, so only a late one is wrong."""
    if "turn" in draft.typed and draft["turn"] > latest:
        refuse("turn", f"it is {draft['turn']}, but by the rest it is at most {latest}.")


def _pig(draft: Draft) -> None:
    view, blank = draft.view, draft.setup.start
    opening = blank._with_memories(bytes(blank), b"", writable=True)
    draft.setup.game.rules.deal(opening, Rng(0))
    for seat, (banked, start) in enumerate(zip(view.banked, opening.banked, strict=True)):
        if banked >= view.goal:
            refuse(
                "banked", f"seat {seat} has {banked}, and {view.goal} wins, so the game is over."
            )
        if banked < start:
            refuse("banked", f"seat {seat} has {banked}, but began with {start} and can lose none.")
    if view.at_risk < 0 or view.at_risk == 1:
        refuse("at_risk", f"it is {view.at_risk}, but is 0 or a sum of faces from 2 to 6.")
    if (total := view.banked[view.seat] + view.at_risk) >= view.goal:
        refuse(
            "at_risk",
            f"with banked, seat {view.seat} has {total}, and {view.goal} wins at once, so the game "
            "is over.",
        )
    if (mover := (view.turn - 1) % view.players) != view.seat:
        refuse("turn", f"turn {view.turn} is seat {mover}'s, not {view.seat}'s. Leave it out.")


def _shut_the_box(draft: Draft) -> None:
    shut = draft.shown("shut")
    if shut == [1]:
        refuse("shut", "two dice make at least 2, so tile 1 cannot be shut alone.")
    _require_turn(draft, 1 + len(shut) - (1 in shut))


def _require_one_card_each(draft: Draft) -> None:
    if len(draft["hand"]) != 1:
        refuse("hand", f"it has {len(draft['hand'])} cards, and needs 1.")
    draft.require("hand_size", [1, 1], "the deal")


def _kuhn_poker(draft: Draft) -> None:
    _require_one_card_each(draft)
    draft.require("deck_size", 1, "the deal")


def _leduc_poker(draft: Draft) -> None:
    _require_one_card_each(draft)
    draft.require("deck_size", 4 - len(draft["board"]), "the deal and the board")


def _can_have_gone(first: list[int], second: list[int], wins: int, ties: int) -> bool:
    """Whether the bids pair up so that seat 0 wins and ties so often, in whichever order typed."""
    # By the set of second bids that are paired, the tallies (wins, ties) that can be reached. Each
    # is one bit of a number, so that a shift adds a win or a tie to all of them.
    win, tie, reached = _SUIT_SIZE + 1, 1, {0: 1}
    for bid in first:
        before, reached = reached, {}
        for paired, tallies in before.items():
            for other in second:
                if not paired >> other & 1:
                    shift = win if bid > other else tie if bid == other else 0
                    key = paired | 1 << other
                    reached[key] = reached.get(key, 0) | tallies << shift
    (tallies,) = reached.values()
    return bool(tallies >> wins * win + ties * tie & 1)


def _goofspiel(draft: Draft) -> None:
    if len(draft["prize"]) != 1:
        refuse("prize", f"it has {len(draft['prize'])} cards, and needs the 1 that is face up.")
    (first, second), taken, ties = draft["spent"], draft["taken"], len(draft["discarded"])
    for seat, (hand, spent) in enumerate(zip(draft["hand"], draft["spent"], strict=True)):
        if sorted(hand + spent) != list(range(_SUIT_SIZE)):
            refuse("hand", f"with spent, seat {seat} must have each card from 1 to 13 once.")
    rounds = sum(map(len, taken)) + ties
    if not len(first) == len(second) == rounds:
        refuse(
            "spent",
            f"the seats have bid {len(first)} and {len(second)} times, but taken and discarded "
            f"have {rounds} prizes.",
        )
    if not _can_have_gone(first, second, len(taken[0]), ties):
        refuse(
            "taken",
            f"the bids in spent cannot have won {len(taken[0])} and {len(taken[1])} prizes, with "
            f"{ties} discarded.",
        )
    _require_turn(draft, rounds + 1)


def _four_in_a_row(draft: Draft) -> None:
    stacks = [
        [d for d in reversed(column) if d >= 0] for column in zip(*draft["board"], strict=True)
    ]

    discs = sum(map(len, stacks))

    @cache
    def can_go_on(heights: tuple[int, ...]) -> bool:
        """Whether the seats can drop all the discs above these heights, by turns."""
        dropped = sum(heights)
        return dropped == discs or any(
            can_go_on((*heights[:column], height + 1, *heights[column + 1 :]))
            for column, height in enumerate(heights)
            if stacks[column][height : height + 1] == [dropped % 2]
        )

    if not can_go_on((0,) * len(stacks)):
        refuse("board", "these discs cannot have been dropped by turns, with seat 0 first.")


def _hearts(draft: Draft) -> None:
    draft.require("deck_size", 0, "the deal")
    if draft.shown("passing") == "none":
        passed, held = [0] * 4, _hearts_in_play(draft)
    else:
        passed = _hearts_passed(draft)
        held = [_SUIT_SIZE - cards for cards in passed]
    for name, sizes in (("passed", passed), ("hand", held)):
        if len(draft[name]) != sizes[draft.owner]:
            refuse(name, f"it has {len(draft[name])} cards, and needs {sizes[draft.owner]}.")
        draft.require(f"{name}_size", sizes, "seat, passing and the cards played")
    _require_turn(draft, 8 + 4 * _SUIT_SIZE - sum(held))  # with the passes, and a seat's default


def _hearts_passed(draft: Draft) -> list[int]:
    """How many cards each seat has passed."""
    if draft["trick"] or any(draft["taken"]):
        refuse("passing", "cards have been played, so it must be none.")
    mover = draft.view.seat
    begun = min(draft["passed_size"][mover], _PASSED - 1)
    return [_PASSED if seat < mover else begun if seat == mover else 0 for seat in range(4)]


def _hearts_in_play(draft: Draft) -> list[int]:
    """How many cards each seat holds."""
    trick, taken = draft.shown("trick"), draft.shown("taken")
    if len(trick) > 3:
        refuse("trick", f"it has {len(trick)} cards, but is taken at the fourth.")
    for seat, cards in enumerate(taken):
        if len(cards) % 4:
            refuse("taken", f"seat {seat} has {len(cards)} cards, which is not whole tricks of 4.")
    leader, tricks = (draft.view.seat - len(trick)) % 4, sum(map(len, taken)) // 4
    if tricks and not taken[leader]:
        refuse("taken", f"seat {leader} leads this trick, so it must have taken the last.")
    if not any(game.base and _has_own_legal(game) for game in draft.setup.game.lineage()):
        _require_first_lead(draft, trick, taken)
    return [_SUIT_SIZE - tricks - ((seat - leader) % 4 < len(trick)) for seat in range(4)]


def _has_own_legal(game: GameSpec) -> bool:
    return "legal" in game.source.own_roles


def _require_first_lead(draft: Draft, trick: list[str], taken: list[list[str]]) -> None:
    if any(taken):
        if not any("2C" in cards for cards in taken):
            refuse("taken", "2C leads the first trick, so somebody has taken it.")
    elif trick:
        if trick[0] != "2C":
            refuse("trick", f"the first trick is led with 2C, not {trick[0]}.")
    elif ("2C" in draft.shown("hand")) != (draft.owner == draft.view.seat):
        refuse("seat", "the seat that holds 2C leads the first trick.")


CHECKS: dict[str, Callable[[Draft], None]] = {
    "pig": _pig,
    "shut_the_box": _shut_the_box,
    "kuhn_poker": _kuhn_poker,
    "leduc_poker": _leduc_poker,
    "goofspiel": _goofspiel,
    "four_in_a_row": _four_in_a_row,
    "hearts": _hearts,
}
