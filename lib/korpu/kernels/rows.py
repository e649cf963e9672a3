"""Reading and updating a word's rows in a shared matrix, without locks (Hogwild).

Training is bound by memory traffic, so rows are int16 fixed-point numbers. Steps are rounded at random,
which keeps those smaller than one unit right on average.
"""

from typing import NamedTuple

import numpy as np

from korpu.kernels.compiler import kernel, step
from korpu.kernels.simd import CACHE_LINE, LANES, add_saturating, clamp, load, prefetch, splat, store

UNITS_PER_ONE = 2048
LINE = CACHE_LINE // 2
"""int16 values in a cache line. Rows are padded with zeros to a whole number of lines."""
DITHER_STARTS = 4093


class Matrix(NamedTuple):
    """Word w is the sum of `values[rows[i]] * weights[i]` for i from `offsets[w]` to `offsets[w + 1]`."""

    values: np.ndarray
    offsets: np.ndarray
    rows: np.ndarray
    weights: np.ndarray


class Rounder(NamedTuple):
    """A thread's means of rounding at random."""

    dither: np.ndarray
    """(1, DITHER_STARTS + width) uniform numbers in [0, 1)."""
    start: np.ndarray
    steps: np.ndarray


@step
def prefetch_word(matrix: Matrix, word: int) -> None:
    for row in matrix.rows[matrix.offsets[word] : matrix.offsets[word + 1]]:
        for column in range(0, matrix.values.shape[1], LINE):
            prefetch(matrix.values, row, column)


@step
def compose(matrix: Matrix, word: int, vectors: np.ndarray, slot: int) -> None:
    """Write the word's vector to `vectors[slot]`."""
    # Indexes that count from 0 spare the inner loop Numba's checks for negative ones.
    first, end = matrix.offsets[word], matrix.offsets[word + 1]
    rows, weights = matrix.rows[first:end], matrix.weights[first:end]
    for column in range(0, matrix.values.shape[1], LINE):
        low = high = splat(0)
        for at in range(len(rows)):
            row, weight = rows[at], weights[at]
            low += load(matrix.values, row, column) * weight
            high += load(matrix.values, row, column + LANES) * weight
        store(vectors, slot, column, low)
        store(vectors, slot, column + LANES, high)


@step
def scatter(matrix: Matrix, word: int, changes: np.ndarray, slot: int, rounder: Rounder) -> None:
    """Add the whole of `changes[slot]` to each of the word's rows, which moves its vector by as much."""
    width = matrix.values.shape[1]
    start = rounder.start[0] = (rounder.start[0] + 1597) % DITHER_STARTS
    for column in range(0, width, LANES):
        units = load(changes, slot, column) * UNITS_PER_ONE + load(rounder.dither, 0, start + column)
        store(rounder.steps, 0, column, clamp(units, 32767))
    for row in matrix.rows[matrix.offsets[word] : matrix.offsets[word + 1]]:
        for column in range(0, width, LINE):
            add_saturating(matrix.values, row, column, rounder.steps)


@kernel
def compose_words(matrix: Matrix, first_word: int, vectors: np.ndarray) -> None:
    for slot in range(len(vectors)):
        compose(matrix, first_word + slot, vectors, slot)
