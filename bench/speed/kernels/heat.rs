//! One step of heat flow in a cube. A thread walks a column along z.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
fn heat(old: &[f32], mut new: DisjointSlice<f32>, side: usize) {
    let (x, y) = (thread::index_2d_col(), thread::index_2d_row());
    let inside = 1..side - 1;
    if !inside.contains(&x) || !inside.contains(&y) {
        return;
    }
    let plane = side * side;
    for z in inside {
        let i = z * plane + y * side + x;
        let around = old[i - 1] + old[i + 1] + old[i - side] + old[i + side] + old[i - plane] + old[i + plane];
        scatter::put(&mut new, i, around.mul_add(0.1, 0.4 * old[i]));
    }
}
