"""What the page is sent of a game in progress. It holds only what the person's seat knows."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from reports.commands import story_of
from reports.commands.advise import best_moves, hint_in_brief, is_proven, with_words
from reports.names import presentable, renamed, seat_names
from reports.palette import STRATEGY_COLOURS
from reports.play.choices import choices_of, moves_in_words, prompt_of
from reports.play.rules import how_it_is_won, metrics_by_seat
from reports.tables import Cell
from reports.telling.recordings import told_steps
from reports.wording import capitalised
from simulate.core.game import Layout

if TYPE_CHECKING:
    from simulate import LiveGame, Result

_MOVES_IN_A_HINT = 5


def with_hands_sorted(layout: Layout, parts: dict[str, Any]) -> dict[str, Any]:
    """A person sorts a hand of suited cards. Any other zone keeps its order, which may matter."""
    shown = dict(parts)
    for field in layout.get("fields", ()):
        is_hand = field["visibility"] == "private" and field["item"]["type"] == "zone"
        if not is_hand or field["key"] not in parts:
            continue
        cards = layout["cards"][field["item"]["cards"]]
        if "suit" in cards[0]:
            places = defaultdict(int, {card["name"]: place for place, card in enumerate(cards)})
            shown[field["key"]] = [sorted(h, key=places.__getitem__) for h in parts[field["key"]]]
    return shown


def seats_in_words(game: "LiveGame") -> list[str]:
    seats: list[str] = renamed(game.trace.seats, seat_names(game.trace.seats))
    return seats


def page_state(game: "LiveGame") -> dict[str, Any]:
    recording = game.trace.as_recording(game.seat)
    recording["scene"] = with_hands_sorted(game.setup.layout, recording["scene"])
    for step in recording["steps"]:
        step["changes"] = with_hands_sorted(game.setup.layout, step["changes"])
    recording |= {"index": game.number, "colours": STRATEGY_COLOURS[: game.setup.players]}
    prompt = prompt_of(game)
    state = {
        "version": game.version,
        "recording": recording,
        "told": told_steps(game.setup.game.look.pages, game.setup.layout, recording),
        "choices": choices_of(game),
        "prompt": prompt.text,
        "take_back": prompt.take_back if game.can_undo else None,
        "over": game.over,
        "can_undo": game.can_undo,
        "can_judge": not game.setup.game.knowledge.unsampled,
        "warnings": [warning["message"] for warning in game.warnings],
        "how_won": how_it_is_won(game.setup),
        "measured": metrics_by_seat(game.setup, game.trace.states[-1]) if game.over else [],
    }
    shown: dict[str, Any] = renamed(state, {})
    shown["recording"]["seats"] = seats_in_words(game)
    return shown


def _cell_text(cell: Cell) -> str:
    return f"{cell.text} ({cell.interval})" if cell.interval else cell.text


def advice_in_words(game: "LiveGame", result: "Result") -> dict[str, Any]:
    """A hint's summary, with each move as it is offered to the person."""
    return with_words(result.summary, moves_in_words(game))


def hint_state(game: "LiveGame", result: "Result") -> dict[str, Any]:
    summary, best = presentable(advice_in_words(game, result)), best_moves(result.summary)
    story = story_of(summary)
    (table,) = story.brief
    columns = [table.cells(column, _MOVES_IN_A_HINT) for column in table.columns[:2]]
    count = len(table.rows)
    which = f"The best {_MOVES_IN_A_HINT} of {count}" if count > _MOVES_IN_A_HINT else "Move"
    return {
        "best": renamed(best, {}) if len(best) < count else [],
        "brief": hint_in_brief(summary),
        "sentences": [
            story.findings[0],
            "That is under best play."
            if is_proven(summary)
            else f"That computer player takes over every seat, yours too. {story.certainty}",
        ],
        "headings": [which, table.columns[1].heading],
        "rows": [
            [capitalised(move.text), _cell_text(value)]
            for move, value in zip(*columns, strict=True)
        ],
    }
