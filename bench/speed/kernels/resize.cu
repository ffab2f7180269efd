__device__ float mix(float a, float b, float weight) { return fmaf(b - a, weight, a); }

extern "C" __global__ void resize(const unsigned char *__restrict__ image, unsigned char *__restrict__ out, int side,
                                  int new_side, float scale) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = __fmul_rn(i % new_side, scale), y = __fmul_rn(i / new_side, scale);
    int left = x, top = y, right = min(left + 1, side - 1), bottom = min(top + 1, side - 1);
    float across = x - left, down = y - top;
    for (int channel = 0; channel < 3; channel++) {
        auto at = [&](int row, int col) { return (float)image[(row * side + col) * 3 + channel]; };
        out[i * 3 + channel] =
            mix(mix(at(top, left), at(top, right), across), mix(at(bottom, left), at(bottom, right), across), down);
    }
}
