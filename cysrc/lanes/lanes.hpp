// Lane types: one value holds LANES array elements, in as many registers as that takes.
// lanes.pxd.tp is Cython's view of this file, and says what each primitive does.
#pragma once
#include "register.hpp"

namespace dm { namespace {

// Up to DM_INTERLEAVE registers of float32 travel together, to hide the latency of long dependent chains.
constexpr int LANES = REGISTER_BYTES / 4 * (DM_INTERLEAVE < REGISTER_BYTES / 16 ? DM_INTERLEAVE : REGISTER_BYTES / 16);

template <class T, int N> struct lanes;
template <class T, int N> struct halves { lanes<T, N / 2> low, high; };
template <size_t Bytes> using signed_of = std::conditional_t<Bytes == 8, int64_t,
    std::conditional_t<Bytes == 4, int32_t, std::conditional_t<Bytes == 2, int16_t, int8_t>>>;

template <class V> DM_INLINE auto wrap(V v) { return lanes<element<V>, length<V>>(v); }

template <class T, int N> DM_INLINE lanes<T, N / 2> low(lanes<T, N> x) {
    if constexpr (x.split) return x.v.low; else return reg::pick<0, 1>(x.v, x.v, indices<N / 2>());
}
template <class T, int N> DM_INLINE lanes<T, N / 2> high(lanes<T, N> x) {
    if constexpr (x.split) return x.v.high; else return reg::pick<N / 2, 1>(x.v, x.v, indices<N / 2>());
}
template <class T, int N> DM_INLINE lanes<T, 2 * N> join(lanes<T, N> low, lanes<T, N> high) {
    if constexpr (lanes<T, 2 * N>::split) return halves<T, 2 * N>{low, high};
    else return reg::pick<0, 1>(low.v, high.v, indices<2 * N>());
}

// Applies a register operation to every register of its operands.
template <class F, class A, class... More> DM_INLINE auto each(F operation, A a, More... more) {
    if constexpr (A::split) return join(each(operation, low(a), low(more)...), each(operation, high(a), high(more)...));
    else return wrap(operation(a.v, more.v...));
}
#define DM_EACH(expression, ...) [=](__VA_ARGS__) __attribute__((always_inline)) { return expression; }

template <class To, class L> DM_INLINE To reinterpret(L x) {
    if constexpr (L::split) return join(reinterpret<decltype(low(To()))>(low(x)), reinterpret<decltype(low(To()))>(high(x)));
    else return (decltype(To::v))x.v;
}

template <class To, class T, int N> DM_INLINE lanes<To, N> convert(lanes<T, N> x) {
    using Result = lanes<To, N>;
    constexpr bool integers = std::is_integral_v<T> && std::is_integral_v<To>;
    if constexpr (integers && sizeof(To) == sizeof(T)) {
        return reinterpret<Result>(x);
    } else if constexpr (integers && sizeof(To) < sizeof(T) && x.split && sizeof(x) == 2 * REGISTER_BYTES) {
        using Half = signed_of<sizeof(T) / 2>;
        return convert<To>(wrap(reg::pick<0, 2>((vec<Half>)low(x).v, (vec<Half>)high(x).v, indices<N>())));
    } else if constexpr (integers && std::is_unsigned_v<T> && sizeof(To) == 2 * sizeof(T) && sizeof(x) == 64 && !x.split) {
        return join(wrap((vec<To>)reg::zip<0>(x.v, vec<T>{}, indices<N>())), wrap((vec<To>)reg::zip<N / 2>(x.v, vec<T>{}, indices<N>())));
    } else if constexpr (x.split || Result::split) {
        return join(convert<To>(low(x)), convert<To>(high(x)));
    } else if constexpr (integers) {  // only a widening cares about signs, and only about the source's
        constexpr bool extend = std::is_signed_v<T> && sizeof(To) > sizeof(T);
        using Source = std::conditional_t<extend, T, std::make_unsigned_t<T>>;
        using Target = std::conditional_t<extend, std::make_signed_t<To>, std::make_unsigned_t<To>>;
        return (vec<To, N>)reg::convert((vec<Source, N>)x.v, Target());
    } else {
        return reg::convert(x.v, To());
    }
}

template <class T, int N> DM_INLINE auto condition(lanes<T, N> all_ones);

template <class T, int N> struct lanes {
    static constexpr bool split = N * sizeof(T) > REGISTER_BYTES;
    using Registers = std::conditional_t<split, halves<T, N>, vec<T, N>>;
    using Flags = lanes<signed_of<sizeof(T)>, N>;
    Registers v;

    lanes() = default;
    DM_INLINE lanes(Registers registers) : v(registers) {}
    DM_INLINE lanes(T x) {
        if constexpr (split) v = {x, x}; else v = [&]<int... K>(std::integer_sequence<int, K...>) { return Registers{(void(K), x)...}; }(indices<N>());
    }

#define DM_OPERATOR(op) friend DM_INLINE lanes operator op(lanes a, lanes b) { return each(DM_EACH(x op y, auto x, auto y), a, b); }
    DM_OPERATOR(+) DM_OPERATOR(-) DM_OPERATOR(*) DM_OPERATOR(/)
    DM_OPERATOR(&) DM_OPERATOR(|) DM_OPERATOR(^) DM_OPERATOR(<<) DM_OPERATOR(>>)
    DM_INLINE lanes operator-() const { return each(DM_EACH(-x, auto x), *this); }
    DM_INLINE lanes operator~() const { return each(DM_EACH(~x, auto x), *this); }

#define DM_COMPARISON(op) friend DM_INLINE auto operator op(lanes a, lanes b) { \
        return condition(reinterpret<lanes>(each(DM_EACH(x op y, auto x, auto y), a, b))); }
    DM_COMPARISON(<) DM_COMPARISON(<=) DM_COMPARISON(>) DM_COMPARISON(>=) DM_COMPARISON(==) DM_COMPARISON(!=)
};

using f32 = lanes<float, LANES>;         using f64 = lanes<double, LANES>;
using i8 = lanes<int8_t, LANES>;         using u8 = lanes<uint8_t, LANES>;
using i16 = lanes<int16_t, LANES>;       using u16 = lanes<uint16_t, LANES>;
using i32 = lanes<int32_t, LANES>;       using u32 = lanes<uint32_t, LANES>;
using i64 = lanes<int64_t, LANES>;       using u64 = lanes<uint64_t, LANES>;
using i16x2 = lanes<int16_t, 2 * LANES>; using u16x2 = lanes<uint16_t, 2 * LANES>;
using i8x4 = lanes<int8_t, 4 * LANES>;   using u8x4 = lanes<uint8_t, 4 * LANES>;

// One mask type serves 32- and 64-bit lanes. It carries both widths, and the compiler drops the unused one.
struct mask {
    i32 narrow;
    i64 wide;
    bool born_wide;
#define DM_LOGIC(op) friend DM_INLINE mask operator op(const mask &a, const mask &b) { \
        return {a.narrow op b.narrow, a.wide op b.wide, a.born_wide && b.born_wide}; }
    DM_LOGIC(&) DM_LOGIC(|) DM_LOGIC(^)
    DM_INLINE mask operator~() const { return {~narrow, ~wide, born_wide}; }
};

