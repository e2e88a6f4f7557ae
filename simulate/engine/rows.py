"""The rows of `--keep-games`: one for each game and seat, as Parquet."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from simulate.engine import loop
from simulate.engine.match import Match, Played


def to_parquet(match: Match, played: Played) -> bytes:
    measures = match.setup.game.measures
    _, rotations, seats, deals = played.planes.shape
    planes = played.planes.transpose(0, 3, 1, 2).reshape(len(played.planes), -1)
    games = np.arange(deals * rotations).repeat(seats) + played.first_deal * rotations
    entrants = np.array(match.lineups[0], np.int8)[planes[loop.SEAT_SLOT]]
    names = [entrant.name for entrant in match.entrants]
    turns_type = np.int16 if match.setup.game.rules.max_turns < 2**15 else np.int32
    columns = {
        "game": games,
        "deal": games // rotations,
        "seat": np.tile(np.arange(seats, dtype=np.int16), deals * rotations),
        "strategy": pa.DictionaryArray.from_arrays(entrants, names),
        "score": planes[loop.SEAT_SCORE],
        "win_share": planes[loop.SEAT_SHARE] / match.setup.game.whole_win,
        "turns": played.turns.T.ravel().repeat(seats).astype(turns_type),
        **dict(zip(measures.statistics.columns, planes[loop.PLANES :], strict=True)),
        **{
            measure.name: values.transpose(2, 0, 1).ravel()
            for measure, values in zip(measures.metrics, played.measured, strict=True)
        },
    }
    content = io.BytesIO()
    pq.write_table(
        pa.table(columns),
        content,
        compression="zstd",
        use_dictionary=list(columns)[2:],
        column_encoding=dict.fromkeys(("game", "deal"), "DELTA_BINARY_PACKED"),
        write_page_checksum=True,
    )
    return content.getvalue()
