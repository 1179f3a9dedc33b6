"""`tl.erf` in float32, which calls Triton's own libdevice. The constants were fitted to an H100's outputs."""

import numpy as np
import triton

from .._instructions import compute, function, libdevice

THRESHOLD = np.float32(1.00296)
SERIES = np.array(
    [0.62829983, 0.91631305, 0.1532937, -0.034303077, 0.005264764, -0.00046802105, 1.6425845e-05], np.float32
)


def links_older_library() -> bool:
    version = tuple(map(int, triton.__version__.split(".")[:2]))
    return version < (3, 9) and not triton.knobs.nvidia.libdevice_path


def triton_erff(x: np.ndarray) -> np.ndarray:
    return older_erff(x) if links_older_library() else libdevice("__nv_erff", flushing=True)(x)


def older_erff(x: np.ndarray) -> np.ndarray:
    """CUDA 13.0's but for Q in 1 - 2**-(a + a Q(a)), which serves a = |x| from about 1 to 4."""
    a = np.abs(x)
    series = SERIES[-1]
    for coefficient in SERIES[-2::-1]:
        series = compute("fma", series, a, coefficient)
    complement = function("ptx.ex2_approx_ftz_f32")(-compute("fma", series, a, a))
    large = np.copysign(function("__fsub_rn")(1, complement), x)
    return np.where((a >= THRESHOLD) & (a < 4), large, libdevice("__nv_erff", flushing=True)(x))
