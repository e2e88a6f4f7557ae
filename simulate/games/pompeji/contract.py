"""Pompeji as the engine sees it."""

import json
from importlib.resources import files
from typing import Any

from simulate.core.errors import InputError
from simulate.core.game import Game, ReadFile, Setup
from simulate.games.pompeji import actions, dealing, rules
from simulate.games.pompeji.metrics import METRICS
from simulate.games.pompeji.notation import NOTATION
from simulate.games.pompeji.options import EDITIONS, OPTIONS, STANDARD_BOARD, resolve
from simulate.games.pompeji.questions import QUESTIONS
from simulate.games.pompeji.state import SET_ASIDE, State, View
from simulate.games.pompeji.tables import build_rules
from simulate.kit.outcomes import best_seats, shared_equally


def _standard_board() -> bytes:
    return files(__package__).joinpath("board.json").read_bytes()


def _board(name: str, read: ReadFile) -> dict[str, Any]:
    if name == STANDARD_BOARD:  # a test checks it, which spares every run pydantic's start-up
        return dict(json.loads(_standard_board()))
    from simulate.games.pompeji.board import parse_board

    return parse_board(read(name), name)


def _set_up(players: int, given: dict[str, Any], read: ReadFile) -> Setup:
    options = resolve(players, given)
    board = _board(options["board"], read)
    record = build_rules(players, options, board)
    lower_deck = record.card_count - SET_ASIDE + record.omens
    if record.eruption_window > lower_deck:
        raise InputError(
            f"The board {options['board']} has too few 'cards' for eruption_window="
            f"{record.eruption_window}: with {record.omens} Omens, {lower_deck} lie under AD 79."
        )
    return Setup(
        GAME,
        players,
        options,
        State(players=players, turn=1, rules=record, _dealt=True),
        (0, options["pieces"]),
        board,
    )


_winners = best_seats(rules.score, rules.tie_break)
GAME = Game(
    name="pompeji",
    title="Pompeji",
    aliases=("pompeii",),
    version=1,
    players=range(2, 5),
    options=OPTIONS,
    set_up=_set_up,
    view=View,
    state=State,
    deal=dealing.deal,
    deal_unseen=dealing.deal_unseen,
    count_legal=actions.count_legal,
    nth_legal=actions.nth_legal,
    is_legal=actions.is_legal,
    apply=rules.apply,
    score=rules.score,
    winners=_winners,
    share=shared_equally(_winners),
    payoff=shared_equally(_winners),
    standing=rules.standing,
    metrics=METRICS,
    notation=NOTATION,
    questions=QUESTIONS,
    variants=(
        *({"edition": edition} for edition in EDITIONS),
        {"one_bend": True, "dual_vents": True, "pieces": 60, "omens": 12, "opening_tiles": 0},
        {"pieces": 1, "eruption_window": 0, "omens": 12, "opening_tiles": 20},
    ),
    board_file=_standard_board,
)
