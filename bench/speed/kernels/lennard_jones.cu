extern "C" __global__ void lennard_jones(const float4 *__restrict__ atoms, const int *__restrict__ lists,
                                         float3 *__restrict__ forces, int neighbours, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 own = atoms[i];
    float3 sum = {0.0f, 0.0f, 0.0f};
    for (int j = 0; j < neighbours; j++) {
        float4 other = atoms[lists[j * n + i]];
        float x = own.x - other.x, y = own.y - other.y, z = own.z - other.z;
        float square = fmaf(z, z, fmaf(y, y, fmaf(x, x, 0.5f)));
        if (square < 16.0f) {
            float inverse = 1.0f / square, sixth = inverse * inverse * inverse;
            float push = other.w * inverse * sixth * fmaf(sixth, 2.0f, -1.0f);
            sum = {fmaf(x, push, sum.x), fmaf(y, push, sum.y), fmaf(z, push, sum.z)};
        }
    }
    forces[i] = sum;
}
