//! The softmax of each row. A block takes a row.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, SharedArray, kernel, thread};

const THREADS: usize = 128;

fn across_block(value: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    static mut PARTS: SharedArray<f32, THREADS> = SharedArray::UNINIT;
    let own = thread::threadIdx_x() as usize;
    thread::sync_threads();
    unsafe { PARTS[own] = value };
    for gap in (0..THREADS.ilog2()).rev().map(|level| 1 << level) {
        thread::sync_threads();
        if own < gap {
            unsafe { PARTS[own] = join(PARTS[own], PARTS[own + gap]) };
        }
    }
    thread::sync_threads();
    unsafe { PARTS[0] }
}

#[kernel]
fn softmax(scores: &[f32], mut out: DisjointSlice<f32>, width: usize) {
    let start = thread::blockIdx_x() as usize * width;
    let own = || (start + thread::threadIdx_x() as usize..start + width).step_by(THREADS);
    let top = across_block(own().fold(f32::NEG_INFINITY, |top, i| top.max(scores[i])), f32::max);
    let total = across_block(own().fold(0.0, |sum, i| sum + (scores[i] - top).exp()), |a, b| a + b);
    for i in own() {
        scatter::put(&mut out, i, (scores[i] - top).exp() / total);
    }
}
