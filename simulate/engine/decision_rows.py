"""The rows of `--keep-decisions`: one for each decision, as Parquet."""

import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from simulate.core.errors import InputError
from simulate.core.game import GameSpec, Setup
from simulate.engine import loop
from simulate.engine.decisions import Page
from simulate.engine.folder import DECISIONS, Folder
from simulate.engine.job import Progress
from simulate.engine.match import Match, Played
from simulate.engine.row_files import NAMES_KEY
from simulate.learning.observations import action_names, observer_of

_CELLS_A_GROUP = 2**21  # of observations and masks: all that is ever spread out in memory at once
_CELLS_A_ROUND = 2**22  # in a chunk, at one decision a game
_CHUNK_SECONDS = 1.0  # each chunk is a file, so short ones would make very many


def _row_cells(game: GameSpec) -> int:
    return len(observer_of(game).names) + len(game.actions.every)


def chunk_limits(match: Match) -> tuple[int, float]:
    """The most deals in a chunk, and its seconds. Both bound what it holds in memory."""
    games = _CELLS_A_ROUND // _row_cells(match.setup.game)
    return max(games // match.rotations, 1), _CHUNK_SECONDS


def names_of(setup: Setup) -> dict[str, list[str]]:
    return {
        "observation_names": list(observer_of(setup.game).names),
        "action_names": list(action_names(setup)),
    }


def _spread_out(game: GameSpec, page: Page) -> Iterator[tuple[NDArray[Any], NDArray[np.float32]]]:
    """Some decisions at a time, each with a row of its observation and then its legal mask."""
    width = _row_cells(game)
    size, starts = max(_CELLS_A_GROUP // width, 1), np.r_[0, page.decisions["entries"].cumsum()]
    for first in range(0, len(page.decisions), size):
        decisions = page.decisions[first : first + size]
        entries = page.entries[starts[first] : starts[first + len(decisions)]]
        cells = np.zeros(len(decisions) * width, np.float32)
        row_starts = np.arange(0, len(cells), width).repeat(decisions["entries"])
        np.add.at(cells, row_starts + entries["index"], entries["value"])
        yield decisions, cells.reshape(-1, width)


def _lists(rows: NDArray[Any]) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(rows.ravel(), rows.shape[1])


def _table(
    match: Match, played: Played, decisions: NDArray[Any], cells: NDArray[np.float32]
) -> pa.Table:
    game, outcome = match.setup.game, match.setup.outcome
    deals, rotations = np.divmod(decisions["game"], match.rotations)
    planes = played.planes[:, rotations, decisions["seat"], deals - played.first_deal]
    scores, shares = planes[loop.SEAT_SCORE], planes[loop.SEAT_SHARE] / game.whole_win
    payoffs = outcome.sign * scores if outcome.aim == "score" else shares
    entrants = np.array(match.lineups[0], np.int8)[planes[loop.SEAT_SLOT]]
    observations, masks = np.split(cells, [-len(game.actions.every)], axis=1)
    columns = {
        "game": decisions["game"].copy(),
        "step": decisions["step"].astype(np.int32),
        "seat": decisions["seat"].astype(np.int16),
        "strategy": pa.DictionaryArray.from_arrays(entrants, [e.name for e in match.entrants]),
        "observation": _lists(observations),
        "legal": _lists(masks != 0),
        "action": np.searchsorted(game.actions.every, decisions["action"]).astype(np.int32),
        "outcome": payoffs.astype(np.float32),
        "score": scores,
    }
    return pa.table(columns)


def to_parquet(match: Match, played: Played, pages: list[Page]) -> bytes:
    """The names of the observation's and the mask's places go into the run's first file."""
    game, content = match.setup.game, io.BytesIO()
    no_cells = np.zeros((0, _row_cells(game)), np.float32)
    schema = _table(match, played, pages[0].decisions[:0], no_cells).schema
    with pq.ParquetWriter(
        content,
        schema,
        compression="zstd",
        use_dictionary=["strategy"],  # for observations it would halve the size, and the speed
        write_batch_size=2**16,
        write_statistics=["game"],
        write_page_checksum=True,
    ) as writer:
        for page in pages:
            for decisions, cells in _spread_out(game, page):
                writer.write_table(_table(match, played, decisions, cells))
        if played.first_deal == 0:
            writer.add_key_value_metadata({NAMES_KEY: json.dumps(names_of(match.setup))})
    return content.getvalue()


def require_extendable(folder: Folder, setup: Setup, progress: Progress) -> None:
    """The saved rows must be whole, and new ones must mean the same."""
    if not progress.deals:
        return
    folder.require_rows(progress.deals, int(progress.tallies["decisions"][0]), DECISIONS)
    if folder.decision_names() != names_of(setup):
        raise InputError(
            f"The observations or actions of {setup.game.title} have changed since "
            f"{folder.path} was begun, so no decisions can be added to it."
        )
