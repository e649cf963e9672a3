"""The default method's retrieval for one direction, as stored and as it answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from korpu.alignment.space import Space
from korpu.ranking.evidence import Context, Evidence
from korpu.ranking.knowledge import Knowledge, terms_of
from korpu.ranking.network import Network
from korpu.ranking.profile import Profile
from korpu.ranking.ranker import Ranker
from korpu.ranking.relatives import Pool, stacked
from korpu.ranking.tables import NONE

WORDS_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Reranker:
    common: Pool
    knowledge: Knowledge
    judge: Network
    feature_names: np.ndarray
    ranker: Ranker

    def evidence(
        self, words: Sequence[str], spaces: Sequence[Space], profiles: Sequence[Profile]
    ) -> Evidence:
        """`spaces` and `profiles` are those of the words' language, then of the other."""
        context = Context(
            spaces[0], spaces[1], profiles[0], profiles[1], self.common, self.knowledge, self.judge
        )
        return Evidence(terms_of(words, spaces[0].lookup(words), profiles[0]), context)

    def rank(self, evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
        """Target ids, best first and padded with NONE, and their probabilities."""
        features = evidence.features()
        matrix = stacked([features[name] for name in self.feature_names])
        places, probabilities = self.ranker.rank(matrix, evidence.candidates != NONE)
        return np.take_along_axis(evidence.candidates, places, 1), probabilities
