extern "C" __global__ void checksum(const unsigned char *__restrict__ text, const unsigned *__restrict__ table,
                                    unsigned *__restrict__ sums, int length, int n) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= n) return;
    unsigned sum = ~0u;
    for (int i = 0; i < length; i++) sum = table[(sum ^ text[index * length + i]) & 0xff] ^ (sum >> 8);
    sums[index] = ~sum;
}
