constexpr int THREADS = 128;
__shared__ float parts[THREADS];

template <class Join> __device__ float across_block(float value, Join join) {
    int own = threadIdx.x;
    __syncthreads();
    parts[own] = value;
    for (int gap = THREADS / 2; gap; gap /= 2) {
        __syncthreads();
        if (own < gap) parts[own] = join(parts[own], parts[own + gap]);
    }
    __syncthreads();
    return parts[0];
}

extern "C" __global__ void softmax(const float *__restrict__ scores, float *__restrict__ out, int width) {
    int first = blockIdx.x * width + threadIdx.x, end = blockIdx.x * width + width;
    float top = -INFINITY, total = 0.0f;
    for (int i = first; i < end; i += THREADS) top = fmaxf(top, scores[i]);
    top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
    for (int i = first; i < end; i += THREADS) total += expf(scores[i] - top);
    total = across_block(total, [](float a, float b) { return a + b; });
    for (int i = first; i < end; i += THREADS) out[i] = expf(scores[i] - top) / total;
}
