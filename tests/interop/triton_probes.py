"""Triton's elementwise operations, one to a probe."""

import ast
import inspect
import itertools

import numpy as np
import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.language.extra.cuda import libdevice as cuda_libdevice

from devmath import catalogue

from .probes import CONTRACTIONS, FORMULAS, SIZE, VARIABLES, Probe, bits_dtype, define, each, same_type

FLOATS = {"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"}
FP8 = {"e4m3": "float8e4nv", "e5m2": "float8e5"}
INTEGERS = {f"{sign[0]}{width}": f"{sign}{width}" for sign in ("int", "uint") for width in (8, 16, 32, 64)}
TYPES = FLOATS | FP8 | INTEGERS | {"bool": "int1"}
UNFUSED = "enable_fp_fusion=False"
# With fusion on, the compiler rearranges these in ways that the emulator cannot foresee.
UNPREDICTED = ["(x * y + z) * w + x * y", "tl.where(x > 0, x * y, z * y) + w", "tl.exp(x) * y + z * w"]
DECLARATIONS = ast.parse(inspect.getsource(cuda_libdevice))


def casts():
    for source, target in itertools.permutations(TYPES, 2):
        kinds = {source, target}
        if kinds & {*FLOATS} and (not kinds & {*FP8} or kinds & {"f16", "bf16", "f32"}):
            yield Probe(f"{source}->{target}", f"x.to(tl.{TYPES[target]})")
    for target in ("f16", "bf16", "e5m2"):
        yield Probe(f"f32->{target}", f"x.to(tl.{TYPES[target]}, fp_downcast_rounding='rtz')")


def operations():
    for kind in FLOATS:
        for code in each("""
            x + y | x - y | x * y | -x | tl.abs(x) | tl.fma(x, y, z) | x + 0.1 | x * 0.1 | 3 - x
            tl.where(x < y, x, 0.1) | x + tl.full(x.shape, 1.00390626, x.dtype)
        """):
            yield same_type(kind, code)
        wide = "f64" if kind == "f64" else "f32"
        for code in each("""
            x / y | x % y | 1 / x | 0.3 / x | x / 3 | x / 448.0 | x / 0.1 | x / 4 | x / 1e38 | -1 / x
        """):
            yield same_type(kind, code, output=wide)
        for nan in ("", ", propagate_nan=tl.PropagateNan.ALL"):
            for code in each("""
                tl.minimum(x, y{}) | tl.maximum(x, y{}) | tl.clamp(x, y, z{}) | tl.clamp(x, -1.5, 1.5{})
                tl.clamp(x, -y, y{}) | tl.clamp(x, 0, 1{}) | tl.maximum(x, 0{})
            """):
                if kind != "f64" or "-" not in code:  # Triton 3.6 cannot compile these
                    yield same_type(kind, code.format(nan))
        for comparison in ("<", "<=", ">", ">=", "==", "!="):
            yield same_type(kind, f"x {comparison} y", output="bool")
    for kind in ("f32", "f64"):
        for name in ["exp", "exp2", "log", "log2", "sin", "cos", "sqrt", "rsqrt", "erf", "floor", "ceil"]:
            yield same_type(kind, f"tl.{name}(x)")
        for code in ["tl.fdiv(x, y)", "tl.fdiv(x, y, ieee_rounding=True)", "1 / tl.sqrt(x)", "y / tl.sqrt(x)"]:
            yield same_type(kind, code)
    yield same_type("~f64", "tl.sigmoid(x)")
    yield from (same_type("f32", code) for code in ["tl.sigmoid(x)", "tl.sqrt_rn(x)", "tl.div_rn(x, y)"])
    yield from (Probe(f"{kind}->{kind}", "tl.abs(x)") for kind in FP8)
    yield from (same_type(kind, "tl.umulhi(x, y)") for kind in ("i32", "u32", "i64", "u64"))


def contractions():
    for code in CONTRACTIONS + [formula.format(m="tl", tanh="libdevice.tanh") for formula in FORMULAS]:
        yield from (same_type("~f32", code, option) for option in ("", UNFUSED))
    for kind, option in itertools.product(FLOATS, ("", UNFUSED)):
        yield from (same_type(kind, code, option) for code in ["x * y + z", "z - x * y", "x * y - z", "x * y + z * w"])
        yield same_type(f"~{kind}", "x * y - z * w", option)
    yield from (same_type("~f32", code, UNFUSED) for code in UNPREDICTED)
    for code in each("""
        tl.where(x > 0, x * y, z) + w | x * y * 1 + z | tl.abs(x * y) + z | tl.exp(x) + y | tl.exp(x * 0.3) | tl.exp(-x)
        tl.log(x) + y | tl.sin(x) + y | tl.erf(x) + y | tl.sqrt(x) + y | tl.sin(x * y) | tl.log(x * y)
        tl.fma(x, y, z * w) + x | libdevice.mul_rn(x, y) + z | libdevice.add_rn(x * y, z) | libdevice.exp(x) + y
        libdevice.tanh(x) + y | libdevice.fast_logf(x) + y
        tl.reshape(tl.reshape(x * y, (2, BLOCK // 2)), (BLOCK,)) + z | tl.log(y) * z + x * w | tl.sin(x) * y + z * w
        z * w + tl.where(x > 0, x, y) * y | libdevice.fast_log10f(x) + y | libdevice.fast_dividef(x, y) + z
        tl.sigmoid(x) + y | x * tl.sigmoid(x) + y | tl.rsqrt(x) * y + z | tl.log2(x) + y | tl.exp2(x) + y
        x + tl.load(a + 1).to(tl.float32) * 0.3 | x.to(tl.float16).to(tl.float32) + y
    """):
        yield same_type("~f32", code)
    for kind, code in itertools.product(("~f16", "~bf16"), ["(x * y).to(tl.float32) + z", "x.to(tl.float32) * y + z"]):
        yield same_type(kind, code, output="f32")
    yield same_type("~f32", "(x * y).to(tl.float64) + z", output="f64")
    for kind, code in itertools.product(("~f16", "~bf16", "~f64"), ["z * w + x * y", "x * w + y * z", "x / y + z"]):
        yield same_type(kind, code)
    yield from (same_type("f32", code) for code in ["x / y + z", "x / 3 + y"])


