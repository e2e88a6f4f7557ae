"""A difference between compiled code and its Python, and the memory of having looked for one."""

import io
import json
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing, redirect_stdout
from dataclasses import asdict, dataclass

from simulate.compiler import cache
from simulate.engine.pools import DaemonThreads

KIND = "differs from Python"
# Of processor time, which a busy machine does not use up. Beyond it the compiled form is stuck,
# which the run will report.
_PATIENCE_SECONDS = 10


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
        future, began = thread.call(look), time.process_time()
        while not wait([future], 0.25).done:
            if time.process_time() - began > _PATIENCE_SECONDS:
                return None
    found: Difference | None = future.result()
    cache.write(key, json.dumps(found and asdict(found)).encode(), cache.COMPARISON)
    return found
