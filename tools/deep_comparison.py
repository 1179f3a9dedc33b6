"""Compiles devmath's float64 kernels for the GPU, and compares them there with CUDA's on some 1e11 inputs each.

    python tools/deep_comparison.py [--seconds S] [--misses FILE] [NAME ...]

The last bits of a polynomial's highest coefficients show more rarely than `devmath verify --gpu` can see.
NaNs count as equal. device_kernels.py says what this needs.
"""

import argparse
import re
import secrets
import time
from pathlib import Path
from string import Template

import device_kernels
import numpy as np

from devmath.catalogue import Function
from devmath.cli.verify import select
from devmath.verification.gpu import statement

BLOCKS, THREADS, STEPS, MISSES_KEPT = 4224, 256, 1024, 10_000

# A warp draws half of its inputs from the row's domain. The others have either sign.
KERNEL = Template("""
extern "C" __device__ double __nv_powi(double, int);

DM f64 uniform(u64 z, f64 low, f64 high) {
    return __longlong_as_double(__double_as_longlong(low + (high - low) * (z * 0x1p-64)) ^ z & 0x7ff);
}
DM f64 log_uniform(u64 z, f64 low, f64 high) {
    u64 least = __double_as_longlong(low);
    return __longlong_as_double(least + __umul64hi(z, __double_as_longlong(high) - least));
}
DM f64 draw(u64 &state, int way, f64 ordinary) {
    if (way < 8) return ordinary;
    u64 z = random_bits(state);
    f64 size = way < 10 ? log_uniform(z, 0x1p-4, 0x1p4) : way < 12 ? log_uniform(z, 0x1p-10, 0x1p10)
             : way == 12 ? uniform(z, 0, 200) : way == 13 ? log_uniform(z, 0x1p-64, 0x1p64)
             : way == 14 ? 1 - log_uniform(z, 0x1p-53, 1) : log_uniform(z, 0, INFINITY);
    return z & 0x800 ? size : -size;
}
DM bool same(f64 x, f64 y) { return __double_as_longlong(x) == __double_as_longlong(y) || x != x && y != y; }

extern "C" __global__ void compare(u64 seed, u64 *count, f64 (*misses)[6]) {
    u64 state = seed + blockIdx.x * blockDim.x + threadIdx.x;
    state = random_bits(state);
    for (int step = 0; step < $steps; step++) {
        f64 r, s = 0, own_r, own_s = 0;
        $inputs
        $call;
        $statement;
        if (same(r, own_r) && same(s, own_s)) continue;
        f64 miss[6] = {r, own_r, $operands};
        u64 row = atomicAdd(count, 1);
        if (row < $kept) memcpy(misses[row], miss, sizeof miss);
    }
}
""")


def source(function: Function) -> str:
    operands = list("abcd"[: len(function.inputs)])
    inputs = []
    for name, kind, span in zip(operands, function.inputs, function.domain.split(), strict=True):
        ordinary = f"{'log_' * ('^' in span)}uniform(random_bits(state), {re.sub('[:^]', ', ', span)})"
        inputs.append(f"{kind} {name} = {f'draw(state, step % 16, {ordinary})' if kind == 'f64' else ordinary};")
    kernels, call = device_kernels.translated(function)
    return kernels + KERNEL.substitute(
        steps=STEPS,
        kept=MISSES_KEPT,
        call=call,
        inputs=" ".join(inputs),
        statement=statement(function),
        operands=", ".join(f"f64({name})" for name in operands),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: the float64 math library")
    parser.add_argument("--seconds", type=float, default=5, help="for each function")
    parser.add_argument("--misses", type=Path, metavar="FILE", help="gets rows of CUDA's result, ours, the inputs")
    options = parser.parse_args()
    functions = [case.function for case in select(options.names or ["library64"]) if case.mode == "default"]
    if others := [function.name for function in functions if function.family != "library64"]:
        parser.error(f"not in the float64 math library: {' '.join(others)}")
    import cupy

    misses = {}
    for function, module in zip(functions, device_kernels.modules(map(source, functions)), strict=True):
        count, rows = cupy.zeros(1, np.uint64), cupy.zeros((MISSES_KEPT, 6))
        compared, deadline = 0, time.monotonic() + options.seconds
        while time.monotonic() < deadline:
            module.get_function("compare")((BLOCKS,), (THREADS,), (np.uint64(secrets.randbits(64)), count, rows))
            compared, differing = compared + BLOCKS * THREADS * STEPS, int(count[0])
        print(f"{function.key:40} {differing:,} of {compared:,} differ", flush=True)
        misses[function.name] = rows[:differing].get()
        if options.misses:
            np.savez(options.misses, **misses)


if __name__ == "__main__":
    main()
