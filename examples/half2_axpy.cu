#include <cuda_fp16.h>

// One thread per pair. The compiler fuses the two operators into one __hfma2.
extern "C" __global__ void half2_axpy(const __half2 *a, const __half2 *x, const __half2 *y, __half2 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = a[0] * x[i] + y[i];
}
