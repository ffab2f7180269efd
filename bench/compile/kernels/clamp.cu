extern "C" __global__ void clamp(float *values, size_t count, float low, float high) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] = fminf(fmaxf(values[i], low), high);
}
