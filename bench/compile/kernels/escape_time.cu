extern "C" __global__ void escape_time(const float2 *points, size_t count, unsigned *out, unsigned limit) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float x = 0, y = 0;
    unsigned step = 0;
    for (; step < limit; step++) {
        float next = x * x - y * y + points[i].x;
        y = 2 * x * y + points[i].y;
        x = next;
        if (x * x + y * y > 4) break;
    }
    out[i] = step;
}
