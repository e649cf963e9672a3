"""One language's words in the shared space."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from korpu.alignment.neighbours import crowding
from korpu.alignment.projection import Projection
from korpu.storage import damaged, read_array
from korpu.training.embedding import Embedding


@dataclass(eq=False)
class Space:
    embedding: Embedding
    projection: Projection
    vectors: np.ndarray
    """The vocabulary, aligned, at unit length."""
    crowding: np.ndarray | None = None
    """CSLS's r of each word. Only a language that is translated into needs it."""

    @classmethod
    def of(cls, embedding: Embedding, projection: Projection, most_frequent: int | None = None) -> "Space":
        return cls(embedding, projection, projection.apply(embedding.vectors[:most_frequent]))

    @property
    def words(self) -> list[str]:
        return self.embedding.vocabulary.words

    def measure_crowding(self, other: "Space", most_frequent: int | None = None) -> None:
        self.crowding = crowding(self.vectors, other.vectors[:most_frequent])

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        return self.projection.apply(self.embedding.lookup(words))

    def save(self, folder: Path) -> None:
        """Write what alignment adds to a folder that already holds the embedding."""
        self.projection.save(folder)
        np.save(folder / "aligned.npy", self.vectors)
        if self.crowding is not None:
            np.save(folder / "crowding.npy", self.crowding)

    @classmethod
    def load(cls, folder: Path, is_answer: bool) -> "Space":
        embedding, vectors = Embedding.load(folder), read_array(folder / "aligned.npy")
        if vectors.ndim != 2 or len(vectors) != len(embedding.vectors):
            raise damaged(folder / "aligned.npy", f"it does not hold {len(embedding.vectors):,} rows")
        return cls(
            embedding,
            Projection.load(folder),
            vectors,
            read_array(folder / "crowding.npy") if is_answer else None,
        )
