"""Reading and updating a word's rows in a shared matrix, without locks (Hogwild).

Rows are int16 fixed-point numbers, which halves both memory traffic and arithmetic. Steps are rounded at
random, which keeps those smaller than one unit right on average.
"""

from typing import NamedTuple

import numpy as np

from korpu.kernels.compiler import kernel, step
from korpu.kernels.fixed import (
    LINE,
    WHOLE,
    add_products,
    as_floats,
    fill_pairs,
    interleaved,
    load_line,
    no_products,
    plus,
    store_line,
)
from korpu.kernels.simd import LANES, clamp, load, prefetch, store

UNITS_PER_ONE = 2048
DITHER_BITS = 12
DITHER_STARTS = 2**DITHER_BITS


class Matrix(NamedTuple):
    """Word w is the weighted mean of `values[rows[i]]` for i from `offsets[w]` to `offsets[w + 1]`.

    Rows are padded with zeros to a whole number of cache lines.
    """

    values: np.ndarray
    offsets: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    """Each weight, then the same times 2 ** 16: as int16 pairs they pick a row's even and odd columns."""


class Rounder(NamedTuple):
    """A thread's means of rounding at random."""

    dither: np.ndarray
    """(1, DITHER_STARTS + width): all numbers of DITHER_BITS bits, shuffled, and the first ones again."""
    start: np.ndarray
    steps: np.ndarray


@step
def next_dither(rounder: Rounder) -> int:
    rounder.start[0] = (rounder.start[0] + 1597) % DITHER_STARTS
    return rounder.start[0]


@step
def prefetch_row(matrix: Matrix, row: int) -> None:
    for column in range(0, matrix.values.shape[1], LINE):
        prefetch(matrix.values, row, column)


@step
def is_plain(matrix: Matrix) -> bool:
    """Without subwords, word w is row w."""
    return len(matrix.rows) < len(matrix.offsets)


@step
def prefetch_word(matrix: Matrix, word: int) -> None:
    if is_plain(matrix):
        prefetch_row(matrix, word)
    else:
        for row in matrix.rows[matrix.offsets[word] : matrix.offsets[word + 1]]:
            prefetch_row(matrix, row)


@step
def prefetch_layouts(matrix: Matrix, words: np.ndarray) -> None:
    """Before a word's rows can be prefetched, the list of them must be."""
    if not is_plain(matrix):
        for word in words:
            for at in range(matrix.offsets[word], matrix.offsets[word + 1] + 7, 8):
                prefetch(matrix.rows[None], 0, at)
                prefetch(matrix.weights, at, 0)


@step
def compose(
    matrix: Matrix, word: int, vectors: np.ndarray, slot: int, scale: float = 1.0, offset: float = 0.0
) -> None:
    """Write the word's vector, times `scale` plus `offset`, to `vectors[slot]`."""
    # Indexes that count from 0 spare the inner loop Numba's checks for negative ones.
    first, end = matrix.offsets[word], matrix.offsets[word + 1]
    rows, weights = matrix.rows[first:end], matrix.weights[first:end]
    whole_weight = 0
    for at in range(len(rows)):
        whole_weight += weights[at, 0]
    share = np.float32(scale / (whole_weight * UNITS_PER_ONE))
    for column in range(0, matrix.values.shape[1], LINE):
        even = odd = no_products()
        for at in range(len(rows)):
            line = load_line(matrix.values, rows[at], column)
            even = add_products(even, line, fill_pairs(weights[at, 0]))
            odd = add_products(odd, line, fill_pairs(weights[at, 1]))
        low, high = interleaved(even, odd)
        store(vectors, slot, column, as_floats(low) * share + offset)
        store(vectors, slot, column + LANES, as_floats(high) * share + offset)


@step
def copy_row(source: np.ndarray, row: int, units: np.ndarray, slot: int) -> None:
    for column in range(0, units.shape[1], LINE):
        store_line(units, slot, column, load_line(source, row, column))


@step
def compose_units(matrix: Matrix, word: int, units: np.ndarray, slot: int) -> None:
    """As `compose`, into a row of fixed-point numbers."""
    if is_plain(matrix):
        copy_row(matrix.values, word, units, slot)
    else:
        compose(matrix, word, units, slot, UNITS_PER_ONE, 0.5)


@step
def add_steps(matrix: Matrix, row: int, steps: np.ndarray) -> None:
    for column in range(0, steps.shape[1], LINE):
        moved = plus(load_line(matrix.values, row, column), load_line(steps, 0, column))
        store_line(matrix.values, row, column, moved)


@step
def scatter_units(matrix: Matrix, word: int, steps: np.ndarray) -> None:
    """Add the whole of `steps[0]` to each of the word's rows, which moves its vector by as much."""
    if is_plain(matrix):
        add_steps(matrix, word, steps)
    else:
        for row in matrix.rows[matrix.offsets[word] : matrix.offsets[word + 1]]:
            add_steps(matrix, row, steps)


@step
def scatter(matrix: Matrix, word: int, changes: np.ndarray, slot: int, rounder: Rounder) -> None:
    """As `scatter_units`, from a row of floats."""
    start = next_dither(rounder)
    for column in range(0, changes.shape[1], LANES):
        dither = (load(rounder.dither, 0, start + column) + 0.5) * (1 / DITHER_STARTS)
        store(rounder.steps, 0, column, clamp(load(changes, slot, column) * UNITS_PER_ONE + dither, WHOLE))
    scatter_units(matrix, word, rounder.steps)


@kernel
def compose_words(matrix: Matrix, first_word: int, vectors: np.ndarray) -> None:
    for slot in range(len(vectors)):
        compose(matrix, first_word + slot, vectors, slot)
