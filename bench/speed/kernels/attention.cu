constexpr int DEPTH = 16;

extern "C" __global__ void attention(const float *__restrict__ queries, const float *__restrict__ keys,
                                     const float *__restrict__ values, float *__restrict__ out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float query[DEPTH], sum[DEPTH] = {}, top = -INFINITY, total = 0.0f;
    for (int d = 0; d < DEPTH; d++) query[d] = queries[i * DEPTH + d];
    for (int j = 0; j < count; j++) {
        float score = 0.0f;
        for (int d = 0; d < DEPTH; d++) score = fmaf(query[d], keys[j * DEPTH + d], score);
        float higher = fmaxf(top, score), fade = expf(top - higher), weight = expf(score - higher);
        top = higher, total = fmaf(total, fade, weight);
        for (int d = 0; d < DEPTH; d++) sum[d] = fmaf(sum[d], fade, weight * values[j * DEPTH + d]);
    }
    for (int d = 0; d < DEPTH; d++) out[i * DEPTH + d] = sum[d] / total;
}
