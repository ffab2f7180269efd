__device__ double3 velocity(double3 p) { return {10.0 * (p.y - p.x), fma(p.x, 28.0 - p.z, -p.y), fma(p.x, p.y, -2.5 * p.z)}; }

__device__ double3 moved(double3 p, double3 v, double time) {
    return {fma(v.x, time, p.x), fma(v.y, time, p.y), fma(v.z, time, p.z)};
}

extern "C" __global__ void lorenz(const double3 *__restrict__ starts, double3 *__restrict__ ends, double time,
                                  int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double3 p = starts[i];
    for (int step = 0; step < steps; step++) p = moved(p, velocity(moved(p, velocity(p), time / 2.0)), time);
    ends[i] = p;
}
