//! A block of ChaCha20's key stream for each thread.
use cuda_device::{DisjointSlice, kernel};

fn quarter_round(x: &mut [u32; 16], [a, b, c, d]: [usize; 4]) {
    for (first, second) in [(16, 12), (8, 7)] {
        x[a] = x[a].wrapping_add(x[b]);
        x[d] = (x[d] ^ x[a]).rotate_left(first);
        x[c] = x[c].wrapping_add(x[d]);
        x[b] = (x[b] ^ x[c]).rotate_left(second);
    }
}

#[kernel]
fn chacha(key: &[u32], mut stream: DisjointSlice<[u32; 16]>, _n: usize) {
    let Some((block, index)) = stream.get_mut_indexed() else { return };
    let mut start = [0; 16];
    start[..4].copy_from_slice(&[0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574]);
    start[4..12].copy_from_slice(key);
    start[12] = index.get() as u32;
    let mut x = start;
    for _ in 0..10 {
        for shift in 0..2 {
            for i in 0..4 {
                quarter_round(&mut x, core::array::from_fn(|row| 4 * row + (i + shift * row) % 4));
            }
        }
    }
    *block = core::array::from_fn(|i| x[i].wrapping_add(start[i]));
}
