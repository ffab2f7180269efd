extern "C" __global__ void convolution_layer(const float *__restrict__ input, const float *__restrict__ filters,
                                             float *__restrict__ out, int channels, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, filter = blockIdx.z;
    int inner = side - 2;
    if (x >= inner || y >= inner) return;
    float sum = 0.0f;
    for (int channel = 0; channel < channels; channel++)
        for (int dy = 0; dy < 3; dy++)
            for (int dx = 0; dx < 3; dx++)
                sum += input[(channel * side + y + dy) * side + x + dx] *
                       filters[(filter * channels + channel) * 9 + dy * 3 + dx];
    out[(filter * inner + y) * inner + x] = fmaxf(sum, 0.0f);
}
