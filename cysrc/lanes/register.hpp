// Operations on one machine register, in their generic form. x86.hpp and neon.hpp overload them.
#pragma once
#include <cstddef>
#include <type_traits>
#include <utility>

#include "fpstate.hpp"

#define DM_INLINE inline __attribute__((always_inline))

namespace dm { namespace {  // internal linkage: builds for different instruction sets share no symbol

#if defined(__AVX512F__)
constexpr int REGISTER_BYTES = 64;
#elif defined(__AVX2__)
constexpr int REGISTER_BYTES = 32;
#else
constexpr int REGISTER_BYTES = 16;
#endif

// Whether an instruction can carry its own rounding mode.
constexpr bool STATIC_ROUNDING = REGISTER_BYTES == 64;

template <class T, int N> struct Vector { typedef T type __attribute__((vector_size(N * sizeof(T)))); };
template <class T, int N = REGISTER_BYTES / sizeof(T)> using vec = typename Vector<T, N>::type;
template <class V> using element = std::decay_t<decltype(V{}[0])>;
template <class V> constexpr int length = sizeof(V) / sizeof(element<V>);
template <int N> using indices = std::make_integer_sequence<int, N>;

namespace reg {

template <class V> DM_INLINE V minimum(V a, V b) { return a < b ? a : b; }
template <class V> DM_INLINE V maximum(V a, V b) { return a > b ? a : b; }
template <class M, class V> DM_INLINE V select(M m, V a, V b) { return m ? a : b; }
template <class V> DM_INLINE V replace_nan(V x, V replacement) { return x != x ? replacement : x; }

template <class To, class V> DM_INLINE vec<To, length<V>> convert(V x, To) {
    return __builtin_convertvector(x, vec<To, length<V>>);
}

// Elements First, First + Step, ... of a followed by b.
template <int First, int Step, class V, int... K> DM_INLINE auto pick(V a, V b, std::integer_sequence<int, K...>) {
    return __builtin_shufflevector(a, b, (First + Step * K)...);
}

// Elements of a and b in turn, from element First of each.
template <int First, class V, int... K> DM_INLINE V zip(V a, V b, std::integer_sequence<int, K...>) {
    return __builtin_shufflevector(a, b, (First + K / 2 + K % 2 * length<V>)...);
}

// The same within each 16 bytes, from their first or second half.
template <int Half, class V, int... K> DM_INLINE V zip_blocks(V a, V b, std::integer_sequence<int, K...>) {
    constexpr int BLOCK = 16 / sizeof a[0];
    return __builtin_shufflevector(a, b, (K / BLOCK * BLOCK + Half * BLOCK / 2 + K % BLOCK / 2 + K % 2 * length<V>)...);
}

template <int N, class T, class V, int... K> DM_INLINE auto gather(const T *table, V index, std::integer_sequence<int, K...>) {
    index &= N - 1;
    return vec<T, length<V>>{table[index[K]]...};
}

// One operation under another rounding mode. The empty statements pin it between the two switches.
template <class F, class V> DM_INLINE V with_rounding(int mode, F operation, V a, V b, V c) {
    FpState saved = save_fp_state();
    set_rounding(mode);
    __asm__ volatile("" : "+m"(a));
    a = operation(a, b, c);
    __asm__ volatile("" : "+m"(a));
    restore_fp_state(saved);
    return a;
}

}}}

#if defined(__x86_64__)
#include "x86.hpp"
#else
#include "neon.hpp"
#endif
