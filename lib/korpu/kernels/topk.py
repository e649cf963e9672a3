"""The best k targets of each query by dot product.

Products are first taken on vectors rounded to eight bits, which processors multiply two or four times as
fast as float32. A target that could be among the best, allowing for that rounding, is scored in float32.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from korpu.kernels.compiler import has_feature, kernel, step
from korpu.kernels.fixed import INT16, add_pair_products, chosen_lanes
from korpu.kernels.simd import (
    INT32,
    LANES,
    VectorType,
    broadcast,
    call_llvm,
    element_pointer,
    intrinsic,
    loader,
)

PANEL = 32 if has_feature("avx512bw") else 8
"""Queries scored at once, one to a lane. Eight targets' sums must fit in the registers."""
BLOCK = 8
GROUP = 4 if has_feature("avx512bw") and has_feature("avx512vnni") else 2
"""Dimensions in a lane's 32 bits: bytes if the processor can multiply them, else int16."""
ROUNDED = np.dtype(f"i{4 // GROUP}")
LARGEST, SHIFT = 127, 128
"""A vector's largest entry is scaled to LARGEST. Queries are stored plus SHIFT, as unsigned numbers."""
SLACK = 1.5
"""Times the sum of two scaled vectors' lengths, this is five to seven standard errors of their product."""
SUMS, SCORES = ir.VectorType(INT32, PANEL), ir.VectorType(ir.FloatType(), PANEL)
sums = VectorType(SUMS)
load_sums = loader(sums)


class Best(NamedTuple):
    """For each query a min-heap of its best targets so far, and that heap's lowest score."""

    scores: np.ndarray
    targets: np.ndarray
    floors: np.ndarray


class Rounded(NamedTuple):
    """Row r is about `values[r] * scales[r]`, and adds `allowances[r]` to each product that it is in."""

    values: np.ndarray
    scales: np.ndarray
    allowances: np.ndarray


