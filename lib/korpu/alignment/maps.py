"""Closed-form maps. Each takes the dictionary's rows, x and z, and returns one matrix per language."""

import numpy as np

Maps = tuple[np.ndarray, np.ndarray]
SINGULAR_RIDGE = 0.5
"""Whitening is singular with fewer pairs than dimensions, and unstable until there are a few times more."""


def procrustes(x: np.ndarray, z: np.ndarray) -> Maps:
    """The rotation that brings x closest to z. The target space stays as it is."""
    u, _, vt = np.linalg.svd((x.T @ z).astype(np.float64), full_matrices=False)
    return u @ vt, np.eye(z.shape[1])


def _regularised_scatter(rows: np.ndarray, ridge: float) -> np.ndarray:
    """`rowsᵀ rows`, plus `ridge` times its mean eigenvalue, and more where there are few rows."""
    count, dim = rows.shape
    scatter = (rows.T @ rows).astype(np.float64)
    ridge += SINGULAR_RIDGE * max(0.0, 1 - count / (3 * dim)) + 1e-6
    return scatter + ridge * np.trace(scatter) / dim * np.eye(dim)


def _whitening(rows: np.ndarray, ridge: float) -> Maps:
    """The matrix that whitens `rows`, and its inverse."""
    variances, axes = np.linalg.eigh(_regularised_scatter(rows, ridge))
    spreads = np.sqrt(np.maximum(variances, 1e-12))
    return (axes / spreads) @ axes.T, (axes * spreads) @ axes.T


def vecmap(x: np.ndarray, z: np.ndarray, ridge: float = 0.0, power: float = 0.5) -> Maps:
    """Whiten, rotate both sides onto their shared axes, re-weight, de-whiten (Artetxe et al. 2018)."""
    (whiten_x, colour_x), (whiten_z, colour_z) = _whitening(x, ridge), _whitening(z, ridge)
    u, correlations, vt = np.linalg.svd(whiten_x @ (x.T @ z) @ whiten_z, full_matrices=False)
    weights = correlations**power
    return (
        whiten_x @ (u * weights) @ (u.T @ colour_x @ u),
        whiten_z @ (vt.T * weights) @ (vt @ colour_z @ vt.T),
    )


def meemi(x: np.ndarray, z: np.ndarray, pairs: np.ndarray) -> Maps:
    """Least-squares maps from aligned rows to their pairs' averages (Doval et al. 2018).

    As in the authors' program, a word that is in several `pairs` aims at the average of its last.
    """
    middle = (x + z) / 2

    def fit(rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        last_pair = np.zeros(words.max() + 1, np.int64)
        np.maximum.at(last_pair, words, np.arange(len(words)))
        # Solving for the change lets the ridge hold unconstrained directions where they are.
        change = np.linalg.solve(_regularised_scatter(rows, 0.0), rows.T @ (middle[last_pair[words]] - rows))
        return np.eye(rows.shape[1]) + change

    return fit(x, pairs[:, 0]), fit(z, pairs[:, 1])
