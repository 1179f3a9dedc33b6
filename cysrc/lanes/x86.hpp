// Register operations for x86-64-v2 (SSE4.2), v3 (AVX2) and v4 (AVX-512).
#pragma once
#if !defined(__clang__)  // false alarms inside GCC 12's own intrinsics
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#if defined(__AVX512F__)
#include <immintrin.h>
#define DM_X86(name) _mm512_##name
#define DM_ROUND(suffix) _mm512_roundscale_##suffix
#elif defined(__AVX2__)
#include <immintrin.h>
#define DM_X86(name) _mm256_##name
#define DM_ROUND(suffix) _mm256_round_##suffix
#else
#include <nmmintrin.h>
#define DM_X86(name) _mm_##name
#define DM_ROUND(suffix) _mm_round_##suffix
#endif

namespace dm { namespace { namespace reg {

// The intrinsics' integer type of the same size.
template <class V> DM_INLINE auto raw(V x) { return (vec<long long, sizeof(V) / 8>)x; }

#define DM_FLOAT_OPERATIONS(T, suffix) \
    DM_INLINE vec<T> minimum(vec<T> a, vec<T> b) { return DM_X86(min_##suffix)(a, b); } \
    DM_INLINE vec<T> maximum(vec<T> a, vec<T> b) { return DM_X86(max_##suffix)(a, b); } \
    DM_INLINE vec<T> sqrt(vec<T> x) { return DM_X86(sqrt_##suffix)(x); } \
    DM_INLINE vec<T> rint(vec<T> x) { return DM_ROUND(suffix)(x, _MM_FROUND_NEARBYINT); } \
    DM_INLINE vec<T> floor(vec<T> x) { return DM_ROUND(suffix)(x, _MM_FROUND_FLOOR); } \
    DM_INLINE vec<T> ceil(vec<T> x) { return DM_ROUND(suffix)(x, _MM_FROUND_CEIL); } \
    DM_INLINE vec<T> trunc(vec<T> x) { return DM_ROUND(suffix)(x, _MM_FROUND_TRUNC); }
DM_FLOAT_OPERATIONS(float, ps)
DM_FLOAT_OPERATIONS(double, pd)

DM_INLINE vec<int32_t> dot_pairs(vec<int32_t> a, vec<int32_t> b) { return (vec<int32_t>)DM_X86(madd_epi16)(raw(a), raw(b)); }
DM_INLINE vec<int32_t> dot_pairs(vec<int32_t> a, vec<int32_t> b, vec<int32_t> c) {
#if defined(__AVX512VNNI__)
    return (vec<int32_t>)_mm512_dpwssd_epi32(raw(c), raw(a), raw(b));
#else
    return dot_pairs(a, b) + c;
#endif
}
template <class V> DM_INLINE V multiply_high(V a, V b) {
    if constexpr (sizeof(V) == REGISTER_BYTES) return (V)DM_X86(mulhi_epu16)(raw(a), raw(b));
#if defined(__AVX2__)
    else if constexpr (sizeof(V) == 32) return (V)_mm256_mulhi_epu16(raw(a), raw(b));
#endif
    else if constexpr (sizeof(V) == 16) return (V)_mm_mulhi_epu16(raw(a), raw(b));
    else return (V)_mm_cvtsi128_si64(_mm_mulhi_epu16(_mm_cvtsi64_si128((long long)a), _mm_cvtsi64_si128((long long)b)));
}
DM_INLINE vec<uint64_t> multiply_words(vec<uint64_t> a, vec<uint64_t> b) { return (vec<uint64_t>)DM_X86(mul_epu32)(raw(a), raw(b)); }

// GCC 12 splits these conversions into several instructions.
#define DM_CONVERT(To, From, N, call) DM_INLINE vec<To, N> convert(vec<From, N> x, To) { return (vec<To, N>)call; }

#if defined(__AVX2__)
constexpr int WORDS = REGISTER_BYTES / 4;

DM_INLINE vec<float> fma(vec<float> a, vec<float> b, vec<float> c) { return DM_X86(fmadd_ps)(a, b, c); }
DM_INLINE vec<double> fma(vec<double> a, vec<double> b, vec<double> c) { return DM_X86(fmadd_pd)(a, b, c); }
DM_INLINE vec<float> from_half(vec<uint16_t, WORDS> h) { return DM_X86(cvtph_ps)(raw(h)); }
DM_INLINE auto to_half(vec<float> x) { return (vec<uint16_t, WORDS>)DM_X86(cvtps_ph)(x, _MM_FROUND_CUR_DIRECTION); }

DM_CONVERT(double, float, WORDS / 2, DM_X86(cvtps_pd)(x))
DM_CONVERT(double, int32_t, WORDS / 2, DM_X86(cvtepi32_pd)(raw(x)))
DM_CONVERT(int64_t, int32_t, WORDS / 2, DM_X86(cvtepi32_epi64)(raw(x)))
DM_CONVERT(uint64_t, uint32_t, WORDS / 2, DM_X86(cvtepu32_epi64)(raw(x)))
DM_CONVERT(int32_t, int16_t, WORDS, DM_X86(cvtepi16_epi32)(raw(x)))
DM_CONVERT(uint32_t, uint16_t, WORDS, DM_X86(cvtepu16_epi32)(raw(x)))
#else
// No instructions for these. The C library's fma is exact in every rounding mode.
template <class V> __attribute__((noinline, const)) V fma_by_lane(V a, V b, V c) {
    for (int i = 0; i < length<V>; i++) c[i] = sizeof(a[0]) == 4 ? __builtin_fmaf(a[i], b[i], c[i]) : __builtin_fma(a[i], b[i], c[i]);
    return c;
}
DM_INLINE vec<double> fma(vec<double> a, vec<double> b, vec<double> c) { return fma_by_lane(a, b, c); }

// Going through double rounds twice, which shows only if the double lands on a tie or the result is subnormal.
__attribute__((noinline, const)) vec<float> fma(vec<float> a, vec<float> b, vec<float> c) {
    auto first_two = [](__m128 x, __m128 y, __m128 z) { return _mm_cvtps_pd(x) * _mm_cvtps_pd(y) + _mm_cvtps_pd(z); };
    __m128d low = first_two(a, b, c), high = first_two(_mm_movehl_ps(a, a), _mm_movehl_ps(b, b), _mm_movehl_ps(c, c));
    vec<float> result = _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
    auto dropped = (vec<uint32_t>)_mm_shuffle_ps((__m128)low, (__m128)high, 0x88) << 3, size = (vec<uint32_t>)result << 1;
    return _mm_movemask_epi8(raw((dropped == 0x80000000) | (size - 1 < 0x01000000))) ? fma_by_lane(a, b, c) : result;
}

DM_INLINE vec<float> from_half(vec<uint16_t, 4> half) {
    auto h = convert(half, uint32_t()), moved = (h & 0x7fff) << 13;
    auto finite = (vec<uint32_t>)((vec<float>)moved * 0x1p112f);
    return (vec<float>)((moved >= 0x0f800000 ? moved | 0x7f800000 : finite) | (h >> 15) << 31);
}

DM_INLINE auto to_half(vec<float> x) {
    using Bits = vec<uint32_t>;
    Bits sign = (Bits)x & 0x80000000, binade = minimum(maximum((Bits)x & 0x7f800000, 0x38800000 - Bits{}), 0x47800000 - Bits{});
    // Adding 2^13 times the binade rounds to half precision. Scaled by 2^112, the overflow is float's own.
    auto shifter = (vec<float>)((binade + (13 << 23)) | sign);
    vec<float> scaled = (x + shifter - shifter) * 0x1p112f;
    Bits magnitude = (Bits)(scaled * 0x1p-112f * 0x1p-112f) >> 13 & 0x7fff;
    return convert((x != x ? ((Bits)x >> 13 & 0x7fff) | 0x200 : magnitude) | sign >> 16, uint16_t());
}
#endif

#if defined(__AVX512F__)
DM_CONVERT(double, uint32_t, 8, _mm512_cvtepu32_pd(raw(x)))
DM_CONVERT(uint32_t, double, 8, _mm512_cvttpd_epu32(x))
DM_CONVERT(int64_t, float, 8, _mm512_cvttps_epi64(x))
DM_CONVERT(uint64_t, float, 8, _mm512_cvttps_epu64(x))
DM_CONVERT(float, int64_t, 8, _mm512_cvtepi64_ps(raw(x)))
DM_CONVERT(float, uint64_t, 8, _mm512_cvtepu64_ps(raw(x)))
DM_CONVERT(int32_t, int8_t, 16, _mm512_cvtepi8_epi32(raw(x)))
DM_CONVERT(uint32_t, uint8_t, 16, _mm512_cvtepu8_epi32(raw(x)))
DM_CONVERT(uint16_t, uint8_t, 16, _mm256_cvtepu8_epi16(raw(x)))
DM_CONVERT(uint16_t, uint8_t, 32, _mm512_cvtepu8_epi16(raw(x)))
DM_CONVERT(uint16_t, uint32_t, 16, _mm512_cvtepi32_epi16(raw(x)))
DM_CONVERT(uint8_t, uint32_t, 16, _mm512_cvtepi32_epi8(raw(x)))
DM_CONVERT(uint8_t, uint16_t, 16, _mm256_cvtepi16_epi8(raw(x)))
DM_CONVERT(uint8_t, uint16_t, 32, _mm512_cvtepi16_epi8(raw(x)))

DM_INLINE vec<uint32_t> to_high_half(vec<uint16_t, 16> x) {
    constexpr vec<uint32_t> sources = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (vec<uint32_t>)_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, raw(sources << 16), _mm512_castsi256_si512(raw(x)));
}
DM_INLINE vec<uint16_t, 16> high_half(vec<uint32_t> x) {
    constexpr vec<uint16_t> sources = {1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31};
    return (vec<uint16_t, 16>)_mm512_castsi512_si256(_mm512_permutexvar_epi16(raw(sources), raw(x)));
}

DM_INLINE vec<float> replace_nan(vec<float> x, vec<float> replacement) {
    return _mm512_fixupimm_ps(replacement, x, _mm512_set1_epi32(0x11111100), 0);  // a digit per class: 1 takes x
}

DM_INLINE bool any(vec<int32_t> m) { return _mm512_movepi32_mask(raw(m)); }
DM_INLINE bool any(vec<int64_t> m) { return _mm512_movepi64_mask(raw(m)); }

#define DM_DIRECTED_FMA(T, suffix) \
    DM_INLINE vec<T> fma(vec<T> a, vec<T> b, vec<T> c, int mode) { \
        return mode == DOWN ? _mm512_fmadd_round_##suffix(a, b, c, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC) \
             : mode == UP   ? _mm512_fmadd_round_##suffix(a, b, c, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC) \
             : mode == ZERO ? _mm512_fmadd_round_##suffix(a, b, c, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC) \
                            : _mm512_fmadd_round_##suffix(a, b, c, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); \
    }
DM_DIRECTED_FMA(float, ps)
DM_DIRECTED_FMA(double, pd)

template <int N, class T, class V> DM_INLINE vec<T> lookup(const T *table, V index) {
    constexpr int FIT = length<V>;
    if constexpr (N <= FIT) {
        return (vec<T>)(sizeof(T) == 4 ? _mm512_permutexvar_epi32 : _mm512_permutexvar_epi64)(
            raw(index), raw([&]<int... K>(std::integer_sequence<int, K...>) { return vec<T>{table[K % N]...}; }(indices<FIT>())));
    } else if constexpr (N == 2 * FIT) {
        __m512i low = _mm512_loadu_si512(table), high = _mm512_loadu_si512(table + FIT);
        return (vec<T>)(sizeof(T) == 4 ? _mm512_permutex2var_epi32(low, raw(index), high) : _mm512_permutex2var_epi64(low, raw(index), high));
    } else if constexpr (N <= 16 * FIT) {
        __m512i low = raw(lookup<N / 2>(table, index)), high = raw(lookup<N / 2>(table + N / 2, index)), bit = raw(N / 2 - V{});
        return (vec<T>)(sizeof(T) == 4 ? _mm512_mask_blend_epi32(_mm512_test_epi32_mask(raw(index), bit), low, high)
                                       : _mm512_mask_blend_epi64(_mm512_test_epi64_mask(raw(index), bit), low, high));
    } else {
        return gather<N>(table, index, indices<FIT>());
    }
}
#else
// Without AVX-512, GCC would convert this one element at a time.
DM_CONVERT(uint8_t, uint32_t, REGISTER_BYTES / 4, convert(convert(x, uint16_t()), uint8_t()))

template <class V> DM_INLINE bool any(V m) { return DM_X86(movemask_epi8)(raw(m)); }
template <class M> DM_INLINE vec<float> select(M m, vec<float> a, vec<float> b) { return DM_X86(blendv_ps)(b, a, (vec<float>)m); }
template <class M> DM_INLINE vec<double> select(M m, vec<double> a, vec<double> b) { return DM_X86(blendv_pd)(b, a, (vec<double>)m); }

template <int N, class T, class V> DM_INLINE vec<T> lookup(const T *table, V index) {
#if defined(__AVX2__)
    if constexpr (sizeof(T) == 4 && N == 8)
        return (vec<T>)_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)table), raw(index));
    if constexpr (sizeof(T) == 4 && N > 8 && N <= 32)
        return (vec<T>)_mm256_blendv_ps((__m256)lookup<N / 2>(table, index), (__m256)lookup<N / 2>(table + N / 2, index),
                                        (__m256)(index << (32 - __builtin_ctz(N))));
#endif
    return gather<N>(table, index, indices<length<V>>());  // plain loads are no slower than the gather instruction
}
#endif

}}}
