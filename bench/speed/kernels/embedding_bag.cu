extern "C" __global__ void embedding_bag(const float *__restrict__ table, const int *__restrict__ rows,
                                         const int *__restrict__ starts, float *__restrict__ out, int width) {
    int bag = blockIdx.x, column = threadIdx.x;
    float sum = 0.0f;
    for (int i = starts[bag]; i < starts[bag + 1]; i++) sum += table[rows[i] * width + column];
    out[bag * blockDim.x + column] = sum;
}
