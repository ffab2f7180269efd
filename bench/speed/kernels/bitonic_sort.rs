//! Sorts each block's 512 numbers in shared memory.
use cuda_device::{DisjointSlice, SharedArray, kernel, thread};

#[kernel]
fn bitonic_sort(values: &[u32], mut sorted: DisjointSlice<u32>) {
    static mut KEYS: SharedArray<u32, 512> = SharedArray::UNINIT;
    let (index, own) = (thread::index_1d(), thread::threadIdx_x() as usize);
    unsafe { KEYS[own] = values[index.get()] };
    thread::sync_threads();
    let mut run = 2;
    while run <= 512 {
        let mut gap = run / 2;
        while gap > 0 {
            let partner = own ^ gap;
            if partner > own {
                let (low, high) = unsafe { (KEYS[own], KEYS[partner]) };
                if (low > high) == (own & run == 0) {
                    unsafe { (KEYS[own], KEYS[partner]) = (high, low) };
                }
            }
            thread::sync_threads();
            gap /= 2;
        }
        run *= 2;
    }
    if let Some(slot) = sorted.get_mut(index) {
        *slot = unsafe { KEYS[own] };
    }
}
