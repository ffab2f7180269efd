struct Block {
    float at[8][8];
};

__device__ Block transform_and_transpose(const Block &block, const Block &basis) {
    Block result = {};
    for (int wave = 0; wave < 8; wave++)
        for (int row = 0; row < 8; row++)
            for (int k = 0; k < 8; k++)
                result.at[wave][row] = fmaf(block.at[row][k], basis.at[wave][k], result.at[wave][row]);
    return result;
}

extern "C" __global__ void cosine_transform(const Block *__restrict__ blocks, const Block *__restrict__ bases,
                                            Block *__restrict__ out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = transform_and_transpose(transform_and_transpose(blocks[i], bases[0]), bases[0]);
}
