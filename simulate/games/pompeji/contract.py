"""Pompeji as a game of the kit, with its own actions, sampling, statistics and words."""

import json
from importlib.resources import files
from typing import Any

from simulate.core.boards import BOARD, with_numbers
from simulate.core.errors import InputError
from simulate.core.game import Knowledge, Learning, Look, ReadFile, Setup
from simulate.games.pompeji import actions, dealing, rules
from simulate.games.pompeji.features.declared import NEWER_WORDS, OfMove, OfPosition
from simulate.games.pompeji.features.moves import describe_moves
from simulate.games.pompeji.features.position import describe_position
from simulate.games.pompeji.metrics import METRICS
from simulate.games.pompeji.notation import NOTATION, named_cards
from simulate.games.pompeji.options import EDITIONS, OPTIONS, STANDARD_BOARD, resolve
from simulate.games.pompeji.questions import questions
from simulate.games.pompeji.state import SET_ASIDE, Pompeji
from simulate.games.pompeji.tables import build_rules
from simulate.kit.packed import PackedGame
from simulate.kit.spaces import space_of_module
from simulate.kit.starts import Configured, OwnOptions


def _standard_board() -> bytes:
    return files(__package__).joinpath("board.json").read_bytes()


def _board(name: str, read: ReadFile) -> dict[str, Any]:
    if name == STANDARD_BOARD:  # a test checks it, which spares every run pydantic's start-up
        return dict(json.loads(_standard_board()))
    from simulate.games.pompeji.board import parse_board

    return parse_board(read(name), name)


def _edited(board: dict[str, Any], name: str, edits: dict[str, int]) -> dict[str, Any]:
    from simulate.games.pompeji.board import parse_board

    changes = ", ".join(f"{key}={value}" for key, value in edits.items())
    return parse_board(json.dumps(with_numbers(board, edits)).encode(), f"{name} with {changes}")


def _configure(players: int, given: dict[str, Any], read: ReadFile) -> Configured:
    options = resolve(players, given)
    board = _board(options["board"], read)
    if edits := {name: value for name, value in given.items() if name.startswith(f"{BOARD}.")}:
        board = _edited(board, options["board"], edits)
    record = build_rules(players, options, board)
    lower_deck = record.card_count - SET_ASIDE + record.omens
    if record.eruption_window > lower_deck:
        raise InputError(
            f"The board {options['board']} has too few 'cards' for eruption_window="
            f"{record.eruption_window}: with {record.omens} Omens, {lower_deck} lie under AD 79."
        )
    return Configured(options, {"rules": record}, (0, options["pieces"]), board)


def _form(setup: Setup) -> Any:
    from simulate.games.pompeji.form import PompejiForm

    return PompejiForm(setup)


def _terms() -> Any:
    from simulate.games.pompeji.terms import TERMS

    return TERMS.vocabulary


game = PackedGame(
    "pompeji",
    Pompeji,
    space_of_module(actions, NOTATION.action, allow_all=actions.allow_targets),
    aliases=("pompeii",),
    players=range(2, 5),
    default_players=4,
    max_turns=512,
    options=OwnOptions(
        OPTIONS,
        _configure,
        trials=(
            *({"edition": edition} for edition in EDITIONS),
            {"one_bend": True, "dual_vents": True, "pieces": 60, "omens": 12, "opening_tiles": 0},
            {"pieces": 1, "eruption_window": 0, "omens": 12, "opening_tiles": 20},
        ),
    ),
    knowledge=Knowledge(dealing.deal_unseen),
    statistics=METRICS,
    questions=questions,
    cards=named_cards,
    look=Look(NOTATION, _form, pages="pompeji", board_file=_standard_board),
    learning=Learning(bluffing=False, newer_words=NEWER_WORDS, terms=_terms),
)
game.setup(dealing.deal)
game.legal(rules.legal)
game.apply(rules.apply)
game.score(rules.score)
game.tie_break(rules.tie_break)
game.standing(rules.standing)
game.features(OfPosition)(describe_position)
game.action_features(OfMove)(describe_moves)
GAME = game.GAME
