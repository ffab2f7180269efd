extern "C" __global__ void covariance(const float *__restrict__ table, const float *__restrict__ means,
                                      float *__restrict__ out, int rows, int columns) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= columns || j >= columns) return;
    float sum = 0.0f;
    for (int row = 0; row < rows; row++)
        sum = fmaf(table[row * columns + i] - means[i], table[row * columns + j] - means[j], sum);
    out[i * columns + j] = sum / (rows - 1);
}
