"""Nearest neighbours by cosine and CSLS, over unit vectors."""

import numpy as np

from korpu.kernels.simd import aligned_zeros
from korpu.kernels.topk import (
    BLOCK,
    GROUP,
    PANEL,
    ROUNDED,
    Best,
    Rounded,
    pair_products,
    round_queries,
    scan_targets,
)
from korpu.threads import for_each_slice

CSLS_NEIGHBOURS = 10
QUERY_BYTES = 400_000
"""A thread's share of the queries stays in its second-level cache while all targets stream past."""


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
    k, width = min(k, len(targets)), -(-queries.shape[1] // GROUP) * GROUP
    biases = np.zeros(len(targets), np.float32) if bias is None else np.array(bias, np.float32)
    ids, scores = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)

    def blank(rows: int) -> Rounded:
        return Rounded(np.zeros((rows, width), ROUNDED), np.zeros(rows, np.float32), np.zeros(rows, np.int32))

    def search(part: slice) -> None:
        count = part.stop - part.start
        rounded = blank(-(-count // PANEL) * PANEL)
        round_queries(queries[part], rounded)
        groups = aligned_zeros(len(rounded.values), width // GROUP, np.int32).reshape(
            -1, width // GROUP, PANEL
        )
        groups[:] = rounded.values.view(np.int32).reshape(-1, PANEL, width // GROUP).swapaxes(1, 2)
        panels = Rounded(groups, rounded.scales.reshape(-1, PANEL), rounded.allowances.reshape(-1, PANEL))
        floors = np.full(panels.scales.shape, np.inf, np.float32)  # lanes without a query take no target
        floors.flat[:count] = -np.inf
        best = Best(np.full((count, k), -np.inf, np.float32), np.zeros((count, k), np.int32), floors)
        scan_targets(queries[part], panels, targets, biases, best, blank(BLOCK))
        order = np.lexsort((best.targets, -best.scores))
        ids[part] = np.take_along_axis(best.targets, order, 1)
        scores[part] = np.take_along_axis(best.scores, order, 1)

    panel_bytes = PANEL * width * ROUNDED.itemsize
    for_each_slice(search, len(queries), PANEL * min(32, max(1, QUERY_BYTES // panel_bytes)))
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
