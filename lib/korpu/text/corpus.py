"""The tokenized corpus as stored: word ids and sentence offsets, memory-mapped."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from korpu.storage import read_array
from korpu.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Corpus:
    vocabulary: Vocabulary
    """Every word that occurs, however rarely."""
    tokens: np.ndarray
    """int32 indexes into the vocabulary."""
    offsets: np.ndarray
    """int64; sentence i is `tokens[offsets[i]:offsets[i + 1]]`."""

    @classmethod
    def load(cls, folder: Path) -> "Corpus":
        return cls(
            Vocabulary.load(folder), read_array(folder / "tokens.npy"), read_array(folder / "offsets.npy")
        )
