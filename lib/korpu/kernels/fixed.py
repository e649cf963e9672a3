"""Thirty-two int16 lanes as a Numba value: one cache line of fixed-point numbers.

Sums and differences saturate. As in `simd`, matrices are C-contiguous and nothing checks bounds.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types

from korpu.kernels.compiler import has_feature
from korpu.kernels.simd import (
    CACHE_LINE,
    FLOATS,
    INT32,
    LANES,
    VectorType,
    broadcast,
    call_llvm,
    element_pointer,
    floats,
    intrinsic,
    loader,
)

LINE = CACHE_LINE // 2
WHOLE = 32767
"""The fraction that stands for 1 in `times`."""
INT16 = ir.IntType(16)
SHORTS, INTS = ir.VectorType(INT16, LINE), ir.VectorType(INT32, LANES)
shorts, ints = VectorType(SHORTS), VectorType(INTS)
load_line = loader(shorts)


def chosen_lanes(builder: Any, left: ir.Value, right: ir.Value, chosen: Sequence[int]) -> ir.Value:
    return builder.shuffle_vector(left, right, ir.VectorType(INT32, len(chosen))(list(chosen)))


def _wide_products(builder: Any, left: ir.Value, right: ir.Value) -> ir.Value:
    wide = ir.VectorType(INT32, left.type.count)
    return builder.mul(builder.sext(left, wide), builder.sext(right, wide))


def add_pair_products(builder: Any, running: ir.Value, left: ir.Value, right: ir.Value) -> ir.Value:
    """Add to each int32 lane the products of two int16 lanes. LLVM knows this shape as one instruction."""
    products = _wide_products(builder, left, right)
    even, odd = (
        chosen_lanes(builder, products, products, range(first, left.type.count, 2)) for first in (0, 1)
    )
    return builder.add(running, builder.add(even, odd))


@intrinsic
def fill_line(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return broadcast(builder, context.cast(builder, args[0], value, types.int16), LINE)

    return shorts(value), generate


@intrinsic
def fill_pairs(_: Any, value: Any) -> Any:
    """The low half of an int32 in the even lanes, and its high half in the odd ones."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        pair = context.cast(builder, args[0], value, types.int32)
        return builder.bitcast(broadcast(builder, pair, LANES), SHORTS)

    return shorts(value), generate


@intrinsic
def store_line(_: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], element_pointer(context, builder, signature, args, SHORTS), align=2)

    return types.void(matrix, row, column, values), generate


def _saturating(operation: str) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return call_llvm(builder, f"llvm.{operation}.sat.v{LINE}i16", SHORTS, *args)

    return shorts(shorts, shorts), generate


@intrinsic
def plus(_: Any, left: Any, right: Any) -> Any:
    return _saturating("sadd")


@intrinsic
def minus(_: Any, left: Any, right: Any) -> Any:
    return _saturating("ssub")


@intrinsic
def shifted(_: Any, values: Any, bits: Any) -> Any:
    """Divide by 2 to the power `bits`, rounding down."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return builder.ashr(args[0], broadcast(builder, builder.trunc(args[1], INT16), LINE))

    return shorts(values, bits), generate


@intrinsic
def times(_: Any, values: Any, fractions: Any) -> Any:
    """`values * fractions / 32768`, rounded to the nearest."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        # x86 has this as one instruction, which LLVM does not find by itself.
        if has_feature("avx512bw"):
            return call_llvm(builder, "llvm.x86.avx512.pmul.hr.sw.512", SHORTS, *args)
        if has_feature("avx2"):
            halves = (
                [chosen_lanes(builder, side, side, range(first, first + LANES)) for side in args]
                for first in (0, LANES)
            )
            low, high = (call_llvm(builder, "llvm.x86.avx2.pmul.hr.sw", h[0].type, *h) for h in halves)
            return chosen_lanes(builder, low, high, range(LINE))
        products = _wide_products(builder, *args)
        rounded = builder.add(products, products.type([2**14] * LINE))
        return builder.trunc(builder.ashr(rounded, products.type([15] * LINE)), SHORTS)

    return shorts(values, fractions), generate


@intrinsic
def no_products(_: Any) -> Any:
    return ints(), lambda *_: INTS(None)


@intrinsic
def add_products(_: Any, running: Any, left: Any, right: Any) -> Any:
    """Carry a dot product on by one line. Its sum is spread over sixteen int32 lanes."""
    return ints(running, left, right), lambda _, builder, __, args: add_pair_products(builder, *args)


@intrinsic
def interleaved(_: Any, even: Any, odd: Any) -> Any:
    """The lanes of two sums in turn: the first sixteen, and the rest."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        order = [lane // 2 + lane % 2 * LANES for lane in range(LINE)]
        halves = [chosen_lanes(builder, args[0], args[1], half) for half in (order[:LANES], order[LANES:])]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(ints, 2)(even, odd), generate


@intrinsic
def as_floats(_: Any, running: Any) -> Any:
    return floats(running), lambda _, builder, __, args: builder.sitofp(args[0], FLOATS)
