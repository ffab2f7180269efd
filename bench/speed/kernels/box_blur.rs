//! The mean of each pixel's neighbourhood within the image, through a tile with a border in shared memory.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, SharedArray, kernel, thread};

const BLOCK: usize = 16;
const RADIUS: usize = 3;
const SIDE: usize = BLOCK + 2 * RADIUS;

#[kernel]
fn box_blur(image: &[f32], mut out: DisjointSlice<f32>, width: usize, height: usize) {
    static mut TILE: SharedArray<[f32; SIDE], SIDE> = SharedArray::UNINIT;
    let (x, y) = (thread::threadIdx_x() as usize, thread::threadIdx_y() as usize);
    let (left, top) = (thread::blockIdx_x() as usize * BLOCK, thread::blockIdx_y() as usize * BLOCK);
    for cell in (y * BLOCK + x..SIDE * SIDE).step_by(BLOCK * BLOCK) {
        let (row, col) = ((top + cell / SIDE).wrapping_sub(RADIUS), (left + cell % SIDE).wrapping_sub(RADIUS));
        unsafe {
            TILE[cell / SIDE][cell % SIDE] = if row < height && col < width { image[row * width + col] } else { 0.0 }
        };
    }
    thread::sync_threads();
    if left + x < width && top + y < height {
        let mut sum = 0.0;
        for dy in 0..=2 * RADIUS {
            for dx in 0..=2 * RADIUS {
                sum += unsafe { TILE[y + dy][x + dx] };
            }
        }
        scatter::put(&mut out, (top + y) * width + left + x, sum * (1.0 / 49.0));
    }
}
