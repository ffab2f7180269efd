extern "C" __global__ void fir_filter(const float *__restrict__ signal, const float *__restrict__ taps,
                                      float *__restrict__ out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
    for (int k = 0; k < count; k++) sum += signal[i + count - 1 - k] * taps[k];
    out[i] = sum;
}
