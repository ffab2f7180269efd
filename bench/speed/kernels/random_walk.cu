extern "C" __global__ void random_walk(const unsigned *__restrict__ seeds, unsigned *__restrict__ lengths, int radius,
                                       int limit) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, x = 0, y = 0, steps = 0;
    unsigned bits = seeds[i] | 1;
    for (; steps < limit; steps++) {
        bits ^= bits << 13, bits ^= bits >> 17, bits ^= bits << 5;
        switch (bits >> 30) {
        case 0: x++; break;
        case 1: x--; break;
        case 2: y++; break;
        default: y--;
        }
        if (max(abs(x), abs(y)) >= radius) break;
    }
    lengths[i] = steps;
}
