"""Nearest neighbours by cosine and CSLS, over unit vectors."""

import numpy as np

from korpu.kernels.topk import BLOCK, PANEL, UNIT, Best, pair_products, scan_targets
from korpu.threads import for_each_slice

CSLS_NEIGHBOURS = 10
QUERY_BYTES = 400_000
"""A thread's share of the queries stays in its second-level cache while all targets stream past."""
SPARE_CANDIDATES = 3
"""Kept beyond k, so that rounding in the first pass cannot lose a neighbour."""


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.where(lengths > 0, lengths, 1)[:, None]


def flat_indexes(*indexes: np.ndarray | int) -> tuple[list[np.ndarray], tuple[int, ...]]:
    """Index arrays broadcast together and flattened, as pairwise kernels take them, and their shape."""
    arrays = np.broadcast_arrays(*indexes)
    return [np.array(array, np.int64).ravel() for array in arrays], arrays[0].shape


def products(
    left: np.ndarray, left_rows: np.ndarray, right: np.ndarray, right_rows: np.ndarray
) -> np.ndarray:
    """The dot products of the named rows, pair by pair, without copying the rows."""
    rows, shape = flat_indexes(left_rows, right_rows)
    result = np.empty(shape, np.float32)
    pair_products(left, rows[0], right, rows[1], result.reshape(-1))
    return result


def nearest(
    queries: np.ndarray, targets: np.ndarray, k: int, bias: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return `(ids, scores)`, best first, of the k targets with the highest `query · target + bias`."""
    queries, targets = (np.ascontiguousarray(side, np.float32) for side in (queries, targets))
    k, kept = min(k, len(targets)), min(k + SPARE_CANDIDATES, len(targets))
    bias = np.zeros(len(targets), np.float32) if bias is None else bias
    whole_bias = np.zeros(len(targets) + BLOCK, np.int32)
    whole_bias[: len(targets)] = bias * UNIT**2
    width = queries.shape[1] + queries.shape[1] % 2
    ids, scores = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)

    def search(part: slice) -> None:
        count = part.stop - part.start
        packed = np.zeros((-(-count // PANEL) * PANEL, width), np.int16)
        packed[:count, : queries.shape[1]] = np.rint(queries[part] * UNIT)
        panels = np.ascontiguousarray(packed.view(np.int32).reshape(-1, PANEL, width // 2).swapaxes(1, 2))
        lowest = np.full((len(packed), kept), np.iinfo(np.int32).min, np.int32)
        best = Best(lowest, np.zeros_like(lowest), lowest[:, 0].reshape(-1, PANEL).copy())
        block, tile = np.zeros((BLOCK, width), np.int16), np.empty((BLOCK, PANEL), np.int32)
        scan_targets(panels, targets, whole_bias, best, block, tile)
        found = np.sort(best.targets[:count])
        exact = products(queries, np.arange(part.start, part.stop)[:, None], targets, found) + bias[found]
        order = np.argsort(-exact, kind="stable")[:, :k]
        ids[part], scores[part] = np.take_along_axis(found, order, 1), np.take_along_axis(exact, order, 1)

    for_each_slice(search, len(queries), PANEL * min(32, max(1, QUERY_BYTES // (2 * width * PANEL))))
    return ids, scores


def crowding(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """CSLS's r: each vector's mean cosine to its nearest neighbours in the other language."""
    return nearest(vectors, others, CSLS_NEIGHBOURS)[1].mean(axis=1)


def nearest_by_csls(
    queries: np.ndarray, targets: np.ndarray, target_crowding: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """As `nearest`. The scores lack the query's own crowding, which changes no ranking."""
    ids, halves = nearest(queries, targets, k, -target_crowding / 2)
    return ids, 2 * halves