template <class T, int N> DM_INLINE auto condition(lanes<T, N> all_ones) {
    if constexpr (sizeof(T) == 8) return mask{convert<int32_t>(reinterpret<i64>(all_ones)), reinterpret<i64>(all_ones), true};
    else if constexpr (sizeof(T) == 4) return mask{reinterpret<i32>(all_ones), convert<int64_t>(reinterpret<i32>(all_ones)), false};
    else return all_ones;
}

template <class L> DM_INLINE L select(const mask &m, L a, L b) {
    auto blend = DM_EACH(reg::select(flags, x, y), auto flags, auto x, auto y);
    if constexpr (sizeof(L) == sizeof(i64)) return each(blend, m.wide, a, b);
    else if constexpr (sizeof(L) == sizeof(i32)) return each(blend, m.narrow, a, b);
    else return each(blend, convert<signed_of<sizeof(L) / LANES>>(m.narrow), a, b);
}
template <class L> DM_INLINE L select(L all_ones, L a, L b) { return (all_ones & a) | (~all_ones & b); }

template <class L> DM_INLINE bool any_set(L flags) {
    if constexpr (L::split) return any_set(low(flags) | high(flags)); else return reg::any(flags.v);
}
DM_INLINE bool any(const mask &m) { return __builtin_expect(m.born_wide ? any_set(m.wide) : any_set(m.narrow), false); }
DM_INLINE bool all(const mask &m) { return !any(~m); }
DM_INLINE u8 to_bool(const mask &m) { return convert<uint8_t>(m.narrow & 1); }
DM_INLINE u8 to_bool(u16 all_ones) { return convert<uint8_t>(all_ones & 1); }

#define DM_UNARY(name) template <class L> DM_INLINE L name(L a) { return each(DM_EACH(reg::name(x), auto x), a); }
#define DM_BINARY(name) template <class L> DM_INLINE L name(L a, L b) { return each(DM_EACH(reg::name(x, y), auto x, auto y), a, b); }
DM_UNARY(sqrt) DM_UNARY(rint) DM_UNARY(floor) DM_UNARY(ceil) DM_UNARY(trunc)
DM_BINARY(minimum) DM_BINARY(maximum) DM_BINARY(replace_nan)
DM_BINARY(dot_pairs) DM_BINARY(multiply_high) DM_BINARY(multiply_words)

