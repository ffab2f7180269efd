__device__ unsigned running_sum(unsigned sum) {
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned below = __shfl_up_sync(~0u, sum, distance);
        if (threadIdx.x % 32 >= distance) sum += below;
    }
    return sum;
}

extern "C" __global__ void prefix_sum(const unsigned *__restrict__ values, unsigned *__restrict__ sums) {
    __shared__ unsigned totals[32];
    int index = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    unsigned sum = running_sum(values[index]);
    if (lane == 31) totals[warp] = sum;
    __syncthreads();
    if (warp == 0) totals[lane] = running_sum(lane < 8 ? totals[lane] : 0);
    __syncthreads();
    sums[index] = warp == 0 ? sum : sum + totals[warp - 1];
}
