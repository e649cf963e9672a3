"""Joint bilingual CBOW (Duong et al. 2016), with or without subwords (Hakimi Parizi and Cook 2021)."""

import math
from typing import NamedTuple

import numpy as np

from korpu.kernels.borrowing import borrow, hand_back, pull_of, turn_ring
from korpu.kernels.compiler import kernel, step
from korpu.kernels.objective import (
    CHANGE,
    ERROR,
    HIDDEN,
    SPARE,
    Batch,
    Model,
    Scratch,
    descend,
    fine_bits,
    sample_loss,
    set_term,
)
from korpu.kernels.rows import compose, prefetch_word, scatter
from korpu.kernels.simd import LANES, load, splat, store, total

NO_WORD = -1


class Bilingual(NamedTuple):
    """Word w's dictionary entries are `translations[offsets[w]:offsets[w + 1]]`."""

    offsets: np.ndarray
    translations: np.ndarray
    delta: float
    """The weight of the regulariser that ties a word's input and output vectors."""


class Windows(NamedTuple):
    """Running sums over a piece, which make a position's cost independent of the window's width."""

    sums: np.ndarray
    """Row i is the sum of the first i input vectors."""
    differences: np.ndarray
    """Token i's gradient is the sum of rows 0 to i."""


@step
def open_piece(model: Model, tokens: np.ndarray, windows: Windows) -> None:
    sums, differences = windows
    for column in range(0, sums.shape[1], LANES):
        store(differences, 0, column, splat(0))
    for at in range(len(tokens)):
        if at + 1 < len(tokens):
            prefetch_word(model.inputs, tokens[at + 1])
        compose(model.inputs, tokens[at], sums, at + 1)
        for column in range(0, sums.shape[1], LANES):
            store(sums, at + 1, column, load(sums, at, column) + load(sums, at + 1, column))
            store(differences, at + 1, column, splat(0))


@step
def average_window(windows: Windows, vectors: np.ndarray, low: int, centre: int, high: int) -> None:
    """Set HIDDEN to h, the mean of the context, and CHANGE to h + v(w), which picks the translation."""
    sums, share = windows.sums, 1 / (high - low - 1)
    for column in range(0, sums.shape[1], LANES):
        own = load(sums, centre + 1, column) - load(sums, centre, column)
        h = (load(sums, high, column) - load(sums, low, column) - own) * share
        store(vectors, HIDDEN, column, h)
        store(vectors, CHANGE, column, h + own)


@step
def choose_translation(model: Model, bilingual: Bilingual, word: int, vectors: np.ndarray) -> int:
    first, end = bilingual.offsets[word], bilingual.offsets[word + 1]
    if first == end:
        return NO_WORD
    best, best_cosine = bilingual.translations[first], -math.inf
    for entry in range(first, end if end - first > 1 else first):
        if entry + 1 < end:
            prefetch_word(model.inputs, bilingual.translations[entry + 1])
        compose(model.inputs, bilingual.translations[entry], vectors, SPARE)
        products = squares = splat(0)
        for column in range(0, vectors.shape[1], LANES):
            v = load(vectors, SPARE, column)
            products += v * load(vectors, CHANGE, column)
            squares += v * v
        cosine = total(products) / math.sqrt(total(squares))
        if cosine > best_cosine:
            best, best_cosine = bilingual.translations[entry], cosine
    return best


@step
def spread_error(windows: Windows, vectors: np.ndarray, low: int, centre: int, high: int) -> None:
    """Give the whole error to each token of the window but its centre."""
    differences = windows.differences
    for column in range(0, differences.shape[1], LANES):
        error = load(vectors, ERROR, column)
        for opens, closes in ((low, centre), (centre + 1, high)):
            store(differences, opens, column, load(differences, opens, column) + error)
            store(differences, closes, column, load(differences, closes, column) - error)


@step
def close_piece(model: Model, tokens: np.ndarray, windows: Windows, scratch: Scratch) -> None:
    differences = windows.differences
    for at in range(len(tokens)):
        scatter(model.inputs, tokens[at], differences, at, scratch.rounder)
        for column in range(0, differences.shape[1], LANES):
            store(
                differences, at + 1, column, load(differences, at, column) + load(differences, at + 1, column)
            )


@kernel
def train_joint(model: Model, batch: Batch, scratch: Scratch, bilingual: Bilingual, windows: Windows) -> None:
    """Each window predicts its centre word and that word's best-fitting translation."""
    ring, drawn = model.ring, 0
    bits, share = fine_bits(batch.rate), 2 * batch.rate * bilingual.delta
    pull, ring_pull = pull_of(share), pull_of(share * ring)  # one negative is pulled for the whole ring
    for piece in range(len(batch.bounds) - 1):
        start = batch.bounds[piece]
        tokens = batch.tokens[start : batch.bounds[piece + 1]]
        open_piece(model, tokens, windows)
        for centre in range(len(tokens)):
            word, at = tokens[centre], start + centre
            prefetch_word(model.outputs, word)
            low, high = max(0, centre - batch.radii[at]), min(len(tokens), centre + batch.radii[at] + 1)
            average_window(windows, scratch.vectors, low, centre, high)
            translation = choose_translation(model, bilingual, word, scratch.vectors)
            if translation != NO_WORD:
                prefetch_word(model.outputs, translation)
            turn_ring(model, batch, scratch, drawn, ring + at * model.fresh, ring_pull)
            drawn = ring + at * model.fresh
            for slot in range(ring):
                is_positive = scratch.words[slot] == word or scratch.words[slot] == translation
                set_term(scratch, slot, slot, 0.0, 0.0 if is_positive else 1.0)
            count = ring
            for positive in (np.int64(word), np.int64(translation)):
                if positive != NO_WORD:
                    borrow(model, scratch, positive, count)
                    set_term(scratch, count, count, 1.0, 1.0)
                    count += 1
            descend(scratch, count, batch.rate, bits, model.inputs, model.inputs.rows[:0])
            sample_loss(scratch, count, at)
            spread_error(windows, scratch.vectors, low, centre, high)
            for slot in range(ring, count):
                hand_back(model, scratch, slot, pull)
        close_piece(model, tokens, windows, scratch)
    turn_ring(model, batch, scratch, drawn, drawn + ring, ring_pull)
