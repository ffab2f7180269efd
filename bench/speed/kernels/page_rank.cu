extern "C" __global__ void page_rank(const int *__restrict__ starts, const int *__restrict__ sources,
                                     const float *__restrict__ ranks, const unsigned *__restrict__ degrees,
                                     float *__restrict__ out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
    for (int link = starts[i]; link < starts[i + 1]; link++) {
        int source = sources[link];
        if (degrees[source]) sum += ranks[source] / degrees[source];
    }
    out[i] = fmaf(sum, 0.85f, 0.15f);
}
