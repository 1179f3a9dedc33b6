// Register operations for aarch64.
#pragma once
#include <arm_neon.h>

namespace dm { namespace { namespace reg {

#define DM_FLOAT_OPERATIONS(T, suffix) \
    DM_INLINE vec<T> fma(vec<T> a, vec<T> b, vec<T> c) { return vfmaq_##suffix(c, a, b); } \
    DM_INLINE vec<T> sqrt(vec<T> x) { return vsqrtq_##suffix(x); } \
    DM_INLINE vec<T> rint(vec<T> x) { return vrndiq_##suffix(x); } \
    DM_INLINE vec<T> floor(vec<T> x) { return vrndmq_##suffix(x); } \
    DM_INLINE vec<T> ceil(vec<T> x) { return vrndpq_##suffix(x); } \
    DM_INLINE vec<T> trunc(vec<T> x) { return vrndq_##suffix(x); }
DM_FLOAT_OPERATIONS(float, f32)
DM_FLOAT_OPERATIONS(double, f64)

template <class V> DM_INLINE bool any(V m) { return vmaxvq_u32((uint32x4_t)m); }

DM_INLINE vec<float> from_half(vec<uint16_t, 4> h) { return vcvt_f32_f16((float16x4_t)h); }
DM_INLINE auto to_half(vec<float> x) { return (vec<uint16_t, 4>)vcvt_f16_f32(x); }

DM_INLINE vec<int32_t> dot_pairs(vec<int32_t> a, vec<int32_t> b) {
    int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}
DM_INLINE vec<int32_t> dot_pairs(vec<int32_t> a, vec<int32_t> b, vec<int32_t> c) { return dot_pairs(a, b) + c; }
DM_INLINE vec<uint16_t, 4> multiply_high(vec<uint16_t, 4> a, vec<uint16_t, 4> b) { return vshrn_n_u32(vmull_u16(a, b), 16); }
DM_INLINE vec<uint64_t> multiply_words(vec<uint64_t> a, vec<uint64_t> b) {
    return (vec<uint64_t>)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}

template <int N, class T, class V> DM_INLINE vec<T> lookup(const T *table, V index) {
    return gather<N>(table, index, indices<length<V>>());
}

}}}
