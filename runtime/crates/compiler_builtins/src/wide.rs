//! Division of 128-bit integers, and their casts to and from `f32` and `f64`. The caller has ruled out a zero divisor.

use core::num::NonZeroU64;

#[inline]
fn divide(dividend: u64, divisor: u64) -> u64 {
    dividend / unsafe { NonZeroU64::new_unchecked(divisor) }
}

/// One 32-bit digit of a long division, and what remains. The divisor's top bit is set, and it exceeds `high`.
#[inline]
fn divide_digit(high: u64, digit: u32, divisor: u64) -> (u64, u64) {
    let dividend = (high as u128) << 32 | digit as u128;
    let guess = divide(high, divisor >> 32);
    let mut quotient = if guess >> 32 == 0 { guess } else { u32::MAX as u64 };
    let mut product = quotient as u128 * divisor as u128;
    // The guess is at most two too large.
    while product > dividend {
        quotient -= 1;
        product -= divisor as u128;
    }
    (quotient, (dividend - product) as u64)
}

/// The quotient must fit in 64 bits.
#[inline]
fn divide_narrowing(dividend: u128, divisor: u64) -> u64 {
    let shift = divisor.leading_zeros();
    let (dividend, divisor) = (dividend << shift, divisor << shift);
    let (upper, rest) = divide_digit((dividend >> 64) as u64, (dividend >> 32) as u32, divisor);
    upper << 32 | divide_digit(rest, dividend as u32, divisor).0
}

pub fn u128_div(dividend: u128, divisor: u128) -> u128 {
    let (high, low) = ((dividend >> 64) as u64, dividend as u64);
    if divisor >> 64 == 0 {
        let divisor = divisor as u64;
        if high == 0 {
            return divide(low, divisor) as u128;
        }
        let upper = if high < divisor { 0 } else { divide(high, divisor) };
        let rest = ((high - upper * divisor) as u128) << 64 | low as u128;
        return (upper as u128) << 64 | divide_narrowing(rest, divisor) as u128;
    }
    // Dividing by the divisor's top 64 bits gives the quotient or one more.
    let dropped = 64 - divisor.leading_zeros();
    let guess = divide_narrowing(dividend >> dropped, (divisor >> dropped) as u64).saturating_sub(1) as u128;
    guess + (dividend - guess * divisor >= divisor) as u128
}

#[inline]
pub fn u128_rem(dividend: u128, divisor: u128) -> u128 {
    dividend - u128_div(dividend, divisor) * divisor
}

#[inline]
pub fn i128_div(dividend: i128, divisor: i128) -> i128 {
    let quotient = u128_div(dividend.unsigned_abs(), divisor.unsigned_abs()) as i128;
    if (dividend < 0) != (divisor < 0) { quotient.wrapping_neg() } else { quotient }
}

#[inline]
pub fn i128_rem(dividend: i128, divisor: i128) -> i128 {
    dividend.wrapping_sub(i128_div(dividend, divisor).wrapping_mul(divisor))
}

macro_rules! to_float {
    ($unsigned:ident, $signed:ident, $float:ident, $bits:ty) => {
        /// The top 64 bits, with a last bit that says whether any below are set, round as the whole would.
        #[inline]
        pub fn $unsigned(value: u128) -> $float {
            let dropped = 64 - ((value >> 64) as u64).leading_zeros();
            let top = value >> dropped;
            let scale = (($float::MAX_EXP - 1) as $bits + dropped as $bits) << ($float::MANTISSA_DIGITS - 1);
            (top as u64 | (top << dropped != value) as u64) as $float * $float::from_bits(scale)
        }

        #[inline]
        pub fn $signed(value: i128) -> $float {
            let size = $unsigned(value.unsigned_abs());
            if value < 0 { -size } else { size }
        }
    };
}

to_float!(u128_to_f32, i128_to_f32, f32, u32);
to_float!(u128_to_f64, i128_to_f64, f64, u64);

#[inline]
pub fn f64_to_u128(value: f64) -> u128 {
    const WORD: f64 = 18446744073709551616.0;
    let high = (value * (1.0 / WORD)) as u64;
    if high == u64::MAX { u128::MAX } else { (high as u128) << 64 | (value - high as f64 * WORD) as u64 as u128 }
}

#[inline]
pub fn f64_to_i128(value: f64) -> i128 {
    signed_from(value < 0.0, f64_to_u128(value.abs()), 128)
}

/// Saturates to a signed integer of that many bits.
#[inline]
pub(crate) fn signed_from(is_negative: bool, size: u128, bits: u32) -> i128 {
    let most = (1 << (bits - 1)) - !is_negative as u128;
    let size = if size < most { size } else { most } as i128;
    if is_negative { size.wrapping_neg() } else { size }
}
