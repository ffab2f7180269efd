__device__ float warp_sum(float sum) {
    for (int mask = 16; mask; mask /= 2) sum += __shfl_xor_sync(~0u, sum, mask);
    return sum;
}

extern "C" __global__ void layer_norm(const float *__restrict__ values, const float *__restrict__ scale,
                                      const float *__restrict__ shift, float *__restrict__ out, int width) {
    int start = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * width, lane = threadIdx.x % 32;
    const float *row = values + start;
    float sum = 0.0f, squares = 0.0f;
    for (int i = lane; i < width; i += 32) sum += row[i];
    float mean = warp_sum(sum) / width;
    for (int i = lane; i < width; i += 32) squares += (row[i] - mean) * (row[i] - mean);
    float factor = 1.0f / sqrtf(warp_sum(squares) / width + 1e-5f);
    for (int i = lane; i < width; i += 32) out[start + i] = (row[i] - mean) * factor * scale[i] + shift[i];
}
