"""Words as bags of hashed character n-grams."""

from collections.abc import Sequence

import numpy as np

from korpu.kernels.hashing import ngram_hashes


def hash_ngrams(words: Sequence[str], minn: int, maxn: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `(hashes, offsets)`; word w's n-grams are `hashes[offsets[w]:offsets[w + 1]]`."""
    wrapped = [f"<{word}>".encode() for word in words]
    bounds = np.cumsum([0, *map(len, wrapped)], dtype=np.int64)
    characters = sum(map(len, words)) + 2 * len(words)
    hashes = np.empty(characters * max(0, maxn - max(minn, 1) + 1), np.uint32)
    offsets = np.empty(len(words) + 1, np.int64)
    ngram_hashes(np.frombuffer(b"".join(wrapped), np.uint8), bounds, minn, maxn, hashes, offsets)
    return hashes[: offsets[-1]], offsets
