extern "C" __global__ void max_pool(const float *__restrict__ images, float *__restrict__ out, int side, int window,
                                    int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, pooled = (side - window) / stride + 1;
    int image = i / (pooled * pooled), row = i / pooled % pooled, col = i % pooled;
    float best = -INFINITY;
    for (int y = 0; y < window; y++)
        for (int x = 0; x < window; x++)
            best = fmaxf(best, images[(image * side + row * stride + y) * side + col * stride + x]);
    out[i] = best;
}
