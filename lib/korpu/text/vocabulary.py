"""A language's words, most frequent first, so that any minimum count keeps a prefix."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from korpu.storage import damaged, read_array, read_lines, write_lines


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]
    counts: np.ndarray
    """int64, descending."""

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def at_least(self, min_count: int) -> "Vocabulary":
        size = int(np.count_nonzero(self.counts >= min_count))
        return Vocabulary(self.words[:size], self.counts[:size])

    def save(self, folder: Path) -> None:
        write_lines(folder / "words.txt", self.words)
        np.save(folder / "counts.npy", self.counts)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        words, counts = read_lines(folder / "words.txt"), read_array(folder / "counts.npy")
        if counts.shape != (len(words),):
            raise damaged(folder / "words.txt", f"{len(words):,} words for {counts.size:,} counts")
        return cls(words, counts)
