extern "C" __global__ void matrix_vector(const float *__restrict__ matrix, const float *__restrict__ vector,
                                         float *__restrict__ out, int width) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    float sum = 0.0f;
    for (int i = lane; i < width; i += 32) sum += matrix[row * width + i] * vector[i];
    for (int distance = 16; distance; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
    if (lane == 0) out[row] = sum;
}
