//! The largest value of each square window of a stack of images.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn max_pool(images: &[f32], mut out: DisjointSlice<f32>, side: usize, window: usize, stride: usize) {
    let Some((largest, index)) = out.get_mut_indexed() else { return };
    let (i, pooled) = (index.get(), (side - window) / stride + 1);
    let (image, row, col) = (i / (pooled * pooled), i / pooled % pooled, i % pooled);
    let mut best = f32::NEG_INFINITY;
    for y in 0..window {
        for x in 0..window {
            best = best.max(images[(image * side + row * stride + y) * side + col * stride + x]);
        }
    }
    *largest = best;
}
