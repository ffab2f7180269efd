//! For each pixel, the shift at which a window of the right image is most like that of the left.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

const WINDOW: usize = 5;

#[kernel]
fn block_match(left: &[u8], right: &[u8], mut out: DisjointSlice<u32>, width: usize, height: usize, shifts: usize) {
    let (x, y) = (thread::index_2d_col(), thread::index_2d_row());
    if x + WINDOW + shifts > width || y + WINDOW > height {
        return;
    }
    let difference = |shift: usize| {
        let mut sum = 0;
        for dy in 0..WINDOW {
            for dx in 0..WINDOW {
                let at = (y + dy) * width + x + dx;
                sum += u32::from(left[at].abs_diff(right[at + shift]));
            }
        }
        sum
    };
    scatter::put(&mut out, y * width + x, (0..shifts).min_by_key(|&shift| difference(shift)).unwrap_or(0) as u32);
}
