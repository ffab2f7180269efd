extern "C" __global__ void decision_forest(const float *__restrict__ samples, const int *__restrict__ features,
                                           const float *__restrict__ values, float *__restrict__ out, int width,
                                           int trees, int depth) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
    for (int tree = 0; tree < trees; tree++) {
        int root = tree << (depth + 1), node = 1;
        for (int level = 0; level < depth; level++)
            node = 2 * node + (samples[i * width + features[root + node]] > values[root + node]);
        sum += values[root + node];
    }
    out[i] = sum;
}
