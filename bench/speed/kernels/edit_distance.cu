constexpr int LETTERS = 24;

extern "C" __global__ void edit_distance(const unsigned char *__restrict__ words,
                                         const unsigned char *__restrict__ pattern, unsigned *__restrict__ distances,
                                         int length) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned char word[LETTERS];
    unsigned row[LETTERS + 1];
    for (int j = 0; j < LETTERS; j++) word[j] = words[index * LETTERS + j];
    for (int j = 0; j <= LETTERS; j++) row[j] = j;
    for (int i = 0; i < length; i++) {
        unsigned diagonal = row[0];
        row[0] = i + 1;
        for (int j = 1; j <= LETTERS; j++) {
            unsigned substituted = diagonal + (word[j - 1] != pattern[i]);
            diagonal = row[j];
            row[j] = min(substituted, min(row[j], row[j - 1]) + 1);
        }
    }
    distances[index] = row[LETTERS];
}
