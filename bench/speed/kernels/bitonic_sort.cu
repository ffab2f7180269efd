extern "C" __global__ void bitonic_sort(const unsigned *__restrict__ values, unsigned *__restrict__ sorted) {
    __shared__ unsigned keys[512];
    int index = blockIdx.x * blockDim.x + threadIdx.x, own = threadIdx.x;
    keys[own] = values[index];
    __syncthreads();
    for (int run = 2; run <= 512; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int partner = own ^ gap;
            if (partner > own) {
                unsigned low = keys[own], high = keys[partner];
                if ((low > high) == ((own & run) == 0)) keys[own] = high, keys[partner] = low;
            }
            __syncthreads();
        }
    sorted[index] = keys[own];
}
