//! The covariance of each two columns of a table.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
fn covariance(table: &[f32], means: &[f32], mut out: DisjointSlice<f32>, rows: usize, columns: usize) {
    let (i, j) = (thread::index_2d_row(), thread::index_2d_col());
    if i < columns && j < columns {
        let mut sum = 0.0;
        for row in table.chunks(columns).take(rows) {
            sum = (row[i] - means[i]).mul_add(row[j] - means[j], sum);
        }
        scatter::put(&mut out, i * columns + j, sum / (rows - 1) as f32);
    }
}
