"""Colours that stay apart under the common kinds of colour blindness."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any

# Six of Okabe and Ito's, enough for a full table, then more from Paul Tol's schemes.
STRATEGY_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#332288", "#999933", "#882255", "#44aa99", "#ddcc77", "#117733"),
    *("#aa4499", "#997700", "#004488", "#ee8866", "#994455", "#6699cc", "#bbcc33", "#cc6677"),
)
# What is not a strategy is drawn in shades of slate, so that it is never taken for one.
SLATES = ("#26323f", "#5d7186", "#a3b2c2", "#e0e5ea")
NEUTRAL = "#46586b"
INK, MUTED, RULE = "#1c242c", "#5b6670", "#e1e5e9"


def colours_for(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), cycle(STRATEGY_COLOURS)))


def strategy_colours(summary: Mapping[str, Any]) -> dict[str, str]:
    return colours_for(row["name"] for row in summary["strategies"])
