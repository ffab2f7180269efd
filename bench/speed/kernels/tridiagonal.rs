//! Solves many tridiagonal systems of 32 equations, whose coefficients are interleaved.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

const SIZE: usize = 32;

#[kernel]
fn tridiagonal(sides: &[f32], diagonal: &[f32], right: &[f32], mut out: DisjointSlice<f32>, systems: usize) {
    let own = thread::index_1d().get();
    if own >= systems {
        return;
    }
    let (mut rows, mut above) = ([(0.0f32, 0.0f32); SIZE], (0.0, 0.0));
    for (k, row) in rows.iter_mut().enumerate() {
        let i = k * systems + own;
        let pivot = (-sides[i]).mul_add(above.0, diagonal[i]);
        above = (sides[i] / pivot, (-sides[i]).mul_add(above.1, right[i]) / pivot);
        *row = above;
    }
    let mut unknown = 0.0;
    for (k, &(factor, rest)) in rows.iter().enumerate().rev() {
        unknown = (-factor).mul_add(unknown, rest);
        scatter::put(&mut out, k * systems + own, unknown);
    }
}