template <class L> DM_INLINE L fma(L a, L b, L c) { return each(DM_EACH(reg::fma(x, y, z), auto x, auto y, auto z), a, b, c); }
DM_INLINE i32 dot_pairs(i32 a, i32 b, i32 c) { return each(DM_EACH(reg::dot_pairs(x, y, z), auto x, auto y, auto z), a, b, c); }

template <class L> DM_INLINE L fma_rounded(L a, L b, L c, int mode) {
    if constexpr (STATIC_ROUNDING) return each(DM_EACH(reg::fma(x, y, z, mode), auto x, auto y, auto z), a, b, c);
    else return reg::with_rounding(mode, DM_EACH(fma(x, y, z), L x, L y, L z), a, b, c);
}
DM_INLINE f32 divide_truncated(f32 a, f32 b) {
    auto divide = DM_EACH(x / y, f32 x, f32 y, f32);
#if defined(__AVX512F__)
    return each(DM_EACH((vec<float>)_mm512_div_round_ps(x, y, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC), auto x, auto y), a, b);
#else
    return reg::with_rounding(ZERO, divide, a, b, b);
#endif
}
DM_INLINE f32 to_f32_truncated(i32 a) {
#if defined(__AVX512F__)
    return each(DM_EACH((vec<float>)_mm512_cvt_roundepi32_ps(reg::raw(x), _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC), auto x), a);
#else
    return reg::with_rounding(ZERO, DM_EACH(convert<float>(reinterpret<i32>(x)), f32 x, f32, f32), reinterpret<f32>(a), f32(0), f32(0));
#endif
}

template <class L, class C, class... Higher> DM_INLINE L horner(L x, C constant, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) return constant; else return fma<L>(horner(x, higher...), x, constant);
}

template <int N> DM_INLINE lanes<float, N> from_half(lanes<uint16_t, N> h) {
    if constexpr (lanes<float, N>::split) return join(from_half(low(h)), from_half(high(h))); else return reg::from_half(h.v);
}
DM_INLINE u16 to_half(f32 a) { return each(DM_EACH(reg::to_half(x), auto x), a); }

#if defined(__AVX512F__)
template <int N> DM_INLINE lanes<uint32_t, N> to_high_half(lanes<uint16_t, N> x) {
    if constexpr (lanes<uint32_t, N>::split) return join(to_high_half(low(x)), to_high_half(high(x))); else return reg::to_high_half(x.v);
}
template <int N> DM_INLINE lanes<uint16_t, N> high_half(lanes<uint32_t, N> x) {
    if constexpr (lanes<uint16_t, N>::split) return join(high_half(low(x)), high_half(high(x)));
    else if constexpr (x.split) return reg::pick<1, 2>((vec<uint16_t>)low(x).v, (vec<uint16_t>)high(x).v, indices<N>());
    else return reg::high_half(x.v);
}
#else
DM_INLINE u32 to_high_half(u16 x) { return convert<uint32_t>(x) << 16; }
DM_INLINE u16 high_half(u32 x) { return convert<uint16_t>(x >> 16); }
#endif

template <class T, int N> DM_INLINE lanes<T, LANES> lookup(const T (&table)[N], u32 index) {
    static_assert((N & (N - 1)) == 0, "a table's length is a power of two");
    const T *rows = table;
    return each(DM_EACH(reg::lookup<N>(rows, i), auto i), convert<std::make_unsigned_t<signed_of<sizeof(T)>>>(index));
}

template <class T, int N> DM_INLINE void load(lanes<T, N> &x, const char *array, size_t i) {
    if constexpr (lanes<T, N>::split) load(x.v.low, array, i), load(x.v.high, array, i + N / 2);
    else __builtin_memcpy(&x.v, array + i * sizeof(T), sizeof x.v);
}
template <class T, int N> DM_INLINE void store(char *array, size_t i, lanes<T, N> x) {
    if constexpr (x.split) store(array, i, x.v.low), store(array, i + N / 2, x.v.high);
    else __builtin_memcpy(array + i * sizeof(T), &x.v, sizeof x.v);
}

template <auto F> struct Outlined;
template <class R, class... A, R (*F)(A...)> struct Outlined<F> {
    static __attribute__((noinline)) R call(A... arguments) { return F(arguments...); }
};
#define DM_OUTLINED(function, ...) dm::Outlined<function>::call(__VA_ARGS__)

}}
