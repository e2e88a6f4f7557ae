"""Keep the memory of one chunk's arrays for the next chunk."""

import numpy as np

_LARGEST_REUSED_BYTES = 16 << 20


def reuse_freed_arrays() -> None:
    """Stop glibc from returning each chunk's arrays to the system, which then has to clear them.

    It keeps blocks up to the size of the largest that has been freed (see M_MMAP_THRESHOLD in
    mallopt(3)), so free a large one. This one is never touched, and costs nothing on other systems.
    """
    np.empty(_LARGEST_REUSED_BYTES, np.uint8)
