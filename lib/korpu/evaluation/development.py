"""Scores on the development split: training words, each ranked by parts of the model that never saw it."""

from collections.abc import Sequence

import numpy as np

from korpu.evaluation.metrics import calibration_error, precision
from korpu.lexicon.lexicon import Pair
from korpu.ranking.ranker import Trial
from korpu.text.vocabulary import Vocabulary


def development_scores(
    words: Sequence[str], trial: Trial, pairs: Sequence[Pair], vocabulary: Vocabulary
) -> dict[str, dict[str, float]]:
    ranks = (trial.right.argmax(axis=1) + 1) * trial.right.any(axis=1)
    copied = {source for source, target in pairs if source == target}
    known = np.array([word in vocabulary.index for word in words])
    changed = np.array([word not in copied for word in words])
    subsets = {
        "iv": known,
        "iv-nonidentical": known & changed,
        "oov": ~known,
        "oov-nonidentical": ~known & changed,
    }
    return {
        name: {
            "n": int(chosen.sum()),
            "p_at_1": precision(ranks[chosen]),
            "p_at_10": precision(ranks[chosen], 10),
            "calibration_error": calibration_error(trial.probabilities[chosen, 0], trial.right[chosen, 0]),
        }
        for name, chosen in subsets.items()
        if chosen.any()
    }
