typedef unsigned long long Word;

extern "C" __global__ void nearest_few(const Word *__restrict__ queries, const Word *__restrict__ library,
                                       unsigned *__restrict__ out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned best[8];
    for (int k = 0; k < 8; k++) best[k] = ~0u;
    for (int j = 0; j < count; j++) {
        unsigned distance = 0;
        for (int k = 0; k < 4; k++) distance += __popcll(queries[i * 4 + k] ^ library[j * 4 + k]);
        for (int k = 0; k < 8; k++) {
            unsigned kept = best[k];
            best[k] = min(distance, kept), distance = max(distance, kept);
        }
    }
    for (int k = 0; k < 8; k++) out[i * 8 + k] = best[k];
}
