"""A list of cards from a CSV file, as a spreadsheet saves it."""

import csv
from pathlib import Path
from typing import Any


def read_card_file(path: Path, shown: str) -> list[dict[str, Any]]:
    """A dict for each row, by heading. `shown` is the path for messages."""
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    return [{key: int(v) if v.isdigit() else v or None for key, v in row.items()} for row in rows]
