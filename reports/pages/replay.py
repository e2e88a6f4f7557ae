"""The part of a page that holds the replay viewer."""

from typing import Any

from reports.commands import offered
from reports.format1 import upgraded
from reports.names import renamed, seat_names
from reports.palette import STRATEGY_COLOURS, strategy_colours
from reports.story import Summary
from reports.viewer.markup import viewer_html
from reports.wording import counted, listed
from simulate.core.game import Outcome


def replay_section(summary: Summary, recordings: dict[str, Any] | None) -> dict[str, Any] | None:
    """The template's values for the viewer, or None if there is no recorded game to show."""
    if not (recordings and recordings["games"]) or "pending" in summary:
        return None
    short = {name: label for label, name in summary["full_names"].items()}
    games, colours = renamed(recordings["games"], short), strategy_colours(summary)
    if for_viewer := offered(summary, "for_viewer"):
        seats = renamed(games[0]["seats"], seat_names(games[0]["seats"]))
        own = {"review": for_viewer(summary), "colours": STRATEGY_COLOURS, "seats": seats}
        reviewed = [games[0] | own]
        viewer = viewer_html(summary["family"], summary["layout"], reviewed)
        caption = offered(summary, "VIEWER_CAPTION")
        return {"viewer": viewer, "title": "The game", "caption": caption, "is_first": True}
    viewer = viewer_html(upgraded(summary)["family"], summary["layout"], games, colours)
    caption = _how_chosen(games, recordings["sample"])
    return {"viewer": viewer, "title": "Watch a game", "caption": caption, "is_first": False}


def _how_chosen(games: list[dict[str, Any]], sample: int) -> str:
    kinds = [game["kind"] for game in games]
    named = listed("a typical game" if kind == "typical" else f"the {kind}" for kind in kinds)
    outcome = Outcome(**games[0].get("outcome", {}))
    measure = "winning margin" if outcome.scored else "length"
    if not outcome.competitive:
        measure = "result"
    return f"{named.capitalize()}, chosen by {measure} among the first {counted(sample, 'game')}."
