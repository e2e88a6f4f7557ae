"""A difference between compiled code and its Python, and the memory of having looked for one."""

import io
import json
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing, redirect_stdout
from dataclasses import asdict, dataclass

from simulate.compiler import cache
from simulate.engine.pools import DaemonThreads

KIND = "differs from Python"
_PATIENCE_SECONDS = 5  # beyond this the compiled form is stuck, which the run will report


@dataclass(frozen=True)
class Difference:
    name: str
    where: str
    compiled: str
    python: str
    position: str
    advice: str = "Add compiled=False to its decorator to run the Python."

    @property
    def message(self) -> str:
        return (
            f"{self.name} does not play as its Python does, so its results may be wrong.\n"
            f"Where: {self.where}\nCompiled, it {self.compiled}\nAs Python, it {self.python}\n"
            f"{self.advice}"
        )

    def as_warning(self) -> dict[str, str]:
        return {"kind": KIND, "message": f"{self.message}\nThe position:\n{self.position}"}


def remembered(fingerprint: str, look: Callable[[], Difference | None]) -> Difference | None:
    """What `look` finds, kept beside the compiled code. What the code prints is dropped."""
    key = cache.key_for(fingerprint)
    if (known := cache.read(key, cache.COMPARISON)) is not None:
        saved = json.loads(known)
        return Difference(**saved) if saved else None
    with closing(DaemonThreads(1)) as thread, redirect_stdout(io.StringIO()):
        future = thread.call(look)
        if not wait([future], _PATIENCE_SECONDS).done:
            return None
    found: Difference | None = future.result()
    cache.write(key, json.dumps(found and asdict(found)).encode(), cache.COMPARISON)
    return found
