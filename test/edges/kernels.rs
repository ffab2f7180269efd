//! A kernel for each transformation of checks. `run` tries them at the edges and compares with -O0.
use cuda_device::{kernel, thread, warp};

fn mix(sum: &mut u32, value: u32) {
    *sum = sum.wrapping_mul(31).wrapping_add(value);
}

#[kernel]
fn affine(a: &[u32], sum: &mut u32, start: usize, step: usize, n: usize) {
    for k in 0..n {
        mix(sum, a[start.wrapping_add(k.wrapping_mul(step))]);
    }
}

#[kernel]
fn nest(a: &[u32], sum: &mut u32, rows: usize, width: usize, n: usize) {
    let mut own = 0;
    for row in 0..rows {
        a[row * width..][..n].iter().for_each(|&value| mix(&mut own, value));
    }
    *sum = own;
}

#[kernel]
fn narrow(a: &[u32], sum: &mut u32, start: u32, step: u32, n: u32) {
    for k in 0..n {
        mix(sum, a[start.wrapping_add(k.wrapping_mul(step)) as usize]);
    }
}

#[kernel]
fn strided(a: &[u32], sum: &mut u32, start: usize, step: usize, end: usize) {
    let mut i = start;
    while i < end {
        mix(sum, a[i]);
        i = i.wrapping_add(step);
    }
}

#[kernel]
fn early_exit(a: &[u32], sum: &mut u32, stop: u32, n: usize) {
    *sum = (0..n).position(|k| a[k] == stop).map_or(999, |k| k as u32);
}

#[kernel]
fn guarded(a: &[u32], sum: &mut u32, centre: i32, radius: i32, limit: i32) {
    for i in centre - radius..=centre + radius {
        if i >= 0 && i < limit {
            mix(sum, a[i as usize]);
        }
    }
}

#[kernel]
fn short_guarded(a: &[u32], sum: &mut u32, start: usize, limit: usize) {
    for i in (0..4).map(|k| start.wrapping_add(2 * k)) {
        if i < limit {
            mix(sum, a[i]);
        }
    }
}

#[kernel]
fn gather(a: &[u32], indices: &[u32], sum: &mut u32) {
    *sum = indices.iter().fold(0, |sum, &i| sum * 3 + a[i as usize]);
}

#[kernel]
fn table(a: &[u32], bytes: &[u8], sum: &mut u32) {
    *sum = bytes.iter().fold(0, |sum, &byte| sum * 3 + a[usize::from(byte)]);
}

#[kernel]
fn invariant(a: &[u32], sum: &mut u32, index: usize, n: usize) {
    for _ in 0..n {
        mix(sum, a[index]);
    }
}

#[kernel]
fn merged(a: &[u32], sum: &mut u32, i: usize) {
    let before = a[i.wrapping_sub(1)];
    let after = a[i.wrapping_add(1)];
    *sum = before + 2 * a[i] + 4 * after;
}

#[kernel]
fn window(a: &[u32], sum: &mut u32, x: usize, y: usize, width: usize, height: usize) {
    if x < width && y < height {
        for row in (0..4).map(|dy| (y + dy).saturating_sub(1).min(height - 1)) {
            (0..4).for_each(|dx| mix(sum, a[row * width + (x + dx).saturating_sub(1).min(width - 1)]));
        }
    }
}

#[kernel]
fn wide(a: &[u32], out: &mut [u32], from: usize, to: usize) {
    let values: [u32; 8] = core::array::from_fn(|k| a[from + k]);
    (0..8).for_each(|k| out[to + k] = values[7 - k]);
}

#[kernel]
fn with_barrier(a: &[u32], out: &mut [u32], step: usize, n: usize, limit: usize) {
    let (lane, mut sum) = (warp::lane_id() as usize, 0);
    for i in (0..n).map(|k| k * step + lane) {
        if i < limit {
            mix(&mut sum, a[i]);
        }
        thread::sync_threads();
    }
    out[lane] = sum;
}

