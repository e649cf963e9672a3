"""A list of words as a matrix of code points, for comparing many spellings at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from korpu.alignment.neighbours import flat_indexes
from korpu.kernels.spelling import hash_spans, shared_prefixes
from korpu.ranking.tables import NONE, Table

LONGEST = 28
"""Letters of a word that are compared; the rest are ignored."""


@dataclass(frozen=True, eq=False)
class Spellings:
    letters: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spellings":
        text = np.array(words, f"U{LONGEST}")
        return cls(text.view(np.uint32).reshape(-1, LONGEST), np.strings.str_len(text).astype(np.int64))

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def text(self) -> np.ndarray:
        return self.letters.view(f"U{LONGEST}").ravel()

    @property
    def rows(self) -> np.ndarray:
        """Every word's number, as a column that broadcasts against a list for each word."""
        return np.arange(len(self))[:, None]

    def take(self, rows: np.ndarray | slice) -> "Spellings":
        return Spellings(self.letters[rows], self.lengths[rows])

    def backwards(self) -> "Spellings":
        places = self.lengths[:, None] - 1 - np.arange(LONGEST)
        return Spellings(np.take_along_axis(self.letters, places, 1) * (places >= 0), self.lengths)

    def shared(self, rows: np.ndarray, other: "Spellings", other_rows: np.ndarray) -> np.ndarray:
        """The lengths of common prefixes, pair by pair."""
        (mine, theirs), shape = flat_indexes(rows, other_rows)
        lengths = np.empty(shape, np.int32)
        shared_prefixes(self.letters, mine, other.letters, theirs, lengths.reshape(-1))
        return lengths

    def keys(
        self, rows: np.ndarray, start: np.ndarray | int = 0, end: np.ndarray | int = LONGEST
    ) -> np.ndarray:
        """A key for each `word[start:end]`."""
        indexes, shape = flat_indexes(rows, start, np.minimum(end, self.lengths[rows]))
        keys = np.empty(shape, np.uint64)
        hash_spans(self.letters, *indexes, keys.reshape(-1))
        return keys


@dataclass(frozen=True, eq=False)
class Index:
    """Finds words by their spelling, or by where it falls in alphabetical order."""

    spellings: Spellings
    order: np.ndarray
    numbers: Table

    @classmethod
    def of(cls, spellings: Spellings) -> "Index":
        order = np.argsort(spellings.text, kind="stable")
        return cls(spellings, order, Table.numbering(spellings.keys(np.arange(len(spellings)))))

    def find(self, words: Spellings) -> np.ndarray:
        return self.numbers.get(words.keys(np.arange(len(words))), NONE)

    def prefixes(self, words: Spellings, most: int) -> np.ndarray:
        """The words that remain when 1 to `most` letters are cut from the end."""
        return self.numbers.get(
            words.keys(words.rows, 0, words.lengths[:, None] - np.arange(1, most + 1)), NONE
        )

    def around(self, words: Spellings, reach: int) -> np.ndarray:
        """The `reach` words on either side in alphabetical order."""
        places = np.searchsorted(self.spellings.text, words.text, sorter=self.order)[:, None] + np.arange(
            -reach, reach
        )
        inside = (places >= 0) & (places < len(self.order))
        return np.where(inside, self.order[places * inside], NONE)
