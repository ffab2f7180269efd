__device__ float normal_below(float x) {
    float k = 1.0f / (0.2316419f * fabsf(x) + 1.0f);
    float series = (((1.3302744f * k - 1.821256f) * k + 1.7814779f) * k - 0.35656378f) * k + 0.31938153f;
    float tail = 0.3989423f * expf(-0.5f * x * x) * (k * series);
    return x > 0.0f ? 1.0f - tail : tail;
}

extern "C" __global__ void black_scholes(const float *__restrict__ spot, const float *__restrict__ strike,
                                         const float *__restrict__ years, float2 *__restrict__ prices, float rate,
                                         float volatility, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float s = spot[i], k = strike[i], t = years[i];
    float spread = volatility * sqrtf(t);
    float d = ((0.5f * volatility * volatility + rate) * t + logf(s / k)) / spread;
    float first = normal_below(d), second = normal_below(d - spread);
    float discounted = k * expf(-rate * t);
    prices[i] = {s * first - discounted * second, discounted * (1.0f - second) - s * (1.0f - first)};
}
