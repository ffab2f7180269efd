extern "C" __global__ void lower_bound(const unsigned *__restrict__ table, const unsigned *__restrict__ queries,
                                       unsigned *__restrict__ places, int length) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, low = 0, high = length;
    unsigned query = queries[i];
    while (low < high) {
        int middle = (low + high) / 2;
        if (table[middle] < query) low = middle + 1;
        else high = middle;
    }
    places[i] = low;
}
