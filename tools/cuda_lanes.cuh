// The lane layer with one lane, for a GPU thread: what deep_comparison.py compiles the kernels against.
// Arithmetic goes through the _rn intrinsics, which nvcc never contracts.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#define DM __device__ __forceinline__
#define DM_OUTLINED(function, ...) function(__VA_ARGS__)

// What Cython's C++ uses.
#define CYTHON_UNUSED
#define likely(x) (x)
#define unlikely(x) (x)
#define __PYX_STD_MOVE_IF_SUPPORTED(x) x

namespace dm {

enum { NEAREST, DOWN, UP, ZERO, LANES = 1, REGISTER_BYTES = 64 };
constexpr bool STATIC_ROUNDING = true, BYTE_PERMUTES = false;

struct mask {
    bool v;
    DM mask operator&(mask b) const { return {v && b.v}; }
    DM mask operator|(mask b) const { return {v || b.v}; }
    DM mask operator^(mask b) const { return {v != b.v}; }
    DM mask operator~() const { return {!v}; }
};

template <class T> struct lane {
    T v;
    lane() = default;
    DM lane(T x) : v(x) {}
#define DM_ARITHMETIC(op, name) friend DM lane operator op(lane a, lane b) { \
        if constexpr (std::is_same_v<T, double>) return __d##name##_rn(a.v, b.v); \
        else if constexpr (std::is_same_v<T, float>) return __f##name##_rn(a.v, b.v); \
        else return T(std::make_unsigned_t<T>(a.v) op std::make_unsigned_t<T>(b.v)); }
    DM_ARITHMETIC(+, add) DM_ARITHMETIC(-, sub) DM_ARITHMETIC(*, mul) DM_ARITHMETIC(/, div)
#define DM_OPERATOR(Result, op) friend DM Result operator op(lane a, lane b) { return {decltype(Result::v)(a.v op b.v)}; }
    DM_OPERATOR(lane, &) DM_OPERATOR(lane, |) DM_OPERATOR(lane, ^) DM_OPERATOR(lane, <<) DM_OPERATOR(lane, >>)
    DM_OPERATOR(mask, <) DM_OPERATOR(mask, <=) DM_OPERATOR(mask, >) DM_OPERATOR(mask, >=) DM_OPERATOR(mask, ==) DM_OPERATOR(mask, !=)
    DM lane operator-() const { return -v; }
    DM lane operator~() const { return ~v; }
};
using f32 = lane<float>;  using i32 = lane<int32_t>; using u32 = lane<uint32_t>; using u16 = lane<uint16_t>;
using f64 = lane<double>; using i64 = lane<int64_t>; using u64 = lane<uint64_t>;

template <class To, class L> DM To reinterpret(L x) { To y; memcpy(&y, &x, sizeof y); return y; }
template <class To, class T> DM lane<To> convert(lane<T> x) { return To(x.v); }
template <class L> DM void load(L &x, const char *array, size_t i) { x = ((const L *)array)[i]; }
template <class L> DM void store(char *array, size_t i, L x) { ((L *)array)[i] = x; }

DM bool any(mask m) { return m.v; }
DM bool all(mask m) { return m.v; }
template <class L> DM L select(mask m, L a, L b) { return m.v ? a : b; }
template <class L> DM L minimum(L a, L b) { return select(a < b, a, b); }
template <class L> DM L maximum(L a, L b) { return select(a > b, a, b); }
DM f32 replace_nan(f32 x, f32 replacement) { return select(x != x, replacement, x); }

#define DM_UNARY(name) template <class L> DM L name(L x) { return std::name(x.v); }
DM_UNARY(sqrt) DM_UNARY(rint) DM_UNARY(floor) DM_UNARY(ceil) DM_UNARY(trunc)
template <class L> DM L fma(L a, L b, L c) { return std::fma(a.v, b.v, c.v); }
template <class L> DM L fma_rounded(L a, L b, L c, int mode) {
    if constexpr (sizeof a == 4) return mode == DOWN ? __fmaf_rd(a.v, b.v, c.v) : mode == UP ? __fmaf_ru(a.v, b.v, c.v) : __fmaf_rz(a.v, b.v, c.v);
    else return mode == DOWN ? __fma_rd(a.v, b.v, c.v) : mode == UP ? __fma_ru(a.v, b.v, c.v) : __fma_rz(a.v, b.v, c.v);
}
DM f32 divide_truncated(f32 a, f32 b) { return __fdiv_rz(a.v, b.v); }
DM f32 to_f32_truncated(i32 x) { return __int2float_rz(x.v); }
template <class L, class C, class... Higher> DM L horner(L x, C constant, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) return constant; else return fma<L>(horner(x, higher...), x, constant);
}

DM i32 dot_pairs(i32 a, i32 b, i32 c = 0) { return (a >> 16) * (b >> 16) + (a << 16 >> 16) * (b << 16 >> 16) + c; }
DM u16 multiply_high(u16 a, u16 b) { return uint32_t(a.v) * b.v >> 16; }
DM u64 multiply_words(u64 a, u64 b) { return (a & 0xffffffff) * (b & 0xffffffff); }
DM u32 leading_zeros(u32 x) { return __clz(x.v); }

template <int Shift> DM u16 pack(u32 x) { return x.v >> Shift; }
DM i32 unpack(u16 lower, u16 upper) { return uint32_t(upper.v) << 16 | lower.v; }
template <class T, int N> DM lane<T> lookup(const T (&table)[N], u32 index) { return table[index.v % N]; }
template <auto &Table, int Column> DM i32 column(u32 position) { return Table[(position.v >> 16) % (sizeof Table / 16)][Column]; }
template <auto &Table, int Field> DM u16 field(u32 position) { return column<Table, Field / 2>(position).v >> Field % 2 * 16; }
// Never called without BYTE_PERMUTES.
template <int Shift> DM u16 rotate(u16);
DM u16 lookup_byte(const uint8_t *, u16), excess(u16, u16), mean(u16, u16);

DM u32 high_word(f64 x) { return __double2hiint(x.v); }
DM f64 from_high_word(u32 x) { return __hiloint2double(x.v, 0); }
DM f64 top_twelve_bits(u64 x) { return double(int64_t(x.v) >> 52); }
DM bool any_bit(u64 x) { return x.v; }
DM bool any_from(u64 x, uint64_t least) { return x.v >= least; }

}
