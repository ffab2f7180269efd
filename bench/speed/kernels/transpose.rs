//! Transposes a matrix through a tile in shared memory. A block is 32 by 8 threads.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, SharedArray, kernel, thread};

#[kernel]
fn transpose(matrix: &[f32], mut out: DisjointSlice<f32>, width: usize, height: usize) {
    static mut TILE: SharedArray<[f32; 33], 32> = SharedArray::UNINIT;
    let (x, y) = (thread::threadIdx_x() as usize, thread::threadIdx_y() as usize);
    let (left, top) = (thread::blockIdx_x() as usize * 32, thread::blockIdx_y() as usize * 32);
    for line in (0..32).step_by(8).map(|step| y + step) {
        if left + x < width && top + line < height {
            unsafe { TILE[line][x] = matrix[(top + line) * width + left + x] };
        }
    }
    thread::sync_threads();
    for line in (0..32).step_by(8).map(|step| y + step) {
        if top + x < height && left + line < width {
            scatter::put(&mut out, (left + line) * height + top + x, unsafe { TILE[x][line] });
        }
    }
}
