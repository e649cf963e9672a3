"""Sixteen float32 lanes as a Numba value.

Each operation is plain LLVM vector code, which LLVM fits to the machine: one AVX-512 register, two of
AVX2, four of NEON. Matrices are C-contiguous and nothing checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike

# An intrinsic is called without its first parameter, which a type checker cannot follow.
intrinsic: Callable[[Any], Any] = extending.intrinsic

LANES = 16
CACHE_LINE = 64
INT32 = ir.IntType(32)
FLOATS = ir.VectorType(ir.FloatType(), LANES)


def aligned_zeros(rows: int, columns: int, dtype: DTypeLike) -> np.ndarray:
    """A matrix that starts on a cache line, so that no load of whole lanes straddles two."""
    size = rows * columns * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(rows, columns)


class VectorType(types.Type):
    def __init__(self, llvm_type: ir.VectorType) -> None:
        self.llvm_type = llvm_type
        super().__init__(f"vector{llvm_type}")


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: VectorType) -> None:
        super().__init__(manager, vector_type, vector_type.llvm_type)


floats = VectorType(FLOATS)


def element_pointer(context: Any, builder: Any, signature: Any, args: Any, pointee: ir.Type) -> ir.Value:
    """The address of `matrix[row, column]`, given as the first three arguments."""
    matrix = context.make_array(signature.args[0])(context, builder, args[0])
    row, column = (context.cast(builder, args[at], signature.args[at], types.intp) for at in (1, 2))
    offset = builder.add(builder.mul(row, builder.extract_value(matrix.shape, 1)), column)
    return builder.bitcast(builder.gep(matrix.data, [offset], inbounds=True), pointee.as_pointer())


def call_llvm(builder: Any, name: str, result: ir.Type, *args: ir.Value, **flags: Any) -> ir.Value:
    kind = ir.FunctionType(result, [argument.type for argument in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args, **flags)


def broadcast(builder: Any, scalar: ir.Value, lanes: int) -> ir.Value:
    empty = ir.VectorType(scalar.type, lanes)(ir.Undefined)
    first = builder.insert_element(empty, scalar, INT32(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(INT32, lanes)(None))


def _as_floats(context: Any, builder: Any, value: ir.Value, kind: types.Type) -> ir.Value:
    if kind == floats:
        return value
    return broadcast(builder, context.cast(builder, value, kind, types.float32), LANES)


def loader(kind: VectorType) -> Any:
    """An intrinsic that reads the bits from `matrix[row, column]` on as one value of that kind."""

    @intrinsic
    def load_bits(_: Any, matrix: Any, row: Any, column: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
            return builder.load(element_pointer(context, builder, signature, args, kind.llvm_type), align=2)

        return kind(matrix, row, column), generate

    return load_bits


@intrinsic
def splat(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return _as_floats(context, builder, args[0], value)

    return floats(value), generate


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Sixteen float32 or int16 values from `matrix[row, column]` on, as floats."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        stored = ir.VectorType(context.get_data_type(matrix.dtype), LANES)
        values = builder.load(element_pointer(context, builder, signature, args, stored), align=2)
        return values if stored == FLOATS else builder.sitofp(values, FLOATS)

    return floats(matrix, row, column), generate


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    """Write sixteen values. Into an int16 matrix they go rounded down, and must fit."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        stored, result = ir.VectorType(context.get_data_type(matrix.dtype), LANES), args[3]
        if stored != FLOATS:
            result = builder.fptosi(call_llvm(builder, f"llvm.floor.v{LANES}f32", FLOATS, result), stored)
        builder.store(result, element_pointer(context, builder, signature, args, stored), align=2)

    return types.void(matrix, row, column, values), generate


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Into the second-level cache, which leaves the first to the work in hand."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = element_pointer(context, builder, signature, args, ir.IntType(8))
        read, second_level, data = INT32(0), INT32(2), INT32(1)
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, read, second_level, data)

    return types.void(matrix, row, column), generate


@intrinsic
def total(_: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        name, scalar = f"llvm.vector.reduce.fadd.v{LANES}f32", ir.FloatType()
        return call_llvm(builder, name, scalar, scalar(-0.0), args[0], fastmath=("reassoc", "nsz"))

    return types.float32(values), generate


@intrinsic
def clamp(_: Any, values: Any, limit: Any) -> Any:
    """Bring each lane within ±limit. NaN becomes the limit."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        high = _as_floats(context, builder, args[1], limit)
        low = builder.fneg(high)
        below = builder.select(builder.fcmp_ordered("<", args[0], high), args[0], high)
        return builder.select(builder.fcmp_ordered(">", below, low), below, low)

    return floats(values, limit), generate


@intrinsic
def maximum(_: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return floats(left, right), generate


@intrinsic
def exceeding(_: Any, left: Any, right: Any) -> Any:
    """Whether `left` is greater in any lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        lanes = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", lanes, lanes.type(0))

    return types.boolean(left, right), generate


def _define_operator(symbols: tuple[Callable[..., Any], ...], instruction: str) -> None:
    """Give lanes an arithmetic operator. A number on either side stands for sixteen copies of it."""

    def result_type(_: Any) -> Callable[[Any, Any], Any]:
        return lambda left, right: floats if floats in (left, right) else None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> ir.Value:
        operands = (_as_floats(context, builder, *pair) for pair in zip(args, signature.args, strict=True))
        return getattr(builder, instruction)(*operands, flags=("contract",))

    for symbol in symbols:
        type_callable(symbol)(result_type)
        for kinds in ((VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)):
            lower_builtin(symbol, *kinds)(generate)


_define_operator((operator.add, operator.iadd), "fadd")
_define_operator((operator.sub, operator.isub), "fsub")
_define_operator((operator.mul, operator.imul), "fmul")
_define_operator((operator.truediv,), "fdiv")
