//! Natively: finds, for each lane of a loop kernel, the base at which its indices just fit or just do not.
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{LANES, PART};

pub type Body<T> = fn(usize, &[T], &[T], &mut [T], &[usize], usize);

/// Prints as JSON each lane's `m`, `s` and `b`, the lanes that panic (those at an edge first), and `out`.
pub fn explore<T: Copy + Default + Debug>(body: Body<T>, x: &[T], y: &[T], n: usize, mut seed: u64) {
    let mut random = |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % limit
    };
    let (mut cases, mut out) = ([0; 3 * LANES], [T::default(); PART * LANES]);
    let (mut at_edge, mut elsewhere) = (vec![], vec![]);
    for lane in 0..LANES {
        let is_extreme = lane % 8 == 7;
        let extremes = [usize::MAX, usize::MAX - 3, 1 << 63, 1 << 62, 1 << 32, (1 << 32) - 2, (1 << 31) - 1];
        cases[3 * lane] = if lane % 4 == 0 { random(5) } else { random(26) };
        cases[3 * lane + 1] =
            if is_extreme && random(2) == 0 { extremes[random(7)] } else { [0, 1, 1, 2, 3, 4][random(6)] };
        let mut fits = |base: usize| {
            cases[3 * lane + 2] = base;
            out[PART * lane..][..PART].fill(T::default());
            catch_unwind(AssertUnwindSafe(|| body(lane, x, y, &mut out, &cases, n))).is_ok()
        };
        let (mut inside, mut outside) = (random(12), if lane % 3 == 0 { 0 } else { 300 });
        let has_edge = !is_extreme && fits(inside) && !fits(outside);
        while has_edge && inside.abs_diff(outside) > 1 {
            let middle = (inside + outside) / 2;
            *(if fits(middle) { &mut inside } else { &mut outside }) = middle;
        }
        let base = if has_edge && lane % 4 == 1 { outside } else { inside };
        if !fits(if is_extreme && random(2) == 0 { extremes[random(7)] } else { base }) {
            out[PART * lane..][..PART].fill(T::default());
            if has_edge || is_extreme { &mut at_edge } else { &mut elsewhere }.push(lane);
        }
    }
    if !at_edge.is_empty() {
        let first = random(at_edge.len());
        at_edge.rotate_left(first);
    }
    println!("[{cases:?}, {:?}, {out:?}]", [at_edge, elsewhere].concat());
}
