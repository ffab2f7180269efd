extern "C" __global__ void transpose(const float *__restrict__ matrix, float *__restrict__ out, int width, int height) {
    __shared__ float tile[32][33];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int step = 0; step < 32; step += 8)
        if (left + x < width && top + y + step < height)
            tile[y + step][x] = matrix[(top + y + step) * width + left + x];
    __syncthreads();
    for (int step = 0; step < 32; step += 8)
        if (top + x < height && left + y + step < width) out[(left + y + step) * height + top + x] = tile[x][y + step];
}
