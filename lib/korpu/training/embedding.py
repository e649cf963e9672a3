"""One language's vectors as stored, and the vector of any word, known or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from korpu.storage import damaged, read_array, read_json, write_json
from korpu.text.vocabulary import Vocabulary
from korpu.training.subwords import hash_ngrams

_NGRAM_ARRAYS = ("keys", "rows", "vectors")


@dataclass(frozen=True, eq=False)
class Ngrams:
    """The n-gram with key `keys[i]` has the vector `vectors[rows[i]] * scale`."""

    keys: np.ndarray
    """uint32, ascending: fastText's hash, modulo `buckets` if that is not 0."""
    rows: np.ndarray
    vectors: np.ndarray
    minn: int
    maxn: int
    scale: float = 1.0
    buckets: int = 0

    def compose(self, words: Sequence[str]) -> np.ndarray:
        """The mean of each word's known n-grams, or zeros where it has none."""
        hashes, offsets = hash_ngrams(words, self.minn, self.maxn)
        keys = hashes % np.uint32(self.buckets) if self.buckets else hashes
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        known = self.keys[places] == keys
        composed = np.zeros((len(words), self.vectors.shape[1]), np.float32)
        for word, (start, stop) in enumerate(pairwise(offsets)):
            if (found := places[start:stop][known[start:stop]]).size:
                composed[word] = self.vectors[self.rows[found]].mean(axis=0, dtype=np.float32)
        return composed * np.float32(self.scale)


@dataclass(frozen=True, eq=False)
class Embedding:
    vocabulary: Vocabulary
    vectors: np.ndarray
    """float32, one row per word, n-grams already averaged in."""
    ngrams: Ngrams | None = None

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """Vectors of normalised words. A word that nothing is known about gets zeros."""
        ids = np.array([self.vocabulary.index.get(word, -1) for word in words], np.int64)
        found = self.vectors[ids]
        if (unknown := np.flatnonzero(ids < 0)).size:
            found[unknown] = self.ngrams.compose([words[at] for at in unknown.tolist()]) if self.ngrams else 0
        return found

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        np.save(folder / "vectors.npy", self.vectors)
        settings = None
        if self.ngrams:
            settings = {name: getattr(self.ngrams, name) for name in ("minn", "maxn", "scale", "buckets")}
            for name in _NGRAM_ARRAYS:
                np.save(folder / f"ngram-{name}.npy", getattr(self.ngrams, name))
        write_json(folder / "embedding.json", {"ngrams": settings})

    @classmethod
    def load(cls, folder: Path) -> "Embedding":
        vocabulary, vectors = Vocabulary.load(folder), read_array(folder / "vectors.npy")
        if vectors.ndim != 2 or len(vectors) != len(vocabulary):
            raise damaged(folder / "vectors.npy", f"it does not hold {len(vocabulary):,} rows")
        settings = read_json(folder / "embedding.json")["ngrams"]
        if not settings:
            return cls(vocabulary, vectors)
        settings |= {name: read_array(folder / f"ngram-{name}.npy") for name in _NGRAM_ARRAYS}
        return cls(vocabulary, vectors, Ngrams(**settings))
