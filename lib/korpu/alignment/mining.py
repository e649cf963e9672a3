"""Growing a dictionary from the mapped vectors themselves."""

from collections.abc import Iterator

import numpy as np

from korpu.alignment.maps import Maps, procrustes
from korpu.alignment.neighbours import crowding, nearest_by_csls, products, unit
from korpu.progress import Progress

SELF_LEARNING_WORDS = 20_000
REFINEMENT_WORDS = 10_000
KEEP_SCHEDULE = (0.1, 0.2, 0.4, 0.8, 1.0)
MOST_ROUNDS_PER_STEP = 12
STALLED_GAIN = 1e-3


def mapped(x: np.ndarray, z: np.ndarray, maps: Maps) -> tuple[np.ndarray, np.ndarray]:
    return unit(x @ maps[0].astype(np.float32)), unit(z @ maps[1].astype(np.float32))


def _ranked_both_ways(x: np.ndarray, z: np.ndarray, k: int) -> Iterator[np.ndarray]:
    for queries, targets in ((x, z), (z, x)):
        yield nearest_by_csls(queries, targets, crowding(targets, queries), k)[0]


def mutual_neighbours(x: np.ndarray, z: np.ndarray) -> np.ndarray:
    """The (n, 2) pairs of aligned unit vectors that are each other's best match by CSLS."""
    forward, backward = (ranked[:, 0] for ranked in _ranked_both_ways(x, z, 1))
    sources = np.flatnonzero(backward[forward] == np.arange(len(x)))
    return np.column_stack([sources, forward[sources]])


def refine(x: np.ndarray, z: np.ndarray, maps: Maps) -> np.ndarray:
    """MUSE's refinement: the mutual neighbours among the most frequent words."""
    return mutual_neighbours(*mapped(x[:REFINEMENT_WORDS], z[:REFINEMENT_WORDS], maps))


def self_learn(x: np.ndarray, z: np.ndarray, maps: Maps, random: np.random.Generator) -> np.ndarray:
    """VecMap's self-learning: alternate rotations with mining, at first from a random few of the scores."""
    with Progress("self-learning", None, " rounds") as progress:
        for keep in KEEP_SCHEDULE:
            best = -1.0
            for _ in range(MOST_ROUNDS_PER_STEP):
                x_mapped, z_mapped = mapped(x, z, maps)
                # The best of the scores that survive dropout has a geometrically distributed rank.
                forward, backward = (
                    np.column_stack(
                        [rows, ranked[rows, (random.geometric(keep, len(rows)) - 1) % ranked.shape[1]]]
                    )
                    for ranked in _ranked_both_ways(x_mapped, z_mapped, int(3 / keep))
                    for rows in [np.arange(len(ranked))]
                )
                pairs = np.concatenate([forward, backward[:, ::-1]])
                maps = procrustes(x[pairs[:, 0]], z[pairs[:, 1]])
                similarity = float(products(x_mapped, pairs[:, 0], z_mapped, pairs[:, 1]).mean())
                progress.advance(note=f"mean cosine {similarity:.4f}")
                if similarity < best + STALLED_GAIN:
                    break
                best = similarity
    return pairs
