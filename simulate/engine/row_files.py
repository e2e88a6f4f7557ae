"""Reading the Parquet files of kept games and decisions."""

import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

if TYPE_CHECKING:
    import pandas as pd

NAMES_KEY = "pomsim"  # in the metadata of the first file of decisions


def _opened(part: Path | bytes) -> pq.ParquetFile:
    source = io.BytesIO(part) if isinstance(part, bytes) else part
    return pq.ParquetFile(source, page_checksum_verification=True)


def read_part(part: Path | bytes) -> pa.Table:
    with _opened(part) as file:
        return file.read()


def read_names(part: Path | bytes) -> dict[str, list[str]]:
    with _opened(part) as file:
        names: dict[str, list[str]] = json.loads(file.metadata.metadata[NAMES_KEY.encode()])
    return names


def count_rows(file: Path) -> int:
    return int(pq.read_metadata(file).num_rows)


def to_frame(parts: Iterable[pa.Table]) -> "pd.DataFrame":
    return pa.concat_tables(parts).to_pandas()
