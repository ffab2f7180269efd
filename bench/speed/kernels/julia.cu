extern "C" __global__ void julia(unsigned *__restrict__ out, int side, unsigned limit) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= side || row >= side) return;
    float x = fmaf((float)col / side, 3.0f, -1.5f), y = fmaf((float)row / side, 3.0f, -1.5f);
    unsigned steps = 0;
    for (; steps < limit && fmaf(x, x, y * y) < 4.0f; steps++) {
        float next = fmaf(x, x, fmaf(-y, y, -0.8f));
        y = fmaf(x + x, y, 0.156f), x = next;
    }
    out[row * side + col] = steps;
}
