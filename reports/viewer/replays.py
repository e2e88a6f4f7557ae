"""The file that `pomsim replay --html` writes."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from reports.names import renamed, seat_names
from reports.palette import colours_for
from reports.viewer.markup import replay_page
from reports.wording import visible
from simulate.core.errors import InputError
from simulate.core.files import write_new
from simulate.engine.folder import Folder
from simulate.engine.trace import Trace

MOST_GAMES = 200


def write_replays(
    replays: Iterator[Trace], folder: Path, out: Path | None, seat: str | None = None
) -> Path:
    games = list(islice(replays, MOST_GAMES + 1))
    if len(games) > MOST_GAMES:
        raise InputError(f"A page holds at most {MOST_GAMES} games.")
    if fault := next((game.fault for game in games if game.fault), None):
        raise fault
    setup, people = games[0].match.setup, games[0].names
    names = people or [entrant.name for entrant in games[0].match.entrants]
    short = seat_names(names)
    recordings = renamed([game.as_recording(seat) for game in games], short)
    colours = colours_for(renamed(names, short))
    page = replay_page(
        setup.game.look.pages,
        visible(setup.game.title),
        renamed(setup.layout, short),
        recordings,
        colours,
    ).encode()
    if out:
        write_new(out, page)
        return out
    name = f"replay-{games[0].index}"
    if len(games) > 1:
        name += f"-to-{games[-1].index}"
    if seat is not None:
        name += f"-seat-{recordings[0]['seen_by']}"
    name += ".html"
    Folder(folder).write(name, page)
    return folder / name
