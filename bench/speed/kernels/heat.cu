extern "C" __global__ void heat(const float *__restrict__ old, float *__restrict__ next, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= side - 1 || y < 1 || y >= side - 1) return;
    int plane = side * side;
    for (int z = 1; z < side - 1; z++) {
        int i = z * plane + y * side + x;
        float around = old[i - 1] + old[i + 1] + old[i - side] + old[i + side] + old[i - plane] + old[i + plane];
        next[i] = fmaf(around, 0.1f, 0.4f * old[i]);
    }
}
