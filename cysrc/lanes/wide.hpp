// Primitives on 64-bit lanes. wide.pxd.tp is Cython's view of this file, and says what each does.
#pragma once
#include "lanes.hpp"

namespace dm { namespace {

template <int N> DM_INLINE lanes<uint32_t, N> high_word(lanes<double, N> x) {
    if constexpr (lanes<uint32_t, N>::split) return join(high_word(low(x)), high_word(high(x)));
    else return reg::pick<1, 2>((vec<uint32_t>)low(x).v, (vec<uint32_t>)high(x).v, indices<N>());
}
template <int N> DM_INLINE lanes<double, N> from_high_word(lanes<uint32_t, N> x) {
    if constexpr (x.split) return join(from_high_word(low(x)), from_high_word(high(x)));
    else return join(wrap((vec<double>)reg::zip<0>(vec<uint32_t>{}, x.v, indices<N>())),
                     wrap((vec<double>)reg::zip<N / 2>(vec<uint32_t>{}, x.v, indices<N>())));
}

#if defined(__AVX512F__)
DM_INLINE f64 top_twelve_bits(u64 x) { return convert<double>(reinterpret<i64>(x) >> 52); }

template <class L> DM_INLINE bool any_bit(L x) {
    if constexpr (L::split) return any_bit(low(x) | high(x));
    else return _mm512_test_epi64_mask(reg::raw(x.v), reg::raw(x.v));
}
template <class L> DM_INLINE bool any_from(L x, uint64_t least) {
    if constexpr (L::split) return any_from(maximum(low(x), high(x)), least);
    else return _mm512_cmpge_epu64_mask(reg::raw(x.v), _mm512_set1_epi64(least));
}
#else
DM_INLINE f64 top_twelve_bits(u64 x) { return reinterpret<f64>(x >> 52 ^ reinterpret<u64>(f64(0x1p52 + 2048))) - (0x1p52 + 2048); }

DM_INLINE bool any_bit(u64 x) { return any(x != 0); }
DM_INLINE bool any_from(u64 x, uint64_t least) { return any(x >= least); }
#endif

}}
