"""Finding many keys in a sorted array."""

import numpy as np

from korpu.kernels.compiler import kernel

SEARCHES_AT_ONCE = 64


@kernel
def find_places(keys: np.ndarray, wanted: np.ndarray, places: np.ndarray) -> None:
    """Move each of the zeroed `places` to the last key that is not above the wanted one, if there is any.

    Many binary searches advance in step and without branches, so their cache misses overlap.
    """
    for first in range(0, len(wanted), SEARCHES_AT_ONCE):
        sought, found = wanted[first : first + SEARCHES_AT_ONCE], places[first : first + SEARCHES_AT_ONCE]
        span = len(keys)
        while span > 1:
            half = np.uint64(span // 2)
            for at in range(len(sought)):
                found[at] += half * np.uint64(keys[found[at] + half] <= sought[at])
            span -= span // 2
