extern "C" __global__ void jacobi(const double *__restrict__ old, const double *__restrict__ source,
                                  double *__restrict__ next, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (x >= width - 1 || y >= height - 1) return;
    int i = y * width + x;
    next[i] = (old[i - 1] + old[i + 1] + old[i - width] + old[i + width] - source[i]) / 4.0;
}
