#include <initializer_list>

struct Interval {
    double low, high;
};

__device__ Interval add(Interval a, Interval b) {
    return {__dadd_rd(a.low, b.low), __dadd_ru(a.high, b.high)};
}

__device__ Interval multiply(Interval a, Interval b) {
    return {
        fmin(fmin(__dmul_rd(a.low, b.low), __dmul_rd(a.low, b.high)), fmin(__dmul_rd(a.high, b.low), __dmul_rd(a.high, b.high))),
        fmax(fmax(__dmul_ru(a.low, b.low), __dmul_ru(a.low, b.high)), fmax(__dmul_ru(a.high, b.low), __dmul_ru(a.high, b.high))),
    };
}

// Encloses x**3 - 2.5 x**2 + 0.75 x - 3 over each interval, by Horner's rule.
extern "C" __global__ void interval(const double *low, const double *high, double *out_low, double *out_high) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Interval x = {low[i], high[i]}, y = {1, 1};
    for (double c : {-2.5, 0.75, -3.0}) y = add(multiply(y, x), {c, c});
    out_low[i] = y.low;
    out_high[i] = y.high;
}
