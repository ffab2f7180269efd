constexpr int STAGES = 9, POINTS = 1 << STAGES;

extern "C" __global__ void fourier(const float2 *__restrict__ signal, const float2 *__restrict__ twiddles,
                                   float2 *__restrict__ spectrum) {
    __shared__ float2 work[POINTS];
    unsigned own = threadIdx.x, start = blockIdx.x * POINTS;
    for (unsigned i : {own, own + POINTS / 2}) work[__brev(i) >> (32 - STAGES)] = signal[start + i];
    for (int stage = 0; stage < STAGES; stage++) {
        __syncthreads();
        unsigned half = 1 << stage, low = own / half * 2 * half + own % half;
        float2 a = work[low], high = work[low + half], w = twiddles[own % half * (POINTS / 2 / half)];
        float2 b = {fmaf(high.x, w.x, -(high.y * w.y)), fmaf(high.x, w.y, high.y * w.x)};
        work[low] = {a.x + b.x, a.y + b.y}, work[low + half] = {a.x - b.x, a.y - b.y};
    }
    __syncthreads();
    for (unsigned i : {own, own + POINTS / 2}) spectrum[start + i] = work[i];
}
