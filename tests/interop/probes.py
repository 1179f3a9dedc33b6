"""One-line kernels that run both on a GPU and in an emulator, their inputs, and the GPU's recorded outputs."""

import ast
import hashlib
import json
import linecache
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from devmath.verification import samples

SIZE = 4096
RECORDINGS = Path(__file__).parent / "recordings"
VARIABLES = "xyzw"
INFINITIES = {"f16": 0x7C00, "f32": 0xFF << 23, "f64": 0x7FF << 52}


def each(text):
    return re.split(r" \| |\s*\n\s*", text.strip())


CONTRACTIONS = each("""
    x * y + z | z + x * y | x * y - z | z - x * y | -(x * y) + z | -(x * y) - z | -x * y + z | x * y + z * w
    x * y - z * w | z * w + x * y | z * w - x * y | t = x * y; u = z * w; u + t | x * w + y * z | y * z + x * w
    x * x + y * y | y * y + x * x | x * x + y * y + z * z | x * y + z * w + x | x * y + z + w | w + (x * y + z * x)
    x * y * z + w | x * y * z + w * x | w * x + x * y * z | t = x * y; (t + z) * t | t = x * y; (t + z) * (t - w)
    t = x * y; t + t | t = x * y; (t + z * w) * t | t = z * w; (x * y + t) * t | x * 0.3 + y | x * 0.3 + y * 0.7
    y * 0.7 + x * 0.3 | x * y + z * 0.7 | z * 0.7 + x * y | x * y + 1 | 1 - x * y | x * y * 2 + z | (x * y + 0) + z
    x * 2 + y * z | x * -0.3 + y * z | x / y + z | x / 3 + y | x * y / 4 + z | (x + y) * z + x * w | x * w + (x + y) * z
    (x * y + z) * w + y | y * -0.3 + x * -0.7 | x * -0.3 - y * z | y * z + x * -0.3 | -(x * y) + z * w
    -(z * w) + x * y | z - x / y | x / y + z * w | z * w + x / y | x / y - z / w | 1 / x + y | z * w + (x * y + x)
    x * y - z * w + y * z
""")

# From the elementwise parts of optimisers, normalisations and backward passes.
FORMULAS = each("""
    m = 0.9 * y + 0.1 * x; v = 0.999 * z * z + 0.001 * x * x; w - 0.01 * (m / ({m}.sqrt(v) + 1e-8) + 0.1 * w)
    s = 1 / (1 + {m}.exp(-x)); u = x * s; y * (u * (1 - s) + s) * z
    t = {tanh}(0.8 * (x + 0.045 * x * x * x)); y * (0.5 * (1 + t) + 0.5 * x * (1 - t * t) * (0.8 + 0.107 * x * x))
    h = (x - y) / {m}.sqrt(z * z + 1e-5); h * w + y
    x * {tanh}({m}.log(1 + {m}.exp(x)))
    x * (1 - z) + y * z
    x * {m}.cos(z) - y * {m}.sin(z)
    x * {m}.sin(z) + y * {m}.cos(z)
    x + z * (y - x)
    s = x * x; x + x * s * (-0.16666 + s * (0.00833 - s * 0.000198))
    p = x * z - y * w; q = x * w + y * z; p * p + q * q
    30 * {tanh}(x * y / 30) + z
    (x * y - (z * w + 0.25)) * x
    d = x - y; -0.5 * d * d / (z * z + 1) - 0.9189385
""")


class Probe(NamedTuple):
    """Statements in x, y, z and w, separated by semicolons. The last is the result.

    The signature is written as in the catalogue. A type marked ~ takes ordinary values only, from about -4 to 4.
    """

    signature: str
    code: str
    option: str = ""

    @property
    def specs(self):
        return self.signature.partition("->")[0].split()

    @property
    def inputs(self):
        return [spec.partition("[")[0].removeprefix("~") for spec in self.specs]

    @property
    def output(self):
        return self.signature.partition("->")[2]

    def statements(self):
        *steps, result = self.code.split("; ")
        return [*steps, f"r = {result}"]

    def columns(self, size, step=1):
        return [column(spec, position, size)[::step] for position, spec in enumerate(self.specs)]

    def comparable(self, bits, step=1):
        """Which of two float64 NaNs an instruction returns depends on register allocation, so either will do."""
        if self.output == "f64":
            nans = sum(
                is_nan(*pair) * 1 for pair in zip(self.columns(bits.size * step, step), self.inputs, strict=True)
            )
            nans = nans + bool(re.match(r"libdevice\.[jy][01n]\(", self.code))  # these make a second one inside
            bits = np.where((nans > 1) & is_nan(bits, "f64"), np.uint64(2**63 - 1), bits)
        return bits

    def __str__(self):
        return " | ".join(filter(None, self))


def same_type(kind, code, option="", output=None):
    arity = 1 + max(
        VARIABLES.index(node.id) for node in ast.walk(ast.parse(code)) if getattr(node, "id", "-") in VARIABLES
    )
    return Probe(f"{' '.join([kind] * arity)}->{output or kind.removeprefix('~')}", code, option)


def bits_dtype(kind):
    return np.dtype(
        {"bool": "u1", "e4m3": "u1", "e5m2": "u1", "e4b15": "u1"}.get(kind) or f"u{int(kind[-2:].lstrip('iu')) // 8}"
    )


def is_nan(bits, kind):
    return bits << 1 >> 1 > INFINITIES[kind] if kind in INFINITIES else np.zeros(bits.size, bool)


def ordinary(kind, position, size):
    """Made of exact operations only, so that every machine gets the same values."""
    words = samples.random_words(np, size, 7, position).view(np.int64)
    values = (words >> 11) * 2.0**-50 * 2.0 ** -(words & 3)
    if kind == "bf16":
        return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(f"f{bits_dtype(kind).itemsize}").view(bits_dtype(kind))


@cache
def column(spec, position, size):
    """Bit patterns: every pair of special values, then a mixture of awkward ones. Narrow types run through them all."""
    if spec.startswith("~"):
        return ordinary(spec[1:], position, size)
    dtype = bits_dtype(spec.partition("[")[0])
    if spec == "bool":
        return (np.arange(size) >> position & 1).astype(dtype)
    if dtype.itemsize == 1:
        return (np.arange(size) * (2 * position + 1) + position * (np.arange(size) >> 8)).astype(dtype)
    pairs = np.arange(samples.SPECIAL_COUNT**2)
    crossed = pairs + pairs.size * ((pairs * 7 + pairs // 30) % samples.SPECIAL_COUNT)
    mixed = samples.SPECIAL_COUNT**3 + np.arange(size - pairs.size)
    return samples.column(spec, position, 1, size + 2**16)[np.r_[crossed, mixed]]


def define(source, namespace):
    """Runs source that defines `kernel`, in such a way that `inspect` can find it again."""
    filename = f"<probe {digest(np.frombuffer(source.encode(), np.uint8))}>"
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
    namespace = {**namespace, "__name__": "probe"}
    exec(compile(source, filename, "exec"), namespace)
    return namespace["kernel"]


def digest(array):
    return hashlib.blake2b(np.ascontiguousarray(array).tobytes(), digest_size=6).hexdigest()


@cache
def recorded(name):
    return json.loads((RECORDINGS / f"{name}.json").read_text())
