extern "C" __global__ void row_dot(const float *matrix, const float *vector, size_t width, float *out, size_t rows) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= rows) return;
    float sum = 0;
    for (size_t k = 0; k < width; k++) sum += matrix[i * width + k] * vector[k];
    out[i] = sum;
}
