//! One step of the Adam optimizer, with a loop that strides by the grid.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
fn adam(weights: &[f32], gradients: &[f32], means: &[f32], squares: &[f32], mut out: DisjointSlice<f32>, n: usize) {
    let stride = (thread::gridDim_x() * thread::blockDim_x()) as usize;
    for i in (thread::index_1d().get()..n).step_by(stride) {
        let mean = means[i].mul_add(0.9, 0.1 * gradients[i]);
        let square = squares[i].mul_add(0.999, 0.001 * gradients[i] * gradients[i]);
        scatter::put(&mut out, i, (mean / (square.sqrt() + 1e-8)).mul_add(-0.01, weights[i]));
    }
}
