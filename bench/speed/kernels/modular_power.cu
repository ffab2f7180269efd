extern "C" __global__ void modular_power(const unsigned *__restrict__ bases, const unsigned *__restrict__ exponents,
                                         unsigned *__restrict__ out, unsigned modulus) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned base = bases[i], result = 1;
    for (unsigned exponent = exponents[i]; exponent; exponent >>= 1) {
        if (exponent & 1) result = (unsigned long long)result * base % modulus;
        base = (unsigned long long)base * base % modulus;
    }
    out[i] = result;
}
