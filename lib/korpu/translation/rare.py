"""Which words occurred in the corpus too seldom to get a vector. Only hashes are stored, not the words."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np


def word_hashes(words: Iterable[str]) -> np.ndarray:
    return np.frombuffer(
        b"".join(hashlib.blake2b(word.encode(), digest_size=8).digest() for word in words), "<u8"
    )


def among(words: Sequence[str], sorted_hashes: np.ndarray) -> np.ndarray:
    hashes = word_hashes(words)
    return np.searchsorted(sorted_hashes, hashes, "right") > np.searchsorted(sorted_hashes, hashes)
