extern "C" __global__ void median_filter(const float *__restrict__ image, float *__restrict__ out, int width,
                                         int height) {
    int index = blockIdx.x * blockDim.x + threadIdx.x, x = index % width, y = index / width, count = 0;
    float window[9];
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            window[count++] = image[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++)
            if (window[j] < window[i]) {
                float least = window[j];
                window[j] = window[i], window[i] = least;
            }
    out[index] = window[4];
}
