//! A matrix times a vector, a warp to a row.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread, warp};

#[kernel]
fn matrix_vector(matrix: &[f32], vector: &[f32], mut out: DisjointSlice<f32>, width: usize) {
    let (row, lane) = (thread::index_1d().get() / 32, warp::lane_id() as usize);
    let pairs = matrix[row * width..][..width].iter().zip(vector).skip(lane).step_by(32);
    let mut sum = pairs.fold(0.0, |sum, (&a, &x)| a.mul_add(x, sum));
    for distance in [16, 8, 4, 2, 1] {
        sum += warp::shuffle_down_f32(sum, distance);
    }
    if lane == 0 {
        scatter::put(&mut out, row, sum);
    }
}
