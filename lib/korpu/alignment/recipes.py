"""An alignment as a sequence of steps, from two embeddings and a dictionary to two projections."""

import numpy as np

from korpu.alignment import maps
from korpu.alignment.contrastive import contrast
from korpu.alignment.mining import REFINEMENT_WORDS, SELF_LEARNING_WORDS, refine, self_learn
from korpu.alignment.projection import Projection
from korpu.alignment.settings import NORMALISATIONS, Alignment
from korpu.training.embedding import Embedding


class Aligner:
    """Fits one alignment of two embeddings to any number of dictionaries."""

    def __init__(self, source: Embedding, target: Embedding, settings: Alignment, seed: int) -> None:
        self.embeddings, self._settings, self._seed = (source, target), settings, seed
        steps = NORMALISATIONS[settings.normalise]
        self._normalising = [Projection.normalising(side.vectors, steps) for side in self.embeddings]

    def _rows(self, source: np.ndarray | slice, target: np.ndarray | slice) -> list[np.ndarray]:
        sides = zip(self._normalising, self.embeddings, (source, target), strict=True)
        return [projection.prepare(side.vectors[rows]) for projection, side, rows in sides]

    def fit(self, pairs: np.ndarray) -> list[Projection]:
        settings = self._settings
        if settings.mapping == "none" and not settings.meemi:
            return self._normalising
        matrices = self._map(pairs)
        if settings.meemi:
            x, z = self._rows(*pairs.T)
            to_middle = maps.meemi(x @ matrices[0], z @ matrices[1], pairs)
            matrices = matrices[0] @ to_middle[0], matrices[1] @ to_middle[1]
        return [projection.with_matrix(m) for projection, m in zip(self._normalising, matrices, strict=True)]

    def _map(self, pairs: np.ndarray) -> maps.Maps:
        settings, random = self._settings, np.random.default_rng(self._seed)
        if settings.mapping == "none":
            return (identity := np.eye(self.embeddings[0].vectors.shape[1])), identity
        if settings.self_learning:
            x, z = self._rows(slice(SELF_LEARNING_WORDS), slice(SELF_LEARNING_WORDS))
            pairs = self_learn(x, z, maps.procrustes(*self._rows(*pairs.T)), random)
        for _ in range(settings.refinements):
            x, z = self._rows(slice(REFINEMENT_WORDS), slice(REFINEMENT_WORDS))
            pairs = refine(x, z, maps.procrustes(*self._rows(*pairs.T)))
        if settings.mapping == "contrastive":
            return contrast(self._rows, [side.vocabulary for side in self.embeddings], pairs, random)
        return (maps.procrustes if settings.mapping == "procrustes" else maps.vecmap)(*self._rows(*pairs.T))
