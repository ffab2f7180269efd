//! The running sums within each block of 256 numbers.
use cuda_device::{DisjointSlice, SharedArray, kernel, thread, warp};

fn running_sum(mut sum: u32) -> u32 {
    for distance in (0..5).map(|step| 1 << step) {
        let below = warp::shuffle_up(sum, distance);
        if warp::lane_id() >= distance {
            sum += below;
        }
    }
    sum
}

#[kernel]
fn prefix_sum(values: &[u32], mut sums: DisjointSlice<u32>) {
    static mut TOTALS: SharedArray<u32, 32> = SharedArray::UNINIT;
    let index = thread::index_1d();
    let (warp, lane) = (warp::warp_id() as usize, warp::lane_id() as usize);
    let sum = running_sum(values[index.get()]);
    if lane == 31 {
        unsafe { TOTALS[warp] = sum };
    }
    thread::sync_threads();
    if warp == 0 {
        unsafe { TOTALS[lane] = running_sum(if lane < 8 { TOTALS[lane] } else { 0 }) };
    }
    thread::sync_threads();
    if let Some(slot) = sums.get_mut(index) {
        *slot = if warp == 0 { sum } else { sum + unsafe { TOTALS[warp - 1] } };
    }
}
