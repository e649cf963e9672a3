"""The negative-sampling update that every trainer shares, on a thread's local copies of output vectors.

Composing a word costs far more than scoring it. So a word is borrowed from the shared matrix, takes
ordinary SGD steps while it is local, and hands back its whole change at once. Negatives sit in a ring,
of which each position replaces the oldest few.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from korpu.kernels.compiler import step
from korpu.kernels.rows import Matrix, Rounder, compose, prefetch_word, scatter
from korpu.kernels.simd import LANES, clamp, load, splat, store, total

HIDDEN, ERROR, CHANGE, SPARE = range(4)
"""Rows of `Scratch.vectors`."""
LABEL, WEIGHT, SCORE, GRADIENT = range(4)
"""Rows of `Scratch.terms`."""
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
    words: np.ndarray
    """The word in each slot."""
    local: np.ndarray
    borrowed: np.ndarray
    """Each slot's vector as it was when borrowed."""
    slots: np.ndarray
    """The slot of each term of the loss."""
    terms: np.ndarray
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
def descend(scratch: Scratch, count: int, rate: float) -> None:
    """One SGD step on the logistic loss of the hidden vector against the first `count` terms.

    The terms' local vectors move; the hidden vector's step is left in the ERROR row.
    """
    vectors, local, slots, terms = scratch.vectors, scratch.local, scratch.slots, scratch.terms
    width = local.shape[1]
    # Four terms at a time share each load of the hidden vector.
    for term in range(count, count + 3):
        set_term(scratch, term, len(local) - 1, 0.0, 0.0)
    for term in range(0, count, 4):
        a, b, c, d = slots[term], slots[term + 1], slots[term + 2], slots[term + 3]
        sum_a = sum_b = sum_c = sum_d = splat(0)
        for column in range(0, width, LANES):
            h = load(vectors, HIDDEN, column)
            sum_a += h * load(local, a, column)
            sum_b += h * load(local, b, column)
            sum_c += h * load(local, c, column)
            sum_d += h * load(local, d, column)
        terms[SCORE, term], terms[SCORE, term + 1] = total(sum_a), total(sum_b)
        terms[SCORE, term + 2], terms[SCORE, term + 3] = total(sum_c), total(sum_d)
    for term in range(0, count, LANES):
        surprise = load(terms, LABEL, term) - sigmoid(load(terms, SCORE, term))
        store(terms, GRADIENT, term, surprise * load(terms, WEIGHT, term) * rate)
    for column in range(0, width, LANES):
        store(vectors, ERROR, column, splat(0))
    for term in range(0, count, 4):
        a, b, c, d = slots[term], slots[term + 1], slots[term + 2], slots[term + 3]
        g_a, g_b = terms[GRADIENT, term], terms[GRADIENT, term + 1]
        g_c, g_d = terms[GRADIENT, term + 2], terms[GRADIENT, term + 3]
        for column in range(0, width, LANES):
            h, error = load(vectors, HIDDEN, column), load(vectors, ERROR, column)
            u_a, u_b = load(local, a, column), load(local, b, column)
            u_c, u_d = load(local, c, column), load(local, d, column)
            store(vectors, ERROR, column, error + g_a * u_a + g_b * u_b + g_c * u_c + g_d * u_d)
            store(local, a, column, u_a + g_a * h)
            store(local, b, column, u_b + g_b * h)
            store(local, c, column, u_c + g_c * h)
            store(local, d, column, u_d + g_d * h)


@step
def sample_loss(scratch: Scratch, count: int, position: int) -> None:
    """Add up the loss of the last step. Logarithms are slow, so most positions are skipped."""
    if position % POSITIONS_PER_LOSS == 0:
        for term in range(count):
            against = scratch.terms[SCORE, term] * (1 - 2 * scratch.terms[LABEL, term])
            softplus = max(against, 0.0) + math.log1p(math.exp(-abs(against)))
            scratch.loss[0] += scratch.terms[WEIGHT, term] * softplus
            scratch.loss[1] += scratch.terms[WEIGHT, term]


@step
def borrow(model: Model, scratch: Scratch, word: int, slot: int) -> None:
    scratch.words[slot] = word
    compose(model.outputs, word, scratch.local, slot)
    for column in range(0, scratch.local.shape[1], LANES):
        store(scratch.borrowed, slot, column, load(scratch.local, slot, column))


@step
def hand_back(model: Model, scratch: Scratch, slot: int, pull: float) -> None:
    """Apply a slot's change, after moving the word's two vectors together by the fraction `pull`."""
    vectors, word, width = scratch.vectors, scratch.words[slot], scratch.local.shape[1]
    if pull:
        compose(model.inputs, word, vectors, SPARE)
        for column in range(0, width, LANES):
            u = load(scratch.local, slot, column)
            towards_u = (u - load(vectors, SPARE, column)) * pull
            store(vectors, CHANGE, column, towards_u)
            store(scratch.local, slot, column, u - towards_u)
        scatter(model.inputs, word, vectors, CHANGE, scratch.rounder)
    for column in range(0, width, LANES):
        store(
            vectors, CHANGE, column, load(scratch.local, slot, column) - load(scratch.borrowed, slot, column)
        )
    scatter(model.outputs, word, vectors, CHANGE, scratch.rounder)


@step
def turn_ring(model: Model, batch: Batch, scratch: Scratch, first: int, end: int, pull: float) -> None:
    """Bring in `negatives[first:end]`, each in place of the negative drawn one ring earlier."""
    drawn = len(batch.negatives)
    slot = first % model.ring
    for at in range(first, end):
        if at + 2 < drawn:
            prefetch_word(model.outputs, batch.negatives[at + 2])
        if pull and model.ring <= at + 2 < drawn + model.ring:
            prefetch_word(model.inputs, batch.negatives[at + 2 - model.ring])
        if at >= model.ring:
            hand_back(model, scratch, slot, pull)
        if at < drawn:
            borrow(model, scratch, batch.negatives[at], slot)
        slot = slot + 1 if slot + 1 < model.ring else 0
