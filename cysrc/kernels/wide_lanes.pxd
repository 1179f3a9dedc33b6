# Cython's view of lanes/wide.hpp.
from lanes cimport *

cdef extern from "wide.hpp" namespace "dm" nogil:
    # to_u32(bits(x) >> 32), and as_f64(to_u64(x) << 32).
    u32 high_word(f64 x)
    f64 from_high_word(u32 x)
    # to_f64(as_i64(x) >> 52)
    f64 top_twelve_bits(u64 x)

    # any(x != 0) and any(x >= least). These merge the registers first: GCC runs out of masks at eight comparisons.
    bint any_bit(u64 x)
    bint any_from(u64 x, uint64_t least)

cdef extern from * nogil:
    # Cython's own hints for the layout of a branch.
    bint likely(bint)
    bint unlikely(bint)
