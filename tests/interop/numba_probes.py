"""Numba's device functions and operators, one to a probe."""

import itertools
import math
import re

import numba
import numpy as np
from numba import cuda
from numba.cuda import libdevice, libdevicefuncs

from devmath._kinds import dtype_of

from .probes import CONTRACTIONS, FORMULAS, VARIABLES, Probe, bits_dtype, define, each, same_type

# The simulator takes one element at a time, so its tests take every 13th.
STEP = 13
SIZE = 300 * STEP

FASTMATH = "fastmath=True"
FLOATS = ("f16", "f32", "f64")
INTEGERS = ("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64")
UNARY_MATH = """acos acosh asin asinh atan atanh ceil cos cosh erf erfc exp exp2 expm1 floor gamma lgamma log log10
    log1p log2 sin sinh sqrt tan tanh trunc degrees radians isnan isinf isfinite"""
UNARY_FP16 = "neg abs sin cos log log2 log10 exp exp2 exp10 sqrt rsqrt ceil floor rcp trunc rint"
BINARY_MATH = "atan2 copysign fmod hypot nextafter pow remainder"

# Under fastmath these flush some subnormals and keep others, unlike any build of devmath's. They get ordinary values.
PARTLY_FLUSHED = re.compile(
    r"cbrt|erfc|expm1|fmod|frexp|j1f|log1p|logb|nextafter|normcdf|pow|\*\* y|remainder|remquo|sin(cos)?pi|\.t?gamma"
    r"|y0f|y1f|ynf|_i1f"
)


def in_both_modes(probes):
    for probe in probes:
        yield probe
        if "f32" in probe.signature and "jnf" not in probe.code:  # ordinary values give jnf subnormal results
            ordinary = "~" not in probe.signature and PARTLY_FLUSHED.search(probe.code)
            inputs = [f"~{spec}" if ordinary and spec == "f32" else spec for spec in probe.specs]
            yield Probe(f"{' '.join(inputs)}->{probe.output}", probe.code, FASTMATH)


def library():
    for symbol, (result, arguments) in libdevicefuncs.functions.items():
        name = symbol.removeprefix("__nv_")
        specs = [f"{a.ty.name[0]}{a.ty.bitwidth}" for a in arguments if not a.is_ptr]
        if name.rstrip("f") in ("jn", "yn"):
            specs[0] += "[0..12]"
        elif name.rstrip("f") in ("ldexp", "scalbn", "powi"):
            specs[1] += "[-300..300]"
        outputs = [result] * (result.name != "none") + [a.ty for a in arguments if a.is_ptr]
        for index, output in enumerate(outputs):
            call = f"libdevice.{name}({', '.join(VARIABLES[: len(specs)])}){f'[{index}]' * (len(outputs) > 1)}"
            yield Probe(f"{' '.join(specs)}->{output.name[0]}{output.bitwidth}", call)


def math_module():
    """Results are stored as float64, which shows the precision that they were computed in."""
    for kind in ("f32", "f64"):
        yield from (same_type(kind, f"math.{name}(x)", output="f64") for name in UNARY_MATH.split())
        yield from (same_type(kind, f"math.{name}(x, y)", output="f64") for name in BINARY_MATH.split())
        for name, index in itertools.product(("frexp", "modf"), (0, 1)):
            yield same_type(kind, f"math.{name}(x)[{index}]", output="f64")
        yield from (Probe(f"{kind} i32[-300..300]->f64", f"math.{name}(x, y)") for name in ("ldexp", "pow"))
    for name in each("""
        sin | cos | log | log2 | log10 | exp | exp2 | sqrt | ceil | floor | trunc | tanh | isnan
    """):
        yield Probe("f16->f64", f"math.{name}(x)")
    for kind, name in itertools.product(("i16", "i32", "u32", "i64"), ("sqrt", "log", "floor", "isnan")):
        yield Probe(f"{kind}->f64", f"math.{name}(x)")
    yield from (Probe("~f32 ~f64->f64", f"math.{name}(x, y)") for name in ("atan2", "pow"))
    yield from (Probe("~f32->f64", code) for code in ["math.pow(x, 2)", "math.pow(x, 0.3)", "math.hypot(x, 1)"])


def intrinsics():
    for name in UNARY_FP16.split():
        yield same_type("f16", f"cuda.fp16.h{name}(x)")
    yield from (same_type("f16", f"cuda.fp16.h{name}(x, y)") for name in ("add", "sub", "mul", "div", "max", "min"))
    yield from (
        same_type("f16", f"cuda.fp16.h{name}(x, y)", output="bool") for name in ("eq", "ne", "ge", "gt", "le", "lt")
    )
    yield same_type("f16", "cuda.fp16.hfma(x, y, z)")
    yield same_type("~f16", "cuda.fp16.hadd(cuda.fp16.hmul(x, y), z)")
    for kind, name in [*itertools.product(INTEGERS, ("popc", "clz")), *itertools.product(INTEGERS[4:], ["ffs"])]:
        yield Probe(f"{kind}->i64", f"cuda.{name}(x)")
    yield from (Probe(f"{kind}->u64", "cuda.brev(x)") for kind in ("u32", "u64", "i32", "i64"))
    for kind, code in itertools.product(
        ("f32", "f64"), ["cuda.cbrt(x)", "cuda.fma(x, y, z)", "cuda.selp(x > y, x, z)"]
    ):
        yield same_type(kind, code, output="f64")
    yield Probe("~f32 ~f32->f64", "cuda.fma(x, y, 0.1)")


