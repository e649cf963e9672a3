"""The arrays that the training kernels work on, padded and aligned to cache lines."""

from collections.abc import Sequence

import numpy as np

from korpu.kernels.fixed import LINE
from korpu.kernels.joint import Windows
from korpu.kernels.objective import Scratch
from korpu.kernels.rows import DITHER_STARTS, UNITS_PER_ONE, Matrix, Rounder
from korpu.kernels.sampling import LONGEST_PIECE
from korpu.kernels.simd import LANES, aligned_zeros
from korpu.training.subwords import Layout

ROWS_PER_FILL = 50_000


def padded(dim: int) -> int:
    return -(-dim // LINE) * LINE


def new_matrix(layouts: Sequence[Layout], dim: int, bound: float, random: np.random.Generator) -> Matrix:
    """One matrix for the words of all `layouts`, in turn, started uniform in ±bound."""
    first_rows = np.cumsum([0, *(layout.row_count for layout in layouts)]).tolist()
    values = aligned_zeros(first_rows[-1], padded(dim), np.int16)
    if bound:
        units = max(1, round(bound * UNITS_PER_ONE))
        for start in range(0, len(values), ROWS_PER_FILL):
            block = values[start : start + ROWS_PER_FILL, :dim]
            block[:] = random.integers(-units, units + 1, block.shape, np.int16)
    return Matrix(
        values,
        np.cumsum(np.concatenate([[0], *(np.diff(layout.offsets) for layout in layouts)])),
        np.concatenate([layout.rows + first for layout, first in zip(layouts, first_rows, strict=False)]),
        np.concatenate([layout.weights for layout in layouts])[:, None] << np.array([0, 16], np.int32),
    )


def new_scratch(width: int, ring: int, random: np.random.Generator) -> Scratch:
    slots = ring + LONGEST_PIECE + 1
    terms = padded(slots + LANES)
    dither = np.resize(random.permutation(DITHER_STARTS).astype(np.int16), (1, DITHER_STARTS + width))
    return Scratch(
        vectors=aligned_zeros(4, width, np.float32),
        units=aligned_zeros(4, width, np.int16),
        words=np.zeros(slots, np.int64),
        local=aligned_zeros(slots, width, np.int16),
        borrowed=aligned_zeros(slots, width, np.int16),
        slots=np.zeros(terms, np.int64),
        terms=aligned_zeros(3, terms, np.float32),
        gradients=aligned_zeros(1, terms, np.int16),
        loss=np.zeros(2),
        rounder=Rounder(dither, np.zeros(1, np.int64), aligned_zeros(1, width, np.int16)),
    )


def new_windows(width: int) -> Windows:
    return Windows(*(aligned_zeros(LONGEST_PIECE + 1, width, np.float32) for _ in range(2)))
