constexpr int WINDOW = 5;

extern "C" __global__ void block_match(const unsigned char *__restrict__ left, const unsigned char *__restrict__ right,
                                       unsigned *__restrict__ out, int width, int height, int shifts) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x + WINDOW + shifts > width || y + WINDOW > height) return;
    unsigned least = ~0u, best = 0;
    for (int shift = 0; shift < shifts; shift++) {
        unsigned sum = 0;
        for (int dy = 0; dy < WINDOW; dy++)
            for (int dx = 0; dx < WINDOW; dx++) {
                int at = (y + dy) * width + x + dx;
                sum += abs(left[at] - right[at + shift]);
            }
        if (sum < least) least = sum, best = shift;
    }
    out[y * width + x] = best;
}
