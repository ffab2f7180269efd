constexpr int SIZE = 32;

extern "C" __global__ void tridiagonal(const float *__restrict__ sides, const float *__restrict__ diagonal,
                                       const float *__restrict__ right, float *__restrict__ out, int systems) {
    int own = blockIdx.x * blockDim.x + threadIdx.x;
    if (own >= systems) return;
    float2 rows[SIZE], above = {0.0f, 0.0f};
    for (int k = 0; k < SIZE; k++) {
        int i = k * systems + own;
        float pivot = fmaf(-sides[i], above.x, diagonal[i]);
        rows[k] = above = {sides[i] / pivot, fmaf(-sides[i], above.y, right[i]) / pivot};
    }
    float unknown = 0.0f;
    for (int k = SIZE - 1; k >= 0; k--) out[k * systems + own] = unknown = fmaf(-rows[k].x, unknown, rows[k].y);
}
