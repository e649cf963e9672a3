"""A model folder, memory-mapped, and its rankings in either direction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from korpu.alignment.neighbours import crowding, nearest, nearest_by_csls
from korpu.alignment.space import Space
from korpu.errors import KorpuError
from korpu.pipeline.run import SIDES
from korpu.ranking.evidence import Evidence
from korpu.ranking.profile import Profile
from korpu.ranking.reranker import WORDS_AT_ONCE, Reranker
from korpu.ranking.tables import NONE
from korpu.storage import load_arrays
from korpu.threads import parallel_map, serial_blas
from korpu.translation.description import Description

Ranking = list[tuple[str, float]]
"""Translations, best first, with a probability (rerank), a CSLS score or a cosine."""


def named(words: Sequence[str], ids: np.ndarray, scores: np.ndarray) -> list[Ranking]:
    return [
        [(words[word], score) for word, score in zip(row, row_scores, strict=True) if word != NONE]
        for row, row_scores in zip(ids.tolist(), scores[:, : ids.shape[1]].tolist(), strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Model:
    """One direction of a model. Every pair of things is ordered: translated from, translated into."""

    folder: Path
    description: Description
    reverse: bool = False

    @classmethod
    def load(cls, folder: Path, reverse: bool = False) -> "Model":
        description = Description.load(folder)
        if reverse and not description.reversible:
            raise KorpuError(
                f"{folder} was made with --score-only and translates one way; run again without it"
            )
        return cls(folder, description, reverse)

    @property
    def sides(self) -> tuple[str, ...]:
        return SIDES[::-1] if self.reverse else SIDES

    @cached_property
    def spaces(self) -> list[Space]:
        return [Space.load(self.folder / side, is_answer=side == self.sides[1]) for side in self.sides]

    @cached_property
    def _profiles(self) -> list[Profile]:
        return [load_arrays(self.folder / side / "profile", Profile) for side in self.sides]

    @cached_property
    def reranker(self) -> Reranker:
        return load_arrays(self.folder / self.sides[0] / "reranker", Reranker)

    @property
    def retrieval(self) -> str:
        """How this direction answers. Without enough pairs to train a reranker, that is CSLS."""
        chosen = self.description.retrieval
        return "csls" if chosen == "rerank" and self.sides[0] not in self.description.reranked else chosen

    def evidence(self, words: Sequence[str]) -> Evidence:
        return self.reranker.evidence(words, self.spaces, self._profiles)

    def rank(self, words: Sequence[str], k: int, retrieval: str) -> list[Ranking]:
        """The best k translations of normalised words; fewer, or none, where there is nothing to go on."""
        if not words:
            return []
        ids, scores = self._rerank(words) if retrieval == "rerank" else self._search(words, k, retrieval)
        return named(self.spaces[1].words, ids[:, :k], scores[:, :k])

    def neighbours(self, words: Sequence[str], k: int) -> list[Ranking]:
        """The nearest other words of the same language."""
        source = self.spaces[0]
        vectors = source.lookup(words)
        ids, cosines = nearest(vectors, source.vectors, k + 1)
        ids[~vectors.any(axis=1)] = NONE
        rows = named(source.words, ids, cosines)
        return [
            [found for found in row if found[0] != word][:k] for word, row in zip(words, rows, strict=True)
        ]

    def with_copy(self, word: str, ranking: Ranking, k: int) -> Ranking:
        """COPY: a word that is in the target vocabulary comes first, with the best score on offer."""
        if word not in self.spaces[1].embedding.vocabulary.index:
            return ranking
        return [(word, ranking[0][1] if ranking else 1.0), *(entry for entry in ranking if entry[0] != word)][
            :k
        ]

    def _search(self, words: Sequence[str], k: int, retrieval: str) -> tuple[np.ndarray, np.ndarray]:
        source, target = self.spaces
        vectors = source.lookup(words)
        if retrieval == "cosine":
            ids, scores = nearest(vectors, target.vectors, k)
        else:
            assert target.crowding is not None
            ids, scores = nearest_by_csls(vectors, target.vectors, target.crowding, k)
            scores -= crowding(vectors, target.vectors)[:, None]
        ids[~vectors.any(axis=1)] = NONE
        return ids, scores

    def _rerank(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        reranker, spaces, profiles = self.reranker, self.spaces, self._profiles
        batches = (words[start : start + WORDS_AT_ONCE] for start in range(0, len(words), WORDS_AT_ONCE))
        with serial_blas():
            ranked = list(
                parallel_map(lambda batch: reranker.rank(reranker.evidence(batch, spaces, profiles)), batches)
            )
        return np.concatenate([ids for ids, _ in ranked]), np.concatenate([scores for _, scores in ranked])
