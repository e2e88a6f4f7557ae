"""How far a hint or a review has come, for a page that waits for it and may cancel it."""

from typing import Any

from simulate.core.listener import Listener


class Progress(Listener):
    def __init__(self) -> None:
        self._words, self._is_cancelled = "", False
        self._part: float | None = None

    def as_json(self) -> dict[str, Any]:
        return {"words": self._words, "part": self._part}

    def cancel(self) -> None:
        self._is_cancelled = True

    def waiting(self) -> None:
        """The work stops as it does on Ctrl-C, and only once, so that it can save what it has."""
        if self._is_cancelled:
            self._is_cancelled = False
            raise KeyboardInterrupt

    def compiling(self) -> None:
        self._words = "Compiling, which is needed only once."

    def progress(self, games: int, planned: int | None) -> None:
        self.waiting()
        self._words = f"Games tried so far: {games:,}" if games else ""

    def part_done(self, part: float) -> None:
        self._part = part