def assembly():
    def probe(instruction, signature):
        inputs, output = signature.split("->")
        kinds = [output, *inputs.split()]
        operands = ", ".join(f"${number}" for number in range(len(kinds)))
        registers = ",".join({"f32": "f", "f64": "d", "u32": "r"}.get(kind, "h") for kind in kinds)
        arguments = ", ".join(VARIABLES[: len(kinds) - 1])
        call = f"'{instruction} {operands};', '={registers}', [{arguments}], tl.{TYPES[output]}, True, 1"
        return Probe(signature, f"tl.inline_asm_elementwise({call})")

    for row in catalogue.functions():
        if row.name.startswith("ptx."):
            yield probe(row.name.removeprefix("ptx.").replace("_", "."), row.signature)
    yield Probe("f32->f32", "tl.inline_asm_elementwise('tanh.approx.f32 $0, $1;', '=r,r', [x], tl.float32, True, 1)")
    yield Probe(
        "f32 f32->f32", "tl.inline_asm_elementwise('div.full.f32 $0, $2, $1;', '=r,r,r', [x, y], x.dtype, True, 1)"
    )
    for kind in ("f16", "bf16"):
        yield Probe(
            f"{kind}->{kind}",
            f"tl.inline_asm_elementwise('tanh.approx.{kind}x2 $0, $1;', '=r,r', [x], x.dtype, True, 2)",
        )


def library():
    """The probes of libdevice by symbol, from the tables in Triton's own declarations."""
    kinds = {name.replace("float", "fp"): kind for kind, name in TYPES.items()}
    probes = {}
    for function in (node for node in DECLARATIONS.body if isinstance(node, ast.FunctionDef)):
        for table in (node for node in ast.walk(function) if isinstance(node, ast.Dict)):
            for inputs, (symbol, output) in zip(table.keys, (value.elts for value in table.values), strict=True):
                specs = [kinds[dtype.args[0].value] for dtype in inputs.elts]
                if function.name in ("jn", "yn"):
                    specs[0] += "[0..12]"
                elif function.name in ("ldexp", "scalbn", "pow") and specs[1] == "i32":
                    specs[1] += "[-300..300]"
                call = f"libdevice.{function.name}({', '.join(VARIABLES[: len(specs)])})"
                probes[symbol.value] = Probe(f"{' '.join(specs)}->{kinds[output.args[0].value]}", call)
    return probes


def run(probes, device="cpu", size=SIZE):
    """The outputs' bits. Probes that share an option can share a kernel, which saves a GPU's compiler much time."""
    memory = np.zeros((len(probes), 5, size * 8), np.uint8)
    lines = ["def kernel(a, BLOCK: tl.constexpr):", "i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)"]

    def address(number, slot, kind):
        pointer = f"tl.pointer_type(tl.{'uint8' if kind == 'bool' else TYPES[kind]})"
        return f"(a + {(number * 5 + slot) * size * 8}).to({pointer}) + i"

    for number, probe in enumerate(probes):
        for slot, (kind, bits) in enumerate(zip(probe.inputs, probe.columns(size), strict=True)):
            memory[number, slot, : bits.nbytes] = bits.view(np.uint8)
            lines.append(f"{VARIABLES[slot]} = tl.load({address(number, slot, kind)}){' != 0' * (kind == 'bool')}")
        lines += [*probe.statements(), f"tl.store({address(number, 4, probe.output)}, r)"]

    kernel = triton.jit(define("\n    ".join(lines) + "\n", {"tl": tl, "libdevice": libdevice}))
    tensor, block = torch.from_numpy(memory).to(device), size if device == "cpu" else 512
    kernel[size // block,](tensor, block, **({"enable_fp_fusion": False} if probes[0].option == UNFUSED else {}))
    return [
        row[4].view(bits_dtype(probe.output))[:size] for row, probe in zip(tensor.cpu().numpy(), probes, strict=True)
    ]
