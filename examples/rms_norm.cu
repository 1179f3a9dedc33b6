#include <cuda_fp16.h>

__device__ float warp_sum(float x) {
    for (int offset = 16; offset > 0; offset /= 2) x += __shfl_down_sync(~0u, x, offset);
    return x;
}

// One block of 128 threads per row of n values.
extern "C" __global__ void rms_norm(const __half *in, const __half *weight, __half *out, int n) {
    __shared__ float partial[32], scale;
    const __half *x = in + blockIdx.x * n;

    float sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) sum += float(x[i]) * float(x[i]);

    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
    __syncthreads();
    sum = threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0;
    if (threadIdx.x < 32) sum = warp_sum(sum);

    if (threadIdx.x == 0) scale = rsqrtf(sum / n + 1e-6f);
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) out[blockIdx.x * n + i] = __half(float(x[i]) * scale) * weight[i];
}
