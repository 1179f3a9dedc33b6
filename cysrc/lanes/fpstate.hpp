// The processor's floating-point control state, and what the processor can run.
#pragma once
#include <cstdint>

namespace dm { namespace {

enum Rounding { NEAREST, DOWN, UP, ZERO };

// set_rounding also turns off traps and the flushing of subnormals.
#if defined(__x86_64__)
using FpState = uint32_t;

inline FpState save_fp_state() {
    FpState state;
    __asm__ volatile("stmxcsr %0" : "=m"(state));
    return state;
}
inline void restore_fp_state(FpState state) { __asm__ volatile("ldmxcsr %0" : : "m"(state) : "memory"); }
// All the sticky flags start raised: raising one later stalls the pipeline.
inline void set_rounding(int mode) { restore_fp_state(0x1fbf | mode << 13); }

inline int isa_level() {
    if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))) return 2;
    if (!(__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
          __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512cd"))) return 3;
    return __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni") ? 5 : 4;
}
#elif defined(__aarch64__)
struct FpState { uint64_t control, status; };

inline FpState save_fp_state() {
    FpState state;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(state.control), "=r"(state.status));
    return state;
}
inline void restore_fp_state(FpState state) {
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(state.control), "r"(state.status) : "memory");
}
inline void set_rounding(int mode) {
    uint64_t field = mode == DOWN ? 2 : mode == UP ? 1 : mode;
    __asm__ volatile("msr fpcr, %0" : : "r"(field << 22) : "memory");
}

inline int isa_level() { return 2; }
#else
#error "devmath runs on x86-64 and aarch64"
#endif

}}
