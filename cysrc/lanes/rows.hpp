// Tables of 128 or 256 rows, and the 16-bit lanes that read them quickest.
// rows.pxd.tp is Cython's view of this file, and says what each primitive does.
#pragma once
#include "lanes.hpp"

namespace dm { namespace {

#if defined(__AVX512VBMI2__)
constexpr bool BYTE_PERMUTES = true;
#else
constexpr bool BYTE_PERMUTES = false;
#endif

// The low 16 bits of upper:lower >> Shift.
template <int Shift, int N> DM_INLINE lanes<uint16_t, N> funnel(lanes<uint16_t, N> lower, lanes<uint16_t, N> upper) {
#if defined(__AVX512VBMI2__)
    if constexpr (N >= 32)
        return each(DM_EACH((vec<uint16_t>)_mm512_shrdi_epi16(reg::raw(x), reg::raw(y), Shift), auto x, auto y), lower, upper);
#endif
    return lower >> Shift | upper << (16 - Shift);
}
template <int Shift> DM_INLINE u16 rotate(u16 x) { return funnel<Shift>(x, x); }

// Two registers pack into one in the order that the quick unpacking instructions undo: four lanes of each in turn.
template <int Shift, int N> DM_INLINE lanes<uint16_t, N> pack(lanes<uint32_t, N> x) {
    if constexpr (Shift % 16) return BYTE_PERMUTES ? funnel<Shift>(pack<0>(x), pack<16>(x)) : pack<0>(x >> Shift);
    else if constexpr (lanes<uint16_t, N>::split) return join(pack<Shift>(low(x)), pack<Shift>(high(x)));
    else if constexpr (!x.split) return convert<uint16_t>(x >> Shift);
    else return [&]<int... K>(std::integer_sequence<int, K...>) __attribute__((always_inline)) {
        return __builtin_shufflevector((vec<uint16_t>)low(x).v, (vec<uint16_t>)high(x).v, (K / 4 % 2 * N + K / 8 * 8 + K % 4 * 2 + Shift / 16)...);
    }(indices<N>());
}
template <int N> DM_INLINE lanes<int32_t, N> unpack(lanes<uint16_t, N> lower, lanes<uint16_t, N> upper) {
    if constexpr (lower.split) return join(unpack(low(lower), low(upper)), unpack(high(lower), high(upper)));
    else if constexpr (!lanes<int32_t, N>::split) return convert<int32_t>(upper) << 16 | convert<int32_t>(lower);
    else return join(wrap((vec<int32_t>)reg::zip_blocks<0>(lower.v, upper.v, indices<N>())),
                     wrap((vec<int32_t>)reg::zip_blocks<1>(lower.v, upper.v, indices<N>())));
}

#if defined(__AVX512F__)
// Applies a 512-bit operation to 16-bit lanes, which may fill only half a register.
template <class F, class... L> DM_INLINE u16 each_full(F operation, L... x) {
    auto on_register = DM_EACH((vec<uint16_t>)operation(reg::raw(v)...), auto... v);
    if constexpr (LANES < 32) return low(each(on_register, join(x, x)...)); else return each(on_register, x...);
}

// The Field-th T of every Step-th row. One permutation reads two registers of them, for a register of indices.
template <auto &Table, class T, int Field, int Step> struct Plane {
    static constexpr int SIZE = std::extent_v<std::remove_reference_t<decltype(Table)>> / Step, FIT = length<vec<T>>;
    static constexpr T at(int k) { return Table[k * Step][Field * sizeof(T) / 4] >> Field * sizeof(T) % 4 * 8; }
    static constexpr bool repeats(int run) {
        for (int k = 0; k < SIZE; k++) if (at(k) != at(k - k % run)) return false;
        return true;
    }
    template <int First, int... K> static DM_INLINE __m512i part(std::integer_sequence<int, K...>) {
        constexpr vec<T> entries = {at(First + K)...};
        return reg::raw(entries);
    }
    template <int First = 0, int Count = SIZE> static DM_INLINE vec<T> read(vec<T> index) {
        if constexpr (repeats(SIZE)) return vec<T>{} + at(0);
        else if constexpr (Count > 2 * FIT) return (index & Count / 2) == 0 ? read<First, Count / 2>(index) : read<First + Count / 2, Count / 2>(index);
        else return (vec<T>)(sizeof(T) == 1 ? _mm512_permutex2var_epi8 : _mm512_permutex2var_epi16)(
            part<First>(indices<FIT>()), reg::raw(index), part<First + FIT>(indices<FIT>()));
    }
};

template <auto &Table, int Field, int Step = 1> DM_INLINE u16 read_field(u16 index) {
    using Halves = Plane<Table, uint16_t, Field, Step>;
    if constexpr (Halves::SIZE > 64 && Halves::repeats(2)) {
        return read_field<Table, Field, 2 * Step>(index >> 1);
    } else if constexpr (Halves::SIZE > 64 && BYTE_PERMUTES && LANES == 64) {
        // Two planes of bytes for all 64 lanes take half the permutations.
        return [&]<int... K>(auto both, std::integer_sequence<int, K...> order) __attribute__((always_inline)) {
            auto bytes = __builtin_shufflevector((vec<uint8_t>)low(both).v, (vec<uint8_t>)high(both).v, (K / 8 % 2 * 64 + K / 16 * 16 + K % 8 * 2)...);
            auto lower = Plane<Table, uint8_t, 2 * Field, Step>::read(bytes), upper = Plane<Table, uint8_t, 2 * Field + 1, Step>::read(bytes);
            return join(wrap((vec<uint16_t>)reg::zip_blocks<0>(lower, upper, order)), wrap((vec<uint16_t>)reg::zip_blocks<1>(lower, upper, order)));
        }(index, indices<64>());
    } else {
        return each_full(DM_EACH(Halves::read((vec<uint16_t>)i), __m512i i), index);
    }
}

template <auto &Table, int Field> DM_INLINE u16 field(u32 position) { return read_field<Table, Field>(pack<16>(position)); }
template <auto &Table, int Column> DM_INLINE i32 column(u32 position) {
    return unpack(field<Table, 2 * Column>(position), field<Table, 2 * Column + 1>(position));
}
#else
// Loads each lane's whole row and transposes. The compiler shares that work among the columns.
template <int Column, int Rows> DM_INLINE vec<int32_t> read_column(const int32_t (&table)[Rows][4], vec<uint32_t> position) {
    using Pairs = vec<int64_t>;
    vec<uint32_t> offsets = position >> 12 & (Rows - 1) * 16;  // in bytes
    auto row = [&](int lane) __attribute__((always_inline)) { return *(const vec<int32_t, 4> *)((const char *)table + offsets[lane]); };
    auto rows = [&](int lane) __attribute__((always_inline)) {
#if defined(__AVX2__)
        return (vec<int32_t>)_mm256_set_m128i(reg::raw(row(lane + 4)), reg::raw(row(lane)));
#else
        return row(lane);
#endif
    };
    auto two_columns = DM_EACH((Pairs)reg::zip_blocks<Column / 2>(rows(lane), rows(lane + 1), indices<length<vec<int32_t>>>()), int lane);
    return (vec<int32_t>)reg::zip_blocks<Column % 2>(two_columns(0), two_columns(2), indices<length<Pairs>>());
}

template <auto &Table, int Column> DM_INLINE i32 column(u32 position) {
    return each(DM_EACH(read_column<Column>(Table, x), auto x), position);
}
template <auto &Table, int Field> DM_INLINE u16 field(u32 position) {
    return pack<Field % 2 * 16>(reinterpret<u32>(column<Table, Field / 2>(position)));
}
#endif

#if defined(__AVX512VBMI2__)
DM_INLINE u16 lookup_byte(const uint8_t (&table)[128], u16 index) {
    __m512i first = _mm512_loadu_si512(table), second = _mm512_loadu_si512(table + 64);
    return each_full(DM_EACH(_mm512_maskz_permutex2var_epi8(0x5555555555555555, first, i, second), __m512i i), index);
}
DM_INLINE u16 excess(u16 a, u16 b) { return each_full(DM_EACH(_mm512_subs_epu16(x, y), __m512i x, __m512i y), a, b); }
DM_INLINE u16 mean(u16 a, u16 b) { return each_full(DM_EACH(_mm512_avg_epu16(x, y), __m512i x, __m512i y), a, b); }
#else
DM_INLINE u16 lookup_byte(const uint8_t (&table)[128], u16 index) {
    return convert<uint16_t>(each(DM_EACH(reg::gather<128>(&table[0], i, indices<LANES>()), auto i), convert<uint8_t>(index)));
}
DM_INLINE u16 excess(u16 a, u16 b) { return maximum(a, b) - b; }
DM_INLINE u16 mean(u16 a, u16 b) { return (a | b) - ((a ^ b) >> 1); }
#endif

}}
