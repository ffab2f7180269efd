__device__ __forceinline__ void half_round(unsigned &a, unsigned &b, unsigned &c, unsigned &d, int first, int second) {
    a += b, d ^= a, d = __funnelshift_l(d, d, first);
    c += d, b ^= c, b = __funnelshift_l(b, b, second);
}

extern "C" __global__ void chacha(const unsigned *__restrict__ key, unsigned *__restrict__ stream, int n) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= n) return;
    unsigned start[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}, x[16];
    for (int i = 0; i < 8; i++) start[4 + i] = key[i];
    start[12] = index;
    for (int i = 0; i < 16; i++) x[i] = start[i];
    for (int round = 0; round < 10; round++) {
#pragma unroll
        for (int j = 0; j < 8; j++) {
            int i = j % 4, shift = j / 4;
            unsigned &b = x[4 + (i + shift) % 4], &c = x[8 + (i + 2 * shift) % 4], &d = x[12 + (i + 3 * shift) % 4];
            half_round(x[i], b, c, d, 16, 12);
            half_round(x[i], b, c, d, 8, 7);
        }
    }
    for (int i = 0; i < 16; i++) stream[index * 16 + i] = x[i] + start[i];
}
