//! The two-dimensional transform of each 8 by 8 block, a thread to a block.
use core::array::from_fn;
use cuda_device::{DisjointSlice, kernel};

type Block = [[f32; 8]; 8];

fn transform_and_transpose(block: &Block, basis: &Block) -> Block {
    from_fn(|wave| from_fn(|row| block[row].iter().zip(&basis[wave]).fold(0.0, |sum, (x, &c)| x.mul_add(c, sum))))
}

#[kernel]
fn cosine_transform(blocks: &[Block], bases: &[Block], mut out: DisjointSlice<Block>) {
    let Some((spectrum, index)) = out.get_mut_indexed() else { return };
    *spectrum = transform_and_transpose(&transform_and_transpose(&blocks[index.get()], &bases[0]), &bases[0]);
}
