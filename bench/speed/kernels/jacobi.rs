//! One Jacobi step for Poisson's equation, on the interior of a grid.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
fn jacobi(old: &[f64], source: &[f64], mut new: DisjointSlice<f64>, width: usize, height: usize) {
    let (x, y) = (thread::index_2d_col() + 1, thread::index_2d_row() + 1);
    if x < width - 1 && y < height - 1 {
        let i = y * width + x;
        scatter::put(&mut new, i, (old[i - 1] + old[i + 1] + old[i - width] + old[i + width] - source[i]) / 4.0);
    }
}
