//! Exchanges among the 32 threads of a warp.
//!
//! A function whose name ends in `_sync` takes a mask, and every lane in the mask must make the same call. The others
//! need the whole warp.
use crate::ops::thread::{block_dim_x, thread_idx_x};
pub use crate::ops::warp::*;

/// The mask of every lane.
pub const FULL_MASK: u32 = u32::MAX;
const LANES: u32 = 32;

/// The warp's number in a one-dimensional block.
#[inline(always)]
pub fn warp_id() -> u32 {
    thread_idx_x() / LANES
}

/// The number of threads in this warp of a one-dimensional block: below 32 only in the last.
#[inline(always)]
pub fn live_lanes_1d() -> u32 {
    (block_dim_x() - warp_id() * LANES).min(LANES)
}

macro_rules! whole_warp {
    ($($name:ident = $masked:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("[`", stringify!($masked), "`] over the whole warp.")]
        #[inline(always)]
        pub fn $name($($parameter: $type),*) -> $result {
            $masked(FULL_MASK, $($parameter),*)
        }
    )*};
}

whole_warp! {
    all = all_sync(predicate: bool) -> bool;
    any = any_sync(predicate: bool) -> bool;
    ballot = ballot_sync(predicate: bool) -> u32;
}

macro_rules! shuffles {
    ($(
        $operand:ident: $u32:ident $u32_sync:ident, $f32:ident $f32_sync:ident,
        $u64:ident $u64_sync:ident, $f64:ident $f64_sync:ident;
    )*) => {$(
        #[doc = concat!("[`", stringify!($u32_sync), "`] for each half of the value.")]
        #[inline(always)]
        pub fn $u64_sync(mask: u32, value: u64, $operand: u32) -> u64 {
            let low = $u32_sync(mask, value as u32, $operand);
            let high = $u32_sync(mask, (value >> 32) as u32, $operand);
            (high as u64) << 32 | low as u64
        }

        #[doc = concat!("[`", stringify!($u32_sync), "`] for each half of the value.")]
        #[inline(always)]
        pub fn $f64_sync(mask: u32, value: f64, $operand: u32) -> f64 {
            f64::from_bits($u64_sync(mask, value.to_bits(), $operand))
        }

        whole_warp! {
            $u32 = $u32_sync(value: u32, $operand: u32) -> u32;
            $f32 = $f32_sync(value: f32, $operand: u32) -> f32;
            $u64 = $u64_sync(value: u64, $operand: u32) -> u64;
            $f64 = $f64_sync(value: f64, $operand: u32) -> f64;
        }
    )*};
}

shuffles! {
    lane: shuffle shuffle_sync, shuffle_f32 shuffle_f32_sync,
        shuffle_u64 shuffle_u64_sync, shuffle_f64 shuffle_f64_sync;
    flip: shuffle_xor shuffle_xor_sync, shuffle_xor_f32 shuffle_xor_f32_sync,
        shuffle_xor_u64 shuffle_xor_u64_sync, shuffle_xor_f64 shuffle_xor_f64_sync;
    delta: shuffle_down shuffle_down_sync, shuffle_down_f32 shuffle_down_f32_sync,
        shuffle_down_u64 shuffle_down_u64_sync, shuffle_down_f64 shuffle_down_f64_sync;
    delta: shuffle_up shuffle_up_sync, shuffle_up_f32 shuffle_up_f32_sync,
        shuffle_up_u64 shuffle_up_u64_sync, shuffle_up_f64 shuffle_up_f64_sync;
}

/// How many lanes of the warp passed `true`.
#[inline(always)]
pub fn popc(predicate: bool) -> u32 {
    ballot(predicate).count_ones()
}

/// `mask` if every lane passed the same value, else 0.
#[inline(always)]
pub fn match_all_sync(mask: u32, value: u32) -> u32 {
    match_all_sync_predicate(mask, value).0
}

/// `mask` if every lane passed the same value, else 0.
#[inline(always)]
pub fn match_all_i64_sync(mask: u32, value: u64) -> u32 {
    match_all_i64_sync_predicate(mask, value).0
}

/// True for exactly one of the lanes. Needs sm_90.
#[inline(always)]
pub fn is_elected_sync(mask: u32) -> bool {
    elect_sync(mask).1
}

macro_rules! reductions {
    ($($type:ident, $exchange:ident, $fetch:ident: $($meaning:literal $whole:ident $partial:ident $combine:expr),*;)*) => {$($(
        #[doc = concat!("The ", $meaning, " of the whole warp's values, for every lane.")]
        #[inline(always)]
        pub fn $whole(value: $type) -> $type {
            let value = $combine(value, $exchange(value, 16));
            let value = $combine(value, $exchange(value, 8));
            let value = $combine(value, $exchange(value, 4));
            let value = $combine(value, $exchange(value, 2));
            $combine(value, $exchange(value, 1))
        }

        #[doc = concat!("The ", $meaning, " of the values of the first `live_lanes` lanes, for each of them.")]
        /// Just those lanes, from 1 to 32 of them, must call.
        #[inline]
        pub fn $partial(mut value: $type, live_lanes: u32) -> $type {
            let (lane, mask) = (lane_id(), FULL_MASK >> (LANES - live_lanes));
            let mut distance = LANES / 2;
            while distance > 0 {
                let has_partner = lane + distance < live_lanes;
                let other = $fetch(mask, value, if has_partner { lane + distance } else { lane });
                if has_partner {
                    value = $combine(value, other);
                }
                distance /= 2;
            }
            $fetch(mask, value, 0)
        }
    )*)*};
}

reductions! {
    f32, shuffle_xor_f32, shuffle_f32_sync:
        "sum" reduce_sum_f32 reduce_sum_f32_partial core::ops::Add::add,
        "greatest" reduce_max_f32 reduce_max_f32_partial f32::max,
        "least" reduce_min_f32 reduce_min_f32_partial f32::min;
    f64, shuffle_xor_f64, shuffle_f64_sync:
        "sum" reduce_sum_f64 reduce_sum_f64_partial core::ops::Add::add,
        "greatest" reduce_max_f64 reduce_max_f64_partial f64::max,
        "least" reduce_min_f64 reduce_min_f64_partial f64::min;
}
