"""A vector of 16 floats for numba. LLVM maps it to one AVX-512, two AVX2 or four NEON registers.

Arithmetic, `>`, `>=` and `&` work lane by lane, also against a plain number.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from prosum.transforms.prosody.kernels import WIDTH

# For annotations: these exist only in compiled code.
Lanes = Any
Pointer = Any

FLOATS, DOUBLES, INTEGERS = map(types.CPointer, (types.float32, types.float64, types.int64))
_OPTIONS = {"error_model": "numpy", "_nrt": False}
compiled = numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)


def exported(*arguments: types.Type) -> Callable[[Callable[..., None]], Any]:
    """Compile a function that Python will call."""
    return numba.cfunc(types.void(*arguments), **_OPTIONS)


class _Vector(types.Type):
    def __init__(self, element: ir.Type) -> None:
        self.llvm = ir.VectorType(element, WIDTH)
        super().__init__(f"Lanes({element})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


_LANES, _MASK = _Vector(ir.FloatType()), _Vector(ir.IntType(1))
_INT32 = ir.IntType(32)


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT32, WIDTH), picks))


def _as_vector(context: Any, builder: Any, value: Any, kind: types.Type) -> Any:
    if isinstance(kind, _Vector):
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_LANES.llvm(ir.Undefined), number, _INT32(0))
    return _shuffle(builder, first, first, [0] * WIDTH)


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_vector(context, builder, *operand) for operand in operands))

    return generate


def _define(operation: Callable[..., Any], result: _Vector, emit: Callable[..., Any]) -> None:
    @type_callable(operation)
    def infer(_context: Any) -> Callable[..., Any]:
        return lambda a, b: result if isinstance(a, _Vector) or isinstance(b, _Vector) else None

    for operands in ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)):
        lower_builtin(operation, *operands)(_lanewise(emit))


_FUSE = ("contract",)  # a multiplication and an addition may become one instruction
for _add in (operator.add, operator.iadd):
    _define(_add, _LANES, lambda builder, a, b: builder.fadd(a, b, flags=_FUSE))
_define(operator.sub, _LANES, lambda builder, a, b: builder.fsub(a, b, flags=_FUSE))
_define(operator.mul, _LANES, lambda builder, a, b: builder.fmul(a, b, flags=_FUSE))
_define(operator.truediv, _LANES, lambda builder, a, b: builder.fdiv(a, b))
_define(operator.gt, _MASK, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_define(operator.ge, _MASK, lambda builder, a, b: builder.fcmp_ordered(">=", a, b))
_define(operator.and_, _MASK, lambda builder, a, b: builder.and_(a, b))


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _absolute(builder: Any, vector: Any) -> Any:
    kind = ir.FunctionType(vector.type, [vector.type])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fabs.v{WIDTH}f32")
    return builder.call(function, [vector])


@intrinsic
def maximum(_typing: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), _lanewise(_larger)


@intrinsic
def minimum(_typing: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), _lanewise(_smaller)


@intrinsic
def magnitude(_typing: Any, lanes: Any) -> Any:
    return _LANES(lanes), _lanewise(_absolute)


@intrinsic
def spread(_typing: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _LANES(number), _lanewise(lambda _builder, a: a)


@intrinsic
def where(_typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    return _LANES(mask, yes, no), _lanewise(lambda builder, *operands: builder.select(*operands))


@intrinsic
def any_lane(_typing: Any, mask: Any) -> Any:
    def emit(builder: Any, flags: Any) -> Any:
        bits = ir.IntType(WIDTH)
        return builder.icmp_unsigned("!=", builder.bitcast(flags, bits), bits(0))

    return types.boolean(mask), _lanewise(emit)


def _fold(combine: Callable[..., Any]) -> Callable[..., Any]:
    def emit(builder: Any, vector: Any) -> Any:
        for half in (8, 4, 2, 1):
            upper = _shuffle(builder, vector, vector, [lane ^ half for lane in range(WIDTH)])
            vector = combine(builder, vector, upper)
        return builder.extract_element(vector, _INT32(0))

    return _lanewise(emit)


@intrinsic
def total(_typing: Any, lanes: Any) -> Any:
    return types.float32(lanes), _fold(lambda builder, a, b: builder.fadd(a, b))


@intrinsic
def largest(_typing: Any, lanes: Any) -> Any:
    return types.float32(lanes), _fold(_larger)


def _vector_at(builder: Any, pointer: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(pointer, [index]), _LANES.llvm.as_pointer())


@intrinsic
def load(_typing: Any, pointer: Any, index: Any) -> Any:
    """The 16 floats from pointer[index] on."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(_vector_at(builder, *values), align=4, typ=_LANES.llvm)

    return _LANES(FLOATS, types.int64), generate


@intrinsic
def store(_typing: Any, pointer: Any, index: Any, lanes: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        builder.store(values[2], _vector_at(builder, *values[:2]), align=4)

    return types.void(FLOATS, types.int64, _LANES), generate


@intrinsic
def advance(_typing: Any, pointer: Any, count: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.gep(values[0], [values[1]])

    return pointer(pointer, types.int64), generate


@intrinsic
def floats_at(_typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(FLOATS))

    return FLOATS(types.int64), generate


@intrinsic
def transpose(_typing: Any, block: Any) -> Any:
    """Swap the rows and columns of 16 consecutive vectors, in place."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        places = [_vector_at(builder, values[0], _INT32(row * WIDTH)) for row in range(WIDTH)]
        rows = [builder.load(place, align=4, typ=_LANES.llvm) for place in places]
        # Each round swaps the off-diagonal quarters of squares twice the size of the last.
        for size in (1, 2, 4, 8):
            low = [lane + WIDTH - size if lane & size else lane for lane in range(WIDTH)]
            for row in (row for row in range(WIDTH) if not row & size):
                pair = rows[row], rows[row + size]
                rows[row] = _shuffle(builder, *pair, low)
                rows[row + size] = _shuffle(builder, *pair, [lane + size for lane in low])
        for row, place in zip(rows, places, strict=True):
            builder.store(row, place, align=4)

    return types.void(FLOATS), generate
