"""Where NumPy and a GPU disagree, and what devmath returns. `make demo` runs this."""

import numpy as np

import devmath

x = np.linspace(-10, 10, 1_000_000, dtype=np.float32)
for label, gpu in ("expf", devmath.expf(x)), ("expf with --use_fast_math", devmath.fast_math.expf(x)):
    distance = devmath.testing.ulp_distance(gpu, np.exp(x))
    print(f"{label}: differs from np.exp on {np.mean(distance > 0):.0%} of inputs, by up to {distance.max()} ULPs")

print("__float2int_rd saturates, and turns NaN into 0:", devmath.__float2int_rd([-0.5, 3e9, np.nan]))
print("1/3 lies between", devmath.__fdiv_rd(1, 3), "and", devmath.__fdiv_ru(1, 3))

a, b, c = np.float16([320, 128.25, 2**-24])
print(f"half a * b + c is {a * b + c:.0f} in NumPy, and {devmath.__hfma(a, b, c):.0f} fused")
print("__hfma2 on pairs:", devmath.__hfma2(devmath.as_half2([[1, 2], [3, 4]]), 2, 0.5))
