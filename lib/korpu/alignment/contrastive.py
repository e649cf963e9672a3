"""The default method's mapping: a weighted VecMap, grown by mined pairs and tuned on a contrastive loss.

It follows Li et al. (2022), with sampled negatives and a few dozen steps in place of hundreds.
"""

from collections.abc import Callable, Sequence

import numpy as np

from korpu.alignment.maps import Maps, vecmap
from korpu.alignment.mining import refine
from korpu.lexicon.lexicon import pair_ids
from korpu.text.vocabulary import Vocabulary

Rows = Callable[[np.ndarray | slice, np.ndarray | slice], list[np.ndarray]]
"""The normalised vectors of some source words and some target words."""

RELIABLE_COUNT = 200
AMPLE_PAIRS = 5_000
"""Below this many pairs the ridge is above 1, and mining takes several rounds."""
LARGEST_RIDGE = 3.0
POWER = 0.4
MINING_ROUNDS = 3
MINED_TRUST = 0.5
IDENTICAL_TRUST = 0.3
SHORTEST_IDENTICAL = 4
MOST_GUESSED = 4.0
STEPS = 24
PAIRS_PER_STEP = 1024
SAMPLED_NEGATIVES = 1024
FREQUENT_WORDS = 30_000
TEMPERATURE = 0.07
STEP_LENGTH = 0.005
"""Of the first step, as a share of the matrix's norm. Longer steps overfit the dictionary."""
MOMENTUM = 0.8


def contrast(
    rows: Rows, vocabularies: Sequence[Vocabulary], dictionary: np.ndarray, random: np.random.Generator
) -> Maps:
    counts = [vocabulary.counts for vocabulary in vocabularies]
    ridge = min(LARGEST_RIDGE, (AMPLE_PAIRS / len(dictionary)) ** 2)
    frequent = rows(slice(FREQUENT_WORDS), slice(FREQUENT_WORDS))
    trusted = _reliability(dictionary, counts)

    def fit(*guesses: tuple[np.ndarray, float]) -> tuple[Maps, np.ndarray, np.ndarray]:
        """The dictionary knows its own words best, and guesses must not drown it."""
        parts = [(dictionary, trusted)]
        for guessed, trust in guesses:
            new = guessed[~np.isin(guessed[:, 0], dictionary[:, 0])]
            worth = trust * _reliability(new, counts)
            parts.append((new, worth * min(1.0, MOST_GUESSED * trusted.sum() / max(worth.sum(), 1e-9))))
        pairs, weights = map(np.concatenate, zip(*parts, strict=True))
        x, z = (side * np.sqrt(weights, dtype=np.float32)[:, None] for side in rows(*pairs.T))
        return vecmap(x, z, ridge, POWER), pairs, weights

    long_words = (word for word in vocabularies[0].words[:FREQUENT_WORDS] if len(word) >= SHORTEST_IDENTICAL)
    identical = pair_ids(((word, word) for word in long_words), *vocabularies), IDENTICAL_TRUST
    maps, pairs, weights = fit(identical)
    for _ in range(1 if len(dictionary) > AMPLE_PAIRS else MINING_ROUNDS):
        maps, pairs, weights = fit(identical, (refine(frequent[0], frequent[1], maps), MINED_TRUST))

    matrices = [matrix.astype(np.float32) for matrix in maps]
    momenta = [np.zeros_like(matrix) for matrix in matrices]
    for step in range(STEPS if len(pairs) > 2 * PAIRS_PER_STEP else 0):
        batch = random.choice(pairs, PAIRS_PER_STEP, replace=False, p=weights / weights.sum())
        ids = [
            np.concatenate([column, random.integers(len(side), size=SAMPLED_NEGATIVES)])
            for column, side in zip(batch.T, frequent, strict=True)
        ]
        gradients = contrastive_gradients(rows(*ids), ids, matrices, len(batch))
        for matrix, momentum, gradient in zip(matrices, momenta, gradients, strict=True):
            momentum *= MOMENTUM
            momentum += gradient
            length = STEP_LENGTH * (1 - step / STEPS) * np.linalg.norm(matrix)
            matrix -= length / (np.linalg.norm(momentum) + 1e-12) * momentum
    return matrices[0], matrices[1]


def _reliability(pairs: np.ndarray, counts: list[np.ndarray]) -> np.ndarray:
    """Rare words have noisy vectors, and a word with many translations should not count many times."""
    rarer = np.minimum(counts[0][pairs[:, 0]], counts[1][pairs[:, 1]])
    return np.sqrt(np.minimum(rarer, RELIABLE_COUNT) / np.bincount(pairs[:, 0])[pairs[:, 0]])


def contrastive_gradients(
    vectors: list[np.ndarray], ids: list[np.ndarray], matrices: list[np.ndarray], paired: int
) -> list[np.ndarray]:
    """Of InfoNCE over cosines, in both directions. The first `paired` rows of the two sides are pairs."""
    mapped = [side @ matrix for side, matrix in zip(vectors, matrices, strict=True)]
    lengths = [np.linalg.norm(side, axis=1, keepdims=True) + 1e-12 for side in mapped]
    units = [side / length for side, length in zip(mapped, lengths, strict=True)]
    pulls, own = [np.zeros_like(side) for side in units], np.arange(paired)
    for one, other in ((0, 1), (1, 0)):
        anchors = units[one][:paired] / TEMPERATURE
        odds = np.exp(anchors @ units[other].T)
        right = odds[own, own]
        odds *= ids[other] != ids[other][:paired, None]  # a second copy of the right word is no negative
        odds[own, own] = right
        odds /= odds.sum(axis=1, keepdims=True)
        odds[own, own] -= 1
        pulls[one][:paired] += odds @ units[other] / TEMPERATURE
        pulls[other] += odds.T @ anchors
    return [
        side.T @ ((pull - unit * (pull * unit).sum(axis=1, keepdims=True)) / length)
        for side, pull, unit, length in zip(vectors, pulls, units, lengths, strict=True)
    ]
