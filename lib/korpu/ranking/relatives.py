"""A word's relatives, such as other forms of its stem, and how likely each is to share its meaning."""

from dataclasses import dataclass

import numpy as np

from korpu.alignment.neighbours import nearest, products
from korpu.ranking.morphology import LONGEST_ENDING, Morphology
from korpu.ranking.network import Network, sigmoid
from korpu.ranking.spellings import Index, Spellings
from korpu.ranking.tables import NONE, distinct

BY_MEANING = 20
BY_BEGINNING = 10
BY_ENDING = 3
CONSIDERED = 44


@dataclass(frozen=True, eq=False)
class Terms:
    """Source words with what is known of each."""

    spellings: Spellings
    vectors: np.ndarray
    frequencies: np.ndarray
    """Log counts; 0 outside the vocabulary."""

    def take(self, rows: np.ndarray | slice) -> "Terms":
        return Terms(self.spellings.take(rows), self.vectors[rows], self.frequencies[rows])


@dataclass(frozen=True, eq=False)
class Pool:
    """Source words among which relatives are looked for. Their vectors are kept elsewhere."""

    forwards: Index
    backwards: Index
    frequencies: np.ndarray

    @classmethod
    def of(cls, spellings: Spellings, frequencies: np.ndarray) -> "Pool":
        return cls(Index.of(spellings), Index.of(spellings.backwards()), frequencies)


@dataclass(frozen=True, eq=False)
class Links:
    """For each word a list of possible relatives, and features that tell how related they are."""

    ids: np.ndarray
    features: np.ndarray
    neighbours: np.ndarray
    """The nearest by vector alone, and their cosines."""
    cosines: np.ndarray

    def strongest(self, judge: Network, count: int) -> tuple[np.ndarray, np.ndarray]:
        strengths = sigmoid(judge.scores(self.features, self.ids != NONE))
        order = np.argsort(-strengths, kind="stable")[:, :count]
        return np.take_along_axis(self.ids, order, 1), np.take_along_axis(strengths, order, 1)


def find_links(words: Terms, pool: Pool, pool_vectors: np.ndarray, morphology: Morphology) -> Links:
    """A word is never its own relative."""
    spellings, others, rows = words.spellings, pool.forwards.spellings, words.spellings.rows
    reverse = spellings.backwards()
    neighbours, cosines = nearest(words.vectors, pool_vectors, BY_MEANING)
    is_other = neighbours != pool.forwards.find(spellings)[:, None]
    found = [
        np.where(cosines > 0, neighbours, NONE),
        pool.forwards.prefixes(spellings, LONGEST_ENDING),
        _outwards(pool.forwards.around(spellings, BY_BEGINNING)),
        _outwards(pool.backwards.around(reverse, BY_ENDING)),
    ]
    ids = distinct(found, CONSIDERED)
    ids[ids == pool.forwards.find(spellings)[:, None]] = NONE

    stem = spellings.shared(rows, others, ids) * (ids != NONE)
    tail = reverse.shared(rows, pool.backwards.spellings, ids)
    length, other_length = spellings.lengths[:, None], others.lengths[ids]
    ending, other_ending = spellings.keys(rows, stem), others.keys(ids, stem)
    cosine = products(words.vectors, rows, pool_vectors, ids)
    features = [
        np.minimum(stem, 9),
        stem / length,
        stem / other_length,
        stem - stem.max(axis=1, keepdims=True),
        np.log1p((stem[:, None, :] >= stem[:, :, None]).sum(axis=2)),
        np.minimum(length - stem, 9),
        np.minimum(other_length - stem, 9),
        stem == length,
        stem == other_length,
        morphology.removability(ending),
        morphology.removability(other_ending),
        morphology.alternation(ending, other_ending),
        tail / length,
        tail / other_length,
        np.minimum(1, (stem + tail) / np.maximum(length, other_length)),
        cosine,
        cosine - (cosines * is_other).max(axis=1, keepdims=True),
        words.frequencies[:, None],
        pool.frequencies[ids],
    ]
    return Links(ids, stacked(features), neighbours, cosines * is_other)


def stacked(features: list[np.ndarray]) -> np.ndarray:
    """Features of any shapes that broadcast together, along a new last axis."""
    planes = np.empty(
        (len(features), *np.broadcast_shapes(*(feature.shape for feature in features))), np.float32
    )
    for plane, feature in zip(planes, features, strict=True):
        plane[:] = feature
    return np.ascontiguousarray(np.moveaxis(planes, 0, -1))


def _outwards(window: np.ndarray) -> np.ndarray:
    """A window's columns, the central ones first."""
    return window[:, np.argsort(np.abs(np.arange(window.shape[1]) - window.shape[1] / 2 + 0.25))]
