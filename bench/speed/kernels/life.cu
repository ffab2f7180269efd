extern "C" __global__ void life(const unsigned char *__restrict__ old, unsigned char *__restrict__ next, int width,
                                int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int rows[3] = {y == 0 ? height - 1 : y - 1, y, y + 1 == height ? 0 : y + 1};
    int cols[3] = {x == 0 ? width - 1 : x - 1, x, x + 1 == width ? 0 : x + 1};
    unsigned living = 0;
    for (int row : rows)
        for (int col : cols) living += old[row * width + col];
    next[y * width + x] = living == 3 || (living == 4 && old[y * width + x] == 1);
}
