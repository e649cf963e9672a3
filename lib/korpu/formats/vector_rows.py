"""What all vector formats share: limits, and which of a file's words are kept."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from korpu.errors import KorpuError
from korpu.formats.stream import corrupt
from korpu.text.normaliser import MAX_WORD_CHARACTERS, Normaliser
from korpu.text.vocabulary import Vocabulary

MAX_DIMENSIONS = 4096
MAX_WORD_BYTES = 65_536
SMALLEST_PSEUDO_COUNT = 5


def pseudo_counts(size: int) -> np.ndarray:
    return SMALLEST_PSEUDO_COUNT * size // np.arange(1, size + 1, dtype=np.int64)


def check_dimensions(path: Path, dim: int) -> None:
    if not 1 <= dim <= MAX_DIMENSIONS:
        raise KorpuError(
            f"{path} has vectors of {dim:,} dimensions, and korpu reads 1 to {MAX_DIMENSIONS:,}; "
            "check that it is a file of word vectors"
        )


def float_rows(data: bytearray | memoryview, dim: int, path: Path) -> np.ndarray:
    rows = np.frombuffer(data, "<f4").reshape(-1, dim)
    # The extremes show any NaN or infinity, with no mask as large as the matrix.
    if rows.size and not (np.isfinite(rows.min()) and np.isfinite(rows.max())):
        raise corrupt(path, "a vector holds NaN or infinity")
    return rows


class KeptWords:
    """The first `limit` distinct normalised words, less broken UTF-8 and words too long for a corpus."""

    def __init__(self, normaliser: Normaliser, limit: int | None) -> None:
        self._normalise, self._limit = normaliser.normalise, limit
        self._words: dict[str, None] = {}

    @property
    def full(self) -> bool:
        return len(self._words) == self._limit

    def offer(self, spellings: Iterable[bytes]) -> list[int]:
        """Return the positions of the words that were kept."""
        kept = []
        for position, spelling in enumerate(spellings):
            if self.full:
                break
            try:
                word = self._normalise(spelling.decode())
            except UnicodeDecodeError:
                continue
            if 0 < len(word) <= MAX_WORD_CHARACTERS and "\n" not in word and word not in self._words:
                self._words[word] = None
                kept.append(position)
        return kept

    def vocabulary(self, path: Path, counts: np.ndarray | None = None) -> Vocabulary:
        """Without counts, Zipf's law stands in: files list their most frequent words first."""
        if not (size := len(self._words)):
            raise KorpuError(f"{path} holds no word vectors; name a .vec, word2vec or fastText .bin file")
        if counts is None:
            counts = pseudo_counts(size)
        return Vocabulary(list(self._words), counts)
