# The building blocks that stand in the same place in a special function's float32 and float64 forms.
from lanes cimport *
from kernels.logarithm32 cimport logf
from kernels.logarithm64 cimport log
from kernels.policy cimport nan_f32, nan_f64, nan_from
from kernels.seeds cimport refined_rcp, refined_rsqrt_normal
from kernels.sfu cimport sfu_rcp_normal, sfu_rsqrt_normal


cdef inline real quick_rcp(real x) noexcept nogil:
    """The library's own 1 / x, whatever the compiler's flags. For normal x with a normal result."""
    if real is f32:
        return sfu_rcp_normal(x)
    else:
        return refined_rcp(x)


cdef inline real quick_rsqrt(real x) noexcept nogil:
    """For positive normal x."""
    if real is f32:
        return sfu_rsqrt_normal(x)
    else:
        return refined_rsqrt_normal(x)


cdef inline real logarithm(real x) noexcept nogil:
    if real is f32:
        return logf(x)
    else:
        return log(x, False)


cdef inline real nan_where(mask invalid, real x, real result) noexcept nogil:
    """A float64 NaN passes on the payload of x."""
    if real is f32:
        return select(invalid, nan_f32(), result)
    else:
        return select(invalid, nan_from(x, nan_f64()), result)
