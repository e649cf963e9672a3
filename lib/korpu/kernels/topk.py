"""The best k targets of each query by dot product, for vectors no longer than 1.

Products are taken in int16, which processors multiply twice as fast as float32 and which errs by about
1e-5 here. The survivors are then scored again in float32.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from korpu.kernels.compiler import has_feature, kernel, step
from korpu.kernels.fixed import INT16, add_pair_products
from korpu.kernels.simd import INT32, VectorType, broadcast, element_pointer, intrinsic

PANEL = 32 if has_feature("avx512bw") else 8
"""Queries scored at once, one to a lane. Eight targets' sums must fit in the registers."""
BLOCK = 8
UNIT = 23170
"""What 1.0 becomes. A product of 1 plus a bias of 1 then stays within int32."""
SUMS = ir.VectorType(INT32, PANEL)
sums = VectorType(SUMS)


class Best(NamedTuple):
    """For each query a min-heap of its best targets so far, and that heap's lowest score."""

    scores: np.ndarray
    targets: np.ndarray
    floors: np.ndarray


@intrinsic
def start_sums(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return broadcast(builder, context.cast(builder, args[0], value, types.int32), PANEL)

    return sums(value), generate


@intrinsic
def load_sums(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return builder.load(element_pointer(context, builder, signature, args, SUMS), align=4)

    return sums(matrix, row, column), generate


@intrinsic
def add_products(_: Any, block: Any, row: Any, column: Any, pairs: Any, running: Any) -> Any:
    """To each lane add the dot product of its int16 pair with the pair at `block[row, column]`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        pair = builder.load(element_pointer(context, builder, signature, args, INT32), align=2)
        shorts = ir.VectorType(INT16, 2 * PANEL)
        sides = (builder.bitcast(lanes, shorts) for lanes in (args[3], broadcast(builder, pair, PANEL)))
        return add_pair_products(builder, args[4], *sides)

    return sums(block, row, column, pairs, running), generate


@intrinsic
def store_and_compare(_: Any, tile: Any, row: Any, column: Any, values: Any, floors: Any) -> Any:
    """Store `values`, and return a bit mask of the lanes in which they exceed `floors`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        builder.store(args[3], element_pointer(context, builder, signature, args, SUMS), align=4)
        mask = builder.bitcast(builder.icmp_signed(">", args[3], args[4]), ir.IntType(PANEL))
        return builder.zext(mask, ir.IntType(64))

    return types.int64(tile, row, column, values, floors), generate


@step
def score_tile(
    panel: np.ndarray, block: np.ndarray, biases: np.ndarray, floors: Any, tile: np.ndarray
) -> int:
    """Score a panel of queries against a block of targets. Returns the lanes that have a new best."""
    a, b, c, d = start_sums(biases[0]), start_sums(biases[1]), start_sums(biases[2]), start_sums(biases[3])
    e, f, g, h = start_sums(biases[4]), start_sums(biases[5]), start_sums(biases[6]), start_sums(biases[7])
    for pair in range(len(panel)):
        queries, column = load_sums(panel, pair, 0), 2 * pair
        a, b = add_products(block, 0, column, queries, a), add_products(block, 1, column, queries, b)
        c, d = add_products(block, 2, column, queries, c), add_products(block, 3, column, queries, d)
        e, f = add_products(block, 4, column, queries, e), add_products(block, 5, column, queries, f)
        g, h = add_products(block, 6, column, queries, g), add_products(block, 7, column, queries, h)
    lanes = store_and_compare(tile, 0, 0, a, floors) | store_and_compare(tile, 1, 0, b, floors)
    lanes |= store_and_compare(tile, 2, 0, c, floors) | store_and_compare(tile, 3, 0, d, floors)
    lanes |= store_and_compare(tile, 4, 0, e, floors) | store_and_compare(tile, 5, 0, f, floors)
    return lanes | store_and_compare(tile, 6, 0, g, floors) | store_and_compare(tile, 7, 0, h, floors)


@step
def replace_lowest(scores: np.ndarray, targets: np.ndarray, score: float, target: int) -> None:
    """Put a better entry in place of a min-heap's root."""
    at = 0
    while 2 * at + 1 < len(scores):
        child = 2 * at + 1
        if child + 1 < len(scores) and scores[child + 1] < scores[child]:
            child += 1
        if scores[child] >= score:
            break
        scores[at], targets[at] = scores[child], targets[child]
        at = child
    scores[at], targets[at] = score, target


@kernel
def scan_targets(
    panels: np.ndarray,
    targets: np.ndarray,
    biases: np.ndarray,
    best: Best,
    block: np.ndarray,
    tile: np.ndarray,
) -> None:
    """Fill `best`. `panels[p, j, lane]` holds dimensions 2j and 2j + 1 of a query as two int16."""
    for first in range(0, len(targets), BLOCK):
        size = min(BLOCK, len(targets) - first)
        for row in range(size):
            for column in range(targets.shape[1]):
                block[row, column] = np.int32(np.rint(targets[first + row, column] * np.float32(UNIT)))
        for panel in range(len(panels)):
            lanes = score_tile(panels[panel], block, biases[first:], load_sums(best.floors, panel, 0), tile)
            lane = 0
            while lanes:
                if lanes & 1:
                    scores, ids = best.scores[panel * PANEL + lane], best.targets[panel * PANEL + lane]
                    for row in range(size):
                        if tile[row, lane] > scores[0]:
                            replace_lowest(scores, ids, tile[row, lane], first + row)
                    best.floors[panel, lane] = scores[0]
                lanes >>= 1
                lane += 1


@kernel
def pair_products(
    left: np.ndarray, left_rows: np.ndarray, right: np.ndarray, right_rows: np.ndarray, products: np.ndarray
) -> None:
    for at in range(len(products)):
        first, second, product = left[left_rows[at]], right[right_rows[at]], np.float32(0)
        for column in range(len(first)):
            product += first[column] * second[column]
        products[at] = product
