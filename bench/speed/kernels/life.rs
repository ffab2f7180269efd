//! One generation of the Game of Life on a torus, a thread to a cell.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

fn around(i: usize, size: usize) -> [usize; 3] {
    [if i == 0 { size - 1 } else { i - 1 }, i, if i + 1 == size { 0 } else { i + 1 }]
}

#[kernel]
fn life(old: &[u8], mut new: DisjointSlice<u8>, width: usize, height: usize) {
    let (x, y) = (thread::index_2d_col(), thread::index_2d_row());
    if x >= width || y >= height {
        return;
    }
    let mut living = 0;
    for row in around(y, height) {
        for col in around(x, width) {
            living += u32::from(old[row * width + col]);
        }
    }
    let lives = living == 3 || (living == 4 && old[y * width + x] == 1);
    scatter::put(&mut new, y * width + x, lives.into());
}
