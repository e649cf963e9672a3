"""Words as bags of hashed character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from korpu.kernels.hashing import ngram_hashes

ROW_CAP = 1_000_000


def hash_ngrams(words: Sequence[str], minn: int, maxn: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `(hashes, offsets)`; word w's n-grams are `hashes[offsets[w]:offsets[w + 1]]`."""
    wrapped = [f"<{word}>".encode() for word in words]
    bounds = np.cumsum([0, *map(len, wrapped)], dtype=np.int64)
    characters = sum(map(len, words)) + 2 * len(words)
    hashes = np.empty(characters * max(0, maxn - max(minn, 1) + 1), np.uint32)
    offsets = np.empty(len(words) + 1, np.int64)
    ngram_hashes(np.frombuffer(b"".join(wrapped), np.uint8), bounds, minn, maxn, hashes, offsets)
    return hashes[: offsets[-1]], offsets


@dataclass(frozen=True, eq=False)
class Layout:
    """Which matrix rows make up each word of one language.

    N-grams that occur in exactly the same words would take the same steps, so they share one row with a
    larger weight; those of a single word share that word's own row. This more than halves the rows.
    """

    offsets: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    """How many times each row counts in its word's mean."""
    row_count: int
    ngram_keys: np.ndarray
    ngram_rows: np.ndarray


def lay_out(words: Sequence[str], minn: int, maxn: int, row_cap: int = ROW_CAP) -> Layout:
    """Row w is word w's own. Shared rows follow, the most widely used first, up to `row_cap` of them."""
    size = len(words)
    hashes, offsets = hash_ngrams(words, minn, maxn)
    owners = np.repeat(np.arange(size, dtype=np.uint64), np.diff(offsets))
    uses, repeats = np.unique(hashes.astype(np.uint64) << 32 | owners, return_counts=True)
    owners = (uses & 0xFFFFFFFF).astype(np.int64)
    keys, starts, spread = np.unique((uses >> 32).astype(np.uint32), return_index=True, return_counts=True)

    # A sum of random tags identifies the set of words that an n-gram occurs in.
    tags = np.random.default_rng(0).integers(2**64, size=size, dtype=np.uint64)
    shared = spread > 1
    word_sets = np.add.reduceat(tags[owners], starts)[shared]
    _, examples, groups = np.unique(word_sets, return_index=True, return_inverse=True)
    ranks = np.argsort(np.argsort(-spread[shared][examples], kind="stable"))
    key_rows = owners[starts]
    key_rows[shared] = size + ranks[groups]
    row_count = size + min(len(ranks), row_cap)

    use_rows = np.repeat(key_rows, spread)
    kept = use_rows < row_count
    own = np.arange(size)
    cells = np.concatenate([own, owners[kept]]) * row_count + np.concatenate([own, use_rows[kept]])
    cells, merged = np.unique(cells, return_inverse=True)
    weights = np.bincount(merged, np.concatenate([np.ones(size), repeats[kept]]))
    cell_words, rows = np.divmod(cells, row_count)
    known = key_rows < row_count
    return Layout(
        offsets=np.searchsorted(cell_words, np.arange(size + 1)),
        rows=rows.astype(np.int32),
        weights=weights.astype(np.int32),
        row_count=row_count,
        ngram_keys=keys[known],
        ngram_rows=key_rows[known].astype(np.int32),
    )
