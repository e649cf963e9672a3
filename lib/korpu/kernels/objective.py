"""The negative-sampling step that every trainer shares, on a thread's local copies of output vectors."""

import math
from typing import Any, NamedTuple

import numpy as np

from korpu.kernels.compiler import step
from korpu.kernels.fixed import (
    LINE,
    WHOLE,
    add_products,
    as_floats,
    fill_line,
    load_line,
    no_products,
    plus,
    shifted,
    store_line,
    times,
)
from korpu.kernels.rows import (
    DITHER_BITS,
    UNITS_PER_ONE,
    Matrix,
    Rounder,
    next_dither,
    prefetch_row,
)
from korpu.kernels.simd import LANES, clamp, load, splat, store, total

HIDDEN, ERROR, CHANGE, SPARE = range(4)
"""Rows of `Scratch.vectors`, and of `Scratch.units`."""
HIDDEN_UNITS = 2 * UNITS_PER_ONE
LABEL, WEIGHT, SCORE = range(3)
"""Rows of `Scratch.terms`."""
TERMS_PER_SUM = 64
"""The error is summed in fixed point, which many more terms could saturate."""
POSITIONS_PER_LOSS = 32


class Model(NamedTuple):
    inputs: Matrix
    outputs: Matrix
    ring: int
    """Negatives per position."""
    fresh: int
    """How many of them are new at each position."""


class Batch(NamedTuple):
    """Subsampled text with its random draws, to be learned at one rate."""

    tokens: np.ndarray
    bounds: np.ndarray
    radii: np.ndarray
    negatives: np.ndarray
    """Position p uses `negatives[p * fresh:][:ring]`."""
    rate: float


class Scratch(NamedTuple):
    """One thread's working memory. Slots 0 to ring - 1 hold the negatives; the last slot is padding."""

    vectors: np.ndarray
    units: np.ndarray
    """Room for the same vectors in fixed point, which `local`, `borrowed` and `gradients` are in too."""
    words: np.ndarray
    """The word in each slot."""
    local: np.ndarray
    borrowed: np.ndarray
    """Each slot's vector as it was when borrowed."""
    slots: np.ndarray
    """The slot of each term of the loss."""
    terms: np.ndarray
    gradients: np.ndarray
    loss: np.ndarray
    """The sampled loss, and the total weight of its terms."""
    rounder: Rounder


@step
def sigmoid(scores: Any) -> Any:
    # exp(-x) as the 64th power of a short series for exp(-x / 64): right to five digits.
    x = clamp(scores, 16) * (-1 / 64)
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120)))))
    for _ in range(6):
        power *= power
    return 1 / (1 + power)


@step
def set_term(scratch: Scratch, term: int, slot: int, label: float, weight: float) -> None:
    scratch.slots[term] = slot
    scratch.terms[LABEL, term] = label
    scratch.terms[WEIGHT, term] = weight


@step
def fine_bits(largest: float) -> int:
    """How many bits below one unit a step can keep, if it is at most `largest` times a vector."""
    bits = 0
    while bits < DITHER_BITS - 1 and largest * (2 << bits) <= 1:
        bits += 1
    return bits


@step
def load_dither(rounder: Rounder, at: int, bits: int) -> Any:
    return shifted(load_line(rounder.dither, 0, at), DITHER_BITS - bits)


@step
def score_terms(scratch: Scratch, count: int) -> None:
    units, local, slots, terms = scratch.units, scratch.local, scratch.slots, scratch.terms
    scale = np.float32(1 / (HIDDEN_UNITS * UNITS_PER_ONE))
    for term in range(0, count, 4):
        a, b, c, d = slots[term], slots[term + 1], slots[term + 2], slots[term + 3]
        sum_a = sum_b = sum_c = sum_d = no_products()
        for column in range(0, local.shape[1], LINE):
            h = load_line(units, HIDDEN, column)
            sum_a = add_products(sum_a, h, load_line(local, a, column))
            sum_b = add_products(sum_b, h, load_line(local, b, column))
            sum_c = add_products(sum_c, h, load_line(local, c, column))
            sum_d = add_products(sum_d, h, load_line(local, d, column))
        for place, products in enumerate((sum_a, sum_b, sum_c, sum_d)):
            terms[SCORE, term + place] = total(as_floats(products)) * scale


