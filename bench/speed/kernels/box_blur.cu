constexpr int BLOCK = 16, RADIUS = 3, SIDE = BLOCK + 2 * RADIUS;

extern "C" __global__ void box_blur(const float *__restrict__ image, float *__restrict__ out, int width, int height) {
    __shared__ float tile[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * BLOCK, top = blockIdx.y * BLOCK;
    for (int cell = y * BLOCK + x; cell < SIDE * SIDE; cell += BLOCK * BLOCK) {
        int row = top + cell / SIDE - RADIUS, col = left + cell % SIDE - RADIUS;
        tile[cell / SIDE][cell % SIDE] =
            row >= 0 && row < height && col >= 0 && col < width ? image[row * width + col] : 0.0f;
    }
    __syncthreads();
    if (left + x >= width || top + y >= height) return;
    float sum = 0.0f;
    for (int dy = 0; dy <= 2 * RADIUS; dy++)
        for (int dx = 0; dx <= 2 * RADIUS; dx++) sum += tile[y + dy][x + dx];
    out[(top + y) * width + left + x] = sum * (1.0f / 49.0f);
}
