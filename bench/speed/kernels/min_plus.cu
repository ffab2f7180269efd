extern "C" __global__ void min_plus(const unsigned *__restrict__ distances, unsigned *__restrict__ out, int n) {
    int from = blockIdx.y * blockDim.y + threadIdx.y, to = blockIdx.x * blockDim.x + threadIdx.x;
    if (from >= n || to >= n) return;
    unsigned least = ~0u;
    for (int via = 0; via < n; via++) least = min(least, distances[from * n + via] + distances[via * n + to]);
    out[from * n + to] = least;
}
