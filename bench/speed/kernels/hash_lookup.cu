extern "C" __global__ void hash_lookup(const unsigned *__restrict__ slots, const unsigned *__restrict__ values,
                                       const unsigned *__restrict__ keys, unsigned *__restrict__ out, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned key = keys[i], slot = (key * 0x9e3779b1u >> 8) & (size - 1);
    while (slots[slot] && slots[slot] != key) slot = (slot + 1) & (size - 1);
    out[i] = slots[slot] ? values[slot] : ~0u;
}
