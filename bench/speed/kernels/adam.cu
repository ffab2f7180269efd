extern "C" __global__ void adam(const float *__restrict__ weights, const float *__restrict__ gradients,
                                const float *__restrict__ means, const float *__restrict__ squares,
                                float *__restrict__ out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float mean = fmaf(means[i], 0.9f, 0.1f * gradients[i]);
        float square = fmaf(squares[i], 0.999f, 0.001f * gradients[i] * gradients[i]);
        out[i] = fmaf(mean / (sqrtf(square) + 1e-8f), -0.01f, weights[i]);
    }
}
