#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]
mod gpu;

#[unsafe(no_mangle)]
pub extern "ptx-kernel" fn row_dot(matrix: &[f32], vector: &[f32], out: &mut [f32]) {
    let i = gpu::index();
    if i < out.len() {
        let row = &matrix[i * vector.len()..][..vector.len()];
        out[i] = row.iter().zip(vector).map(|(a, b)| a * b).sum();
    }
}
