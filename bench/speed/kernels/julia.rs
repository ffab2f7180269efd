//! How long each point of a square stays near the origin under z * z + c.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
fn julia(mut out: DisjointSlice<u32>, side: usize, limit: u32) {
    let (col, row) = (thread::index_2d_col(), thread::index_2d_row());
    if col >= side || row >= side {
        return;
    }
    let place = |i: usize| (i as f32 / side as f32).mul_add(3.0, -1.5);
    let (mut x, mut y, mut steps) = (place(col), place(row), 0);
    while steps < limit && x.mul_add(x, y * y) < 4.0 {
        (x, y) = (x.mul_add(x, (-y).mul_add(y, -0.8)), (x + x).mul_add(y, 0.156));
        steps += 1;
    }
    scatter::put(&mut out, row * side + col, steps);
}