@step
def move_terms(scratch: Scratch, count: int, bits: int, inputs: Matrix, upcoming: np.ndarray) -> None:
    """Add gradient times hidden vector to each term's vector, and the converse to the error."""
    vectors, units, local, slots = scratch.vectors, scratch.units, scratch.local, scratch.slots
    gradients, width, start = scratch.gradients[0], local.shape[1], next_dither(scratch.rounder)
    step_bits = bits + 1  # the hidden vector has one more bit than a row
    for column in range(0, width, LINE):
        store_line(units, SPARE, column, load_dither(scratch.rounder, start + column, step_bits))
    rows_at_once = 4 * len(upcoming) // count + 1
    for first in range(0, count, TERMS_PER_SUM):
        for column in range(0, width, LINE):
            store_line(units, ERROR, column, fill_line(0))
        for term in range(first, min(count, first + TERMS_PER_SUM), 4):
            for row in upcoming[term // 4 * rows_at_once :][:rows_at_once]:
                prefetch_row(inputs, row)
            four = slots[term], slots[term + 1], slots[term + 2], slots[term + 3]
            shares = gradients[term], gradients[term + 1], gradients[term + 2], gradients[term + 3]
            for column in range(0, width, LINE):
                h, dither = load_line(units, HIDDEN, column), load_line(units, SPARE, column)
                error = load_line(units, ERROR, column)
                for place in range(4):
                    u, gradient = load_line(local, four[place], column), fill_line(shares[place])
                    error = plus(error, times(u, gradient))
                    moved = plus(u, shifted(plus(times(h, gradient), dither), step_bits))
                    store_line(local, four[place], column, moved)
                store_line(units, ERROR, column, error)
        for column in range(0, width, LANES):
            so_far = load(vectors, ERROR, column) if first else splat(0)
            store(vectors, ERROR, column, so_far + load(units, ERROR, column) * (1 / (UNITS_PER_ONE << bits)))


@step
def descend(
    scratch: Scratch, count: int, rate: float, bits: int, inputs: Matrix, upcoming: np.ndarray
) -> None:
    """One SGD step on the logistic loss of the hidden vector against the first `count` terms.

    The terms' local vectors move; the hidden vector's step is left in the ERROR row. `bits` are the
    `fine_bits` of the rate times the largest weight. The `upcoming` rows of `inputs` are prefetched a few
    at a time, so that memory works beside the arithmetic.
    """
    vectors, units, terms = scratch.vectors, scratch.units, scratch.terms
    width, whole = vectors.shape[1], np.float32(2.0**15 * (1 << bits))
    for column in range(0, width, LANES):
        store(units, HIDDEN, column, clamp(load(vectors, HIDDEN, column) * HIDDEN_UNITS + 0.5, WHOLE))
    # Four terms at a time share each load of the hidden vector.
    for term in range(count, count + 3):
        set_term(scratch, term, len(scratch.local) - 1, 0.0, 0.0)
    score_terms(scratch, count)
    for term in range(0, count + 3, LANES):
        surprise = load(terms, LABEL, term) - sigmoid(load(terms, SCORE, term))
        gradient = surprise * load(terms, WEIGHT, term) * (rate * whole)
        store(scratch.gradients, 0, term, clamp(gradient + 0.5, WHOLE))
    move_terms(scratch, count, bits, inputs, upcoming)


@step
def sample_loss(scratch: Scratch, count: int, position: int) -> None:
    """Add up the loss of the last step. Logarithms are slow, so most positions are skipped."""
    if position % POSITIONS_PER_LOSS == 0:
        for term in range(count):
            against = scratch.terms[SCORE, term] * (1 - 2 * scratch.terms[LABEL, term])
            softplus = max(against, 0.0) + math.log1p(math.exp(-abs(against)))
            scratch.loss[0] += scratch.terms[WEIGHT, term] * softplus
            scratch.loss[1] += scratch.terms[WEIGHT, term]
