extern "C" __global__ void nearest_centre(const float *__restrict__ points, const float *__restrict__ centres,
                                          unsigned *__restrict__ labels, int dimensions, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    float least = INFINITY;
    for (int c = 0; c < count; c++) {
        float distance = 0.0f;
        for (int d = 0; d < dimensions; d++) {
            float gap = points[i * dimensions + d] - centres[c * dimensions + d];
            distance = fmaf(gap, gap, distance);
        }
        if (distance < least) least = distance, best = c;
    }
    labels[i] = best;
}