#[kernel]
fn iterators(a: &[u32], sum: &mut u32, size: usize, column: usize) {
    let mut own = 0;
    for chunk in a.chunks(size) {
        mix(&mut own, chunk[column]);
    }
    for (x, y) in a.iter().zip(&a[column..]).skip(1).step_by(size) {
        mix(&mut own, x * y);
    }
    for &x in a[..column].iter().chain(a).chain((0..3).flat_map(|k| &a[k..size])) {
        mix(&mut own, x);
    }
    *sum = own;
}

/// The slice starts 2^32 bytes early, so that only indices past 2^32 are really there.
#[kernel]
fn huge(a: &[u8], sum: &mut u32, start: usize, n: usize) {
    const GAP: usize = 1 << 32;
    let long =
        unsafe { core::slice::from_raw_parts(core::hint::black_box(a.as_ptr()).wrapping_sub(GAP), GAP + a.len()) };
    for i in GAP + start..GAP + start + n {
        mix(sum, long[i].into());
    }
}

/// A search whose length is given as a number, so that the kernel's copy for large sizes can be tried.
#[kernel]
fn large_sizes(sum: &mut u32, length: usize, wanted: usize) {
    let (mut low, mut high) = (0, length);
    while low < high {
        let middle = (low + high) / 2;
        if middle < wanted { low = middle + 1 } else { high = middle }
    }
    assert!(low < length);
    *sum = (low % 1_000_003) as u32;
}

/// Each size that is derived from others is guessed to be small, and the thread starts again if it is not.
#[kernel]
fn guessed(a: &[u32], sum: &mut u32, i: usize, side: usize, window: usize, place: f32) {
    let inner = side.wrapping_sub(window);
    let area = inner.wrapping_mul(side);
    let own = (i % inner + i / area + i / side + place as usize % 7 + (place as usize).min(side)) % window;
    *sum += a[own] + 1;
}

#[kernel]
fn converted(a: &[u32], sum: &mut u32, places: &[f32]) {
    for &place in places {
        mix(sum, a[(place as usize).min(9)] + a[(place / 4e9) as usize]);
    }
}

#[kernel]
fn rows(a: &[u32], sum: &mut u32, listed: &[u32], width: usize, column: usize) {
    let mut own = 0;
    listed.iter().for_each(|&row| mix(&mut own, a[(row as usize).wrapping_mul(width).wrapping_add(column)]));
    *sum = own;
}

#[kernel]
fn clamped(a: &[u32], sum: &mut u32, x: i32, y: i32, width: usize, height: usize) {
    let mut own = 0;
    for dy in -1..=1 {
        for dx in -1..=1 {
            let (row, col) = ((y + dy).clamp(0, height as i32 - 1), (x + dx).clamp(0, width as i32 - 1));
            mix(&mut own, a[row as usize * width + col as usize]);
        }
    }
    *sum = own;
}

#[kernel]
fn chunked(a: &[u32], weights: &[u32], sum: &mut u32, size: usize, width: usize) {
    let mut own = 0;
    for (row, chunk) in weights.chunks_exact(size).enumerate() {
        a[row * width..][..size].iter().zip(chunk).for_each(|(value, weight)| mix(&mut own, value ^ weight));
    }
    *sum = own;
}

/// Unrolled, with a last row that decides for all, and a copy for large sizes that is still a loop.
#[kernel]
fn tile(a: &[u32], b: &[u32], sum: &mut u32, start: usize, width: usize, shift: usize) {
    let row = |k: usize| k.wrapping_mul(width).wrapping_add(start);
    let rows: [u32; 24] = core::array::from_fn(|k| a[row(k)] ^ b[row(k).wrapping_add(shift)]);
    let mut own = 0;
    rows.iter().rev().for_each(|&value| mix(&mut own, value));
    *sum = own;
}

#[kernel]
fn matched(a: &[u8], sum: &mut u32, n: usize) {
    let (mut x, mut y, mut greatest) = (0u32, 7u32, 0u8);
    for i in 0..n {
        match a[i] % 5 {
            0 => x += 3,
            1 => y = y.wrapping_mul(5),
            2 => (x, y) = (y % 64, x),
            _ => {}
        }
        if a[i].wrapping_mul(37) > greatest {
            greatest = a[i].wrapping_mul(37);
        }
    }
    *sum = x ^ y ^ u32::from(greatest) << 20;
}
