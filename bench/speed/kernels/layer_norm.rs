//! Gives each row a mean of zero and a variance of one, then scales and shifts it. A warp takes a row.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread, warp};

#[kernel]
fn layer_norm(values: &[f32], scale: &[f32], shift: &[f32], mut out: DisjointSlice<f32>, width: usize) {
    let start = thread::index_1d().get() / 32 * width;
    let row = &values[start..start + width];
    let own = (warp::lane_id() as usize..width).step_by(32);
    let mean = warp::reduce_sum_f32(own.clone().map(|i| row[i]).sum()) / width as f32;
    let squares = own.clone().map(|i| row[i] - mean).fold(0.0, |sum, gap| gap.mul_add(gap, sum));
    let factor = 1.0 / (warp::reduce_sum_f32(squares) / width as f32 + 1e-5).sqrt();
    for i in own {
        scatter::put(&mut out, start + i, ((row[i] - mean) * factor).mul_add(scale[i], shift[i]));
    }
}
