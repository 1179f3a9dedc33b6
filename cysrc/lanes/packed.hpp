// Integer primitives, most of them on the bytes and halves packed in a word.
// packed.pxd.tp is Cython's view of this file, and says what each primitive does.
#pragma once
#include "lanes.hpp"

namespace dm { namespace { namespace reg {

using Bytes = vec<uint8_t>;
using Words = vec<uint32_t>;

template <class V> DM_INLINE V distance(V a, V b) {
    using Wrapping = vec<std::make_unsigned_t<element<V>>>;
    return (V)((Wrapping)maximum(a, b) - (Wrapping)minimum(a, b));
}

#if defined(__x86_64__)

#define DM_PACKED(name, instruction, T) \
    DM_INLINE vec<T> name(vec<T> a, vec<T> b) { return (vec<T>)DM_X86(instruction)(raw(a), raw(b)); }
#define DM_PACKED_OPERATIONS(bits) \
    DM_PACKED(add_saturated, adds_epi##bits, int##bits##_t) DM_PACKED(add_saturated, adds_epu##bits, uint##bits##_t) \
    DM_PACKED(subtract_saturated, subs_epi##bits, int##bits##_t) DM_PACKED(subtract_saturated, subs_epu##bits, uint##bits##_t) \
    DM_PACKED(average, avg_epu##bits, uint##bits##_t) \
    DM_INLINE vec<int##bits##_t> average(vec<int##bits##_t> a, vec<int##bits##_t> b) { \
        using Biased = vec<uint##bits##_t>; \
        return (decltype(a))average((Biased)(a ^ INT##bits##_MIN), (Biased)(b ^ INT##bits##_MIN)) ^ INT##bits##_MIN; \
    }
DM_PACKED_OPERATIONS(8)
DM_PACKED_OPERATIONS(16)
DM_PACKED(shuffle, shuffle_epi8, uint8_t)

DM_INLINE Words sum_bytes(Words x) {
    return (Words)dot_pairs((vec<int32_t>)DM_X86(maddubs_epi16)(raw(x), raw(Bytes{} + 1)), vec<int32_t>{} + 0x10001);
}

template <class V> DM_INLINE V product_high_word(V a, V b) {
    auto multiply = std::is_signed_v<element<V>> ? DM_X86(mul_epi32) : DM_X86(mul_epu32);
    using Pairs = vec<uint64_t>;
    Pairs even = (Pairs)multiply(raw(a), raw(b)), odd = (Pairs)multiply(raw((Pairs)a >> 32), raw((Pairs)b >> 32));
    return (V)(even >> 32 | (odd & 0xffffffff00000000));
}

#if defined(__AVX2__)
DM_PACKED(shift_left, sllv_epi32, uint32_t)
DM_PACKED(shift_right, srlv_epi32, uint32_t)
#else
// SSE shifts a whole register by one count: four shifts, and a lane from each.
template <class F> DM_INLINE Words shift_each(F shift, Words x, Words count) {
    __m128i v = raw(x), low = _mm_unpacklo_epi32(raw(count), __m128i{}), high = _mm_unpackhi_epi32(raw(count), __m128i{});
    return (Words)_mm_blend_epi16(_mm_blend_epi16(shift(v, low), shift(v, _mm_srli_si128(low, 8)), 0x0c),
                                  _mm_blend_epi16(shift(v, high), shift(v, _mm_srli_si128(high, 8)), 0xc0), 0xf0);
}
DM_INLINE Words shift_left(Words x, Words count) { return shift_each(DM_EACH(_mm_sll_epi32(v, n), auto v, auto n), x, count); }
DM_INLINE Words shift_right(Words x, Words count) { return shift_each(DM_EACH(_mm_srl_epi32(v, n), auto v, auto n), x, count); }
#endif

#if defined(__AVX512F__)
DM_INLINE Words leading_zeros(Words x) { return (Words)_mm512_lzcnt_epi32(raw(x)); }
#else
// Read from the exponent of x as a float. Clearing the bit below the leading one stops it from rounding up,
// and the saturation catches a sign bit.
DM_INLINE Words leading_zeros(Words x) {
    Words exponent = (Words)convert((vec<int32_t>)(x & ~(x >> 1)), float()) >> 23;
    return minimum((Words)subtract_saturated((vec<uint16_t>)(Words{} + 158), (vec<uint16_t>)exponent), Words{} + 32);
}
#endif

#else

#define DM_PACKED(name, instruction, bits) \
    DM_INLINE vec<int##bits##_t> name(vec<int##bits##_t> a, vec<int##bits##_t> b) { return instruction##_s##bits(a, b); } \
    DM_INLINE vec<uint##bits##_t> name(vec<uint##bits##_t> a, vec<uint##bits##_t> b) { return instruction##_u##bits(a, b); }
#define DM_PACKED_OPERATIONS(bits) \
    DM_PACKED(add_saturated, vqaddq, bits) DM_PACKED(subtract_saturated, vqsubq, bits) DM_PACKED(average, vrhaddq, bits)
DM_PACKED_OPERATIONS(8)
DM_PACKED_OPERATIONS(16)

DM_INLINE Bytes shuffle(Bytes table, Bytes index) { return vqtbl1q_u8(table, index); }
DM_INLINE Words sum_bytes(Words x) { return vpaddlq_u16(vpaddlq_u8((uint8x16_t)x)); }
DM_INLINE Words shift_left(Words x, Words count) { return vshlq_u32(x, (int32x4_t)count); }
DM_INLINE Words shift_right(Words x, Words count) { return vshlq_u32(x, (int32x4_t)-count); }
DM_INLINE Words leading_zeros(Words x) { return vclzq_u32(x); }

DM_INLINE Words product_high_word(Words a, Words b) {
    return vuzp2q_u32((uint32x4_t)vmull_u32(vget_low_u32(a), vget_low_u32(b)), (uint32x4_t)vmull_high_u32(a, b));
}
DM_INLINE vec<int32_t> product_high_word(vec<int32_t> a, vec<int32_t> b) {
    return vuzp2q_s32((int32x4_t)vmull_s32(vget_low_s32(a), vget_low_s32(b)), (int32x4_t)vmull_high_s32(a, b));
}

#endif

// `shuffle` picks among the 16 bytes of its own block of the register.
template <class V, int... K> DM_INLINE V lookup_bytes(const uint8_t *table, V index, std::integer_sequence<int, K...>) {
    return (V)shuffle(Bytes{table[K % 16]...}, (Bytes)index & 15);
}
template <class V, int... K> DM_INLINE V permute_bytes(V x, V index, std::integer_sequence<int, K...>) {
    return (V)shuffle((Bytes)x, (Bytes)index | Bytes{(K & (16 - sizeof x[0]))...});
}

}

DM_UNARY(sum_bytes) DM_UNARY(leading_zeros)
DM_BINARY(add_saturated) DM_BINARY(subtract_saturated) DM_BINARY(average) DM_BINARY(distance)
DM_BINARY(product_high_word) DM_BINARY(shift_left) DM_BINARY(shift_right)

template <class L> DM_INLINE L lookup_bytes(const uint8_t *table, L index) {
    return each(DM_EACH(reg::lookup_bytes(table, i, indices<REGISTER_BYTES>()), auto i), index);
}
template <class L> DM_INLINE L permute_bytes(L word, L index) {
    return each(DM_EACH(reg::permute_bytes(x, i, indices<REGISTER_BYTES>()), auto x, auto i), word, index);
}

}}
