// One warp per row of n values.
extern "C" __global__ void softmax(const float *in, float *out, int n) {
    const float *x = in + blockIdx.x * n;

    float top = -INFINITY;
    for (int i = threadIdx.x; i < n; i += 32) top = fmaxf(top, x[i]);
    for (int mask = 16; mask > 0; mask /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, mask));

    float sum = 0;
    for (int i = threadIdx.x; i < n; i += 32) sum += expf(x[i] - top);
    for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0u, sum, mask);

    for (int i = threadIdx.x; i < n; i += 32) out[blockIdx.x * n + i] = expf(x[i] - top) / sum;
}
