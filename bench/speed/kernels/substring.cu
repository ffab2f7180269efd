extern "C" __global__ void substring(const unsigned char *__restrict__ text, const unsigned char *__restrict__ pattern,
                                     unsigned *__restrict__ counts, int width, int length) {
    int line = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned count = 0;
    for (int start = 0; start + length <= width; start++) {
        int k = 0;
        while (k < length && text[line * width + start + k] == pattern[k]) k++;
        count += k == length;
    }
    counts[line] = count;
}
