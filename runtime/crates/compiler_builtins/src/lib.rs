//! What the lowering calls where NVPTX has neither an instruction nor a library.
//!
//! The lowering finds these by name. A function here that is named like an intrinsic stands for it, and one in
//! [`library`] stands for a function of an `extern` block that no crate defines.
#![no_std]
#![feature(compiler_builtins)]
#![compiler_builtins]
#![allow(internal_features, clippy::missing_safety_doc)]

pub mod library;
mod quad;
mod wide;

pub use quad::*;
pub use wide::*;

pub unsafe fn compare_bytes(left: *const u8, right: *const u8, count: usize) -> i32 {
    let mut i = 0;
    while i < count {
        let difference = unsafe { *left.add(i) as i32 - *right.add(i) as i32 };
        if difference != 0 {
            return difference;
        }
        i += 1;
    }
    0
}

/// Nothing unwinds, so nothing is caught.
pub fn catch_unwind(attempt: fn(*mut u8), data: *mut u8, _catch: fn(*mut u8, *mut u8)) -> i32 {
    attempt(data);
    0
}

/// Squares and multiplies from the lowest bit up. Any other order would round unlike the host.
macro_rules! integer_power {
    ($name:ident, $float:ty, $one:expr, $multiply:expr, $divide:expr) => {
        #[inline]
        pub fn $name(mut base: $float, exponent: i32) -> $float {
            let mut power = $one;
            let mut bits = exponent.unsigned_abs();
            while bits != 0 {
                if bits & 1 != 0 {
                    power = $multiply(power, base);
                }
                base = $multiply(base, base);
                bits >>= 1;
            }
            if exponent < 0 { $divide($one, power) } else { power }
        }
    };
}

integer_power!(f32_powi, f32, 1.0, |a: f32, b: f32| a * b, |a: f32, b: f32| a / b);
integer_power!(f64_powi, f64, 1.0, |a: f64, b: f64| a * b, |a: f64, b: f64| a / b);
integer_power!(f128_powi, u128, quad::ONE, f128_mul, f128_div);