def operators():
    for kind in FLOATS:
        for code in each("""
            x + y | x - y | x * y | x / y | -x | abs(x) | math.fabs(x) | min(x, y) | max(x, y) | x * y + z | z - x * y
        """):
            yield same_type(kind, code)
        yield from (same_type(kind, code, output="bool") for code in ["x < y", "x == y", "x > 0.1"])
        yield from (same_type(f"~{kind}", code, output="f64") for code in ["x * 0.1", "x * 3", "x / 3", "1 / x"])
        for target in FLOATS + INTEGERS:
            yield Probe(f"{kind}->{target}", "x")
        yield Probe(f"{kind}->i64", "int(x)")
    for kind in ("f32", "f64"):
        for code in each("""
            x ** y | x ** 2 | x ** 3 | x ** 7 | x ** -2 | x ** 0.5 | max(x, 0) | max(x, 0.1) | round(x) | round(x, 2)
            round(x, -1) | float(x) * y | numba.float32(x) * numba.float32(0.1) | np.float32(x) / np.float32(3)
            numba.int32(x) | np.sin(x) | np.tanh(x) | np.log(x) | 1 / math.sqrt(x) | y / math.sqrt(x)
        """):
            yield same_type(kind, code, output="f64")
        yield from (same_type(kind, code) for code in ["x % y", "x // y"])
        yield Probe(f"{kind} i32[-9..9]->f64", "x ** y")
    for first, second in itertools.product(("~f16", "~f32"), ("~f32", "~f64", "i8", "u8", "i16", "u16", "i32", "i64")):
        yield Probe(f"{first} {second}->f64", "x * y")
    for kind in ("i8", "i32", "u32", "i64", "u64"):
        yield from (same_type(kind, code, output="i64") for code in ["x * y", "x + 1", "x - y", "-x"])
        yield from (Probe(f"{kind}->{target}", "x") for target in FLOATS)
        yield same_type(kind, "x / 3", output="f64")


def contractions():
    for code in CONTRACTIONS + [formula.format(m="math", tanh="math.tanh") for formula in FORMULAS]:
        yield same_type("~f64", code)
        yield same_type("~f32", code)
    for code in each("""
        math.sin(z) * x + math.cos(z) * y | math.cos(z) * y + math.sin(z) * x
        c = math.cos(z); s = math.sin(z); y * c + x * s | c = math.cos(z); s = math.sin(z); x * s + y * c
        math.log10(x) + y | math.exp(x * y) | x ** 2 + y | x ** 2 + y ** 2 | math.sqrt(x) + y | math.tanh(x) + y
        libdevice.fast_fdividef(x, y) + z | libdevice.fast_logf(x) + y | math.exp(x) + y | math.log(x) + y
        libdevice.fmul_rn(x, y) + z | libdevice.fadd_rn(x * y, z)
    """):
        yield same_type("~f32", code)


def run(probes, size=SIZE, step=1):
    """The outputs' bits. Probes that share their types and option can share a kernel."""
    first = probes[0]
    names = [f"{variable}s" for variable in VARIABLES[: len(first.inputs)]]
    lines = [
        f"def kernel(out, {', '.join(names)}):",
        f"for i in range(cuda.grid(1), {size // step}, cuda.gridsize(1)):",
    ]
    for number, probe in enumerate(probes):
        loads = [f"{name[0]} = {name}[{number}, i]" for name in names]
        lines += [f"    {line}" for line in (*loads, *probe.statements(), f"out[{number}, i] = r")]
    namespace = {"cuda": cuda, "libdevice": libdevice, "math": math, "np": np, "numba": numba}
    kernel = cuda.jit(fastmath=first.option == FASTMATH)(define("\n    ".join(lines) + "\n", namespace))

    columns = zip(*(probe.columns(size, step) for probe in probes), strict=True)
    inputs = [
        cuda.to_device(np.stack(bits).view(dtype_of(kind))) for bits, kind in zip(columns, first.inputs, strict=True)
    ]
    out = cuda.to_device(np.zeros((len(probes), size // step), dtype_of(first.output)))
    kernel[(1, 1) if numba.config.ENABLE_CUDASIM else (128, 128)](out, *inputs)
    return list(out.copy_to_host().view(bits_dtype(first.output)))
