#include <cuda_fp8.h>

// One warp per group of 32 values, which share a scale. 448 is the largest E4M3 number.
extern "C" __global__ void fp8_quantise(const float *in, __nv_fp8_storage_t *codes, float *scales) {
    int i = blockIdx.x * 32 + threadIdx.x;
    float x = in[i];

    float top = fabsf(x);
    for (int mask = 16; mask > 0; mask /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, mask));

    float scale = fmaxf(top, 1e-10f) / 448.0f;
    codes[i] = __nv_cvt_float_to_fp8(x / scale, __NV_SATFINITE, __NV_E4M3);
    if (threadIdx.x == 0) scales[blockIdx.x] = scale;
}