@intrinsic
def start_sums(_: Any, lanes: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return builder.add(
            args[0], broadcast(builder, context.cast(builder, args[1], value, types.int32), PANEL)
        )

    return sums(lanes, value), generate


@intrinsic
def add_products(_: Any, block: Any, row: Any, column: Any, groups: Any, running: Any) -> Any:
    """To each lane add the dot product of its group with the group at `block[row, column]`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        group = builder.load(element_pointer(context, builder, signature, args, INT32), align=1)
        sides = args[3], broadcast(builder, group, PANEL)
        if GROUP == 2:
            shorts = ir.VectorType(INT16, 2 * PANEL)
            return add_pair_products(builder, args[4], *(builder.bitcast(side, shorts) for side in sides))
        halves = []
        for half in (range(LANES), range(LANES, PANEL)):
            start, *factors = (chosen_lanes(builder, lanes, lanes, half) for lanes in (args[4], *sides))
            factors = [builder.bitcast(side, ir.VectorType(ir.IntType(8), 4 * LANES)) for side in factors]
            halves.append(call_llvm(builder, "llvm.x86.avx512.vpdpbusd.512", start.type, start, *factors))
        return chosen_lanes(builder, halves[0], halves[1], range(PANEL))

    return sums(block, row, column, groups, running), generate


@intrinsic
def above_floors(_: Any, products: Any, scales: Any, scale: Any, bias: Any, floors: Any) -> Any:
    """A bit for each lane where `products * scales * scale + bias` exceeds `floors`.

    `scales` and `floors` hold the bits of float32 numbers.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        factors = builder.fmul(builder.bitcast(args[1], SCORES), broadcast(builder, args[2], PANEL))
        scores = builder.fmul(builder.sitofp(args[0], SCORES), factors, flags=("contract",))
        scores = builder.fadd(scores, broadcast(builder, args[3], PANEL), flags=("contract",))
        mask = builder.fcmp_ordered(">", scores, builder.bitcast(args[4], SCORES))
        return builder.zext(builder.bitcast(mask, ir.IntType(PANEL)), ir.IntType(64))

    return types.int64(products, scales, types.float32, types.float32, floors), generate


@intrinsic
def trailing_zeros(_: Any, bits: Any) -> Any:
    return bits(bits), lambda _, builder, __, args: builder.cttz(args[0], ir.IntType(1)(0))


@step
def dot(first: np.ndarray, second: np.ndarray) -> float:
    product = np.float32(0)
    for column in range(len(first)):
        product += first[column] * second[column]
    return float(product)


@step
def round_row(vector: np.ndarray, rounded: Rounded, row: int, is_query: bool) -> None:
    # Without its sign a float orders as its bits do, and integers' maximum vectorises.
    top = np.int32(0)
    for column in range(len(vector)):
        top = np.int32(max(top, np.int32(np.float32(vector[column]).view(np.int32) & 0x7FFFFFFF)))
    largest: Any = np.int32(top).view(np.float32)
    gain, entries = np.float32(LARGEST / max(largest, 1e-30)), np.int32(0)
    for column in range(len(vector)):
        entry = np.int32(np.rint(vector[column] * gain))
        rounded.values[row, column] = entry + SHIFT * is_query
        entries = np.int32(entries + entry)
    rounded.scales[row] = largest / LARGEST
    slack = SLACK * gain * np.sqrt(dot(vector, vector))
    rounded.allowances[row] = slack if is_query else slack - SHIFT * entries


@kernel
def round_queries(queries: np.ndarray, rounded: Rounded) -> None:
    for row in range(len(queries)):
        round_row(queries[row], rounded, row, True)


@step
def score_tile(panel: np.ndarray, allowances: Any, block: Rounded) -> tuple[Any, ...]:
    """Products of a panel of queries with a block of targets, each raised by what rounding may have lost."""
    values, starts = block.values, block.allowances
    a, b = start_sums(allowances, starts[0]), start_sums(allowances, starts[1])
    c, d = start_sums(allowances, starts[2]), start_sums(allowances, starts[3])
    e, f = start_sums(allowances, starts[4]), start_sums(allowances, starts[5])
    g, h = start_sums(allowances, starts[6]), start_sums(allowances, starts[7])
    for group in range(len(panel)):
        queries, column = load_sums(panel, group, 0), GROUP * group
        a, b = add_products(values, 0, column, queries, a), add_products(values, 1, column, queries, b)
        c, d = add_products(values, 2, column, queries, c), add_products(values, 3, column, queries, d)
        e, f = add_products(values, 4, column, queries, e), add_products(values, 5, column, queries, f)
        g, h = add_products(values, 6, column, queries, g), add_products(values, 7, column, queries, h)
    return a, b, c, d, e, f, g, h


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


@step
def offer(
    queries: np.ndarray, panel: int, lanes: int, vector: np.ndarray, bias: float, target: int, best: Best
) -> None:
    """Score a target exactly for the queries of a panel whose bits are set in `lanes`."""
    while lanes:
        lane = trailing_zeros(lanes)
        lanes &= lanes - 1
        query = panel * PANEL + lane
        score = np.float32(dot(queries[query], vector) + bias)
        if score > best.floors[panel, lane]:
            replace_lowest(best.scores[query], best.targets[query], score, target)
            best.floors[panel, lane] = best.scores[query, 0]


@kernel
def scan_targets(
    queries: np.ndarray, panels: Rounded, targets: np.ndarray, biases: np.ndarray, best: Best, block: Rounded
) -> None:
    """Fill `best`. `panels.values[p, g, lane]` holds a query's group g of dimensions as one int32."""
    for first in range(0, len(targets), BLOCK):
        size = min(BLOCK, len(targets) - first)
        for row in range(size):
            round_row(targets[first + row], block, row, False)
        for panel in range(len(panels.values)):
            tile = score_tile(panels.values[panel], load_sums(panels.allowances, panel, 0), block)
            scales, floors = load_sums(panels.scales, panel, 0), load_sums(best.floors, panel, 0)
            for row in range(size):
                target = first + row
                lanes = above_floors(tile[row], scales, block.scales[row], biases[target], floors)
                if lanes:
                    offer(queries, panel, lanes, targets[target], biases[target], target, best)


@kernel
def pair_products(
    left: np.ndarray, left_rows: np.ndarray, right: np.ndarray, right_rows: np.ndarray, products: np.ndarray
) -> None:
    for at in range(len(products)):
        products[at] = dot(left[left_rows[at]], right[right_rows[at]])
