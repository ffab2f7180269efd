//! `f128` in software, rounded to nearest as IEEE 754 asks. A value travels as its bits.

const FRACTION_BITS: u32 = 112;
const BIAS: i32 = 16383;
const SIGN: u128 = 1 << 127;
const HIDDEN_BIT: u128 = 1 << FRACTION_BITS;
const INFINITY: u128 = 0x7fff << FRACTION_BITS;
const NAN: u128 = INFINITY | HIDDEN_BIT >> 1;
const HALF: u128 = ONE - HIDDEN_BIT;
pub(crate) const ONE: u128 = (BIAS as u128) << FRACTION_BITS;

/// An IEEE 754 format, by the widths of its fraction and exponent.
#[derive(Clone, Copy)]
struct Format(u32, u32);
const QUAD: Format = Format(FRACTION_BITS, 15);
const DOUBLE: Format = Format(52, 11);

/// `digits` times two to the `exponent`. An inexact result has its last bit set, below those that decide its rounding.
#[derive(Clone, Copy)]
struct Number {
    is_negative: bool,
    digits: u128,
    exponent: i32,
}

fn shift_inexactly(digits: u128, by: u32) -> u128 {
    if by > 127 { (digits != 0) as u128 } else { digits >> by | (digits >> by << by != digits) as u128 }
}

impl Format {
    fn infinity(self) -> u128 {
        ((1 << self.1) - 1) << self.0
    }

    /// That of the last bit of a subnormal.
    fn least_exponent(self) -> i32 {
        2 - (1 << (self.1 - 1)) - self.0 as i32
    }

    /// Of a finite value. Unless it is zero, its top digit is at the hidden bit of an `f128`.
    fn unpack(self, bits: u128) -> Number {
        let field = ((bits & self.infinity()) >> self.0) as i32;
        let digits = bits & ((1 << self.0) - 1) | ((field != 0) as u128) << self.0;
        let shift = digits.leading_zeros() - (127 - FRACTION_BITS);
        let exponent = self.least_exponent() + field - (field != 0) as i32 - shift as i32;
        Number { is_negative: bits >> (self.0 + self.1) != 0, digits: digits << shift, exponent }
    }

    fn pack(self, number: Number) -> u128 {
        let sign = (number.is_negative as u128) << (self.0 + self.1);
        if number.digits == 0 {
            return sign;
        }
        let top = number.exponent + 127 - number.digits.leading_zeros() as i32;
        let field = top - self.0 as i32 - self.least_exponent();
        let field = if field > 0 { field } else { 0 };
        if field >= (1 << self.1) - 2 {
            return sign | self.infinity();
        }
        let excess = self.least_exponent() + field - 2 - number.exponent;
        let guarded = if excess < 0 { number.digits << -excess } else { shift_inexactly(number.digits, excess as u32) };
        // The hidden bit, and a carry out of the fraction, add to the exponent's field.
        sign | (((field as u128) << self.0) + ((guarded + 1 + (guarded >> 2 & 1)) >> 2))
    }

    fn convert(self, bits: u128, to: Format) -> u128 {
        if bits & self.infinity() != self.infinity() {
            return to.pack(self.unpack(bits));
        }
        let payload = bits << (128 - self.0);
        let fraction = (payload | ((payload != 0) as u128) << 127) >> (128 - to.0);
        bits >> (self.0 + self.1) << (to.0 + to.1) | to.infinity() | fraction
    }
}

fn is_nan(x: u128) -> bool {
    f128_fabs(x) > INFINITY
}

fn is_infinite(x: u128) -> bool {
    f128_fabs(x) == INFINITY
}

fn is_zero(x: u128) -> bool {
    f128_fabs(x) == 0
}

pub fn f128_fabs(x: u128) -> u128 {
    x & !SIGN
}

pub fn f128_copysign(x: u128, sign: u128) -> u128 {
    x & !SIGN | sign & SIGN
}

/// 256 digits, which hold a product exactly.
#[derive(Clone, Copy)]
struct Long {
    high: u128,
    low: u128,
}

impl Long {
    fn product(a: u128, b: u128) -> Long {
        let (a_high, a_low, b_high, b_low) = (a >> 64, a as u64 as u128, b >> 64, b as u64 as u128);
        // Neither factor has its top bit set, so this sum fits.
        let middle = a_high * b_low + a_low * b_high;
        Long { high: a_high * b_high, low: a_low * b_low }.plus(Long { high: middle >> 64, low: middle << 64 })
    }

    fn plus(self, other: Long) -> Long {
        let (low, carry) = self.low.overflowing_add(other.low);
        Long { high: self.high.wrapping_add(other.high).wrapping_add(carry as u128), low }
    }

    fn negated(self) -> Long {
        Long { high: !self.high, low: !self.low }.plus(Long { high: 0, low: 1 })
    }

    fn shifted(self, by: u32) -> Long {
        match by {
            0 => self,
            1..128 => Long { high: self.high >> by, low: self.high << (128 - by) | shift_inexactly(self.low, by) },
            _ => Long { high: 0, low: shift_inexactly(self.high, by - 128) | (self.low != 0) as u128 },
        }
    }

    fn rounded(self, is_negative: bool, exponent: i32) -> u128 {
        let excess = 128 - self.high.leading_zeros();
        QUAD.pack(Number { is_negative, digits: self.shifted(excess).low, exponent: exponent + excess as i32 })
    }
}

pub fn f128_fma(a: u128, b: u128, c: u128) -> u128 {
    let sign = (a ^ b) & SIGN;
    if is_nan(a) || is_nan(b) || is_nan(c) {
        return NAN;
    }
    if is_infinite(a) || is_infinite(b) {
        return if is_zero(a) || is_zero(b) || c == (sign | INFINITY) ^ SIGN { NAN } else { sign | INFINITY };
    }
    if is_zero(a) || is_zero(b) || is_infinite(c) {
        return if is_zero(c) { sign & c } else { c };
    }
    let (a, b, addend) = (QUAD.unpack(a), QUAD.unpack(b), QUAD.unpack(c));
    // Both terms reach to about bit 252, which leaves room for a carry and a sign.
    let (product, product_exponent) = (Long::product(a.digits << 14, b.digits << 14), a.exponent + b.exponent - 28);
    if is_zero(c) {
        return product.rounded(sign != 0, product_exponent);
    }
    let addend_exponent = addend.exponent - 140;
    let exponent = if product_exponent > addend_exponent { product_exponent } else { addend_exponent };
    let term = Long { high: addend.digits << 12, low: 0 }.shifted((exponent - addend_exponent) as u32);
    let term = if c & SIGN == sign { term } else { term.negated() };
    let sum = product.shifted((exponent - product_exponent) as u32).plus(term);
    match sum.high & SIGN {
        0 => sum.rounded(sign != 0 && sum.high | sum.low != 0, exponent),
        _ => sum.negated().rounded(sign == 0, exponent),
    }
}

pub fn f128_add(a: u128, b: u128) -> u128 {
    f128_fma(a, ONE, b)
}

pub fn f128_sub(a: u128, b: u128) -> u128 {
    f128_fma(a, ONE, b ^ SIGN)
}

pub fn f128_mul(a: u128, b: u128) -> u128 {
    f128_fma(a, b, SIGN)
}

pub fn f128_div(a: u128, b: u128) -> u128 {
    const STEPS: i32 = FRACTION_BITS as i32 + 5;
    let sign = (a ^ b) & SIGN;
    if is_nan(a) || is_nan(b) || (is_zero(a) && is_zero(b)) || (is_infinite(a) && is_infinite(b)) {
        return NAN;
    }
    if is_infinite(a) || is_zero(b) {
        return sign | INFINITY;
    }
    if is_infinite(b) {
        return sign;
    }
    let (a, b) = (QUAD.unpack(a), QUAD.unpack(b));
    let (quotient, rest) = long_division(a.digits, b.digits, STEPS);
    let digits = quotient | (rest != 0) as u128;
    QUAD.pack(Number { is_negative: sign != 0, digits, exponent: a.exponent - b.exponent - STEPS })
}

/// Divides `dividend`, shifted left by `steps`. Only the quotient's low bits are kept.
fn long_division(dividend: u128, divisor: u128, mut steps: i32) -> (u128, u128) {
    let (mut quotient, mut rest) = (0, dividend);
    loop {
        if rest >= divisor {
            (quotient, rest) = (quotient | 1, rest - divisor);
        }
        if steps == 0 {
            return (quotient, rest);
        }
        (quotient, rest, steps) = (quotient << 1, rest << 1, steps - 1);
    }
}

pub fn f128_rem(a: u128, b: u128) -> u128 {
    if is_nan(a) || is_nan(b) || is_infinite(a) || is_zero(b) {
        return NAN;
    }
    if f128_fabs(a) < f128_fabs(b) {
        return a;
    }
    let (a, b) = (QUAD.unpack(a), QUAD.unpack(b));
    QUAD.pack(Number {
        digits: long_division(a.digits, b.digits, a.exponent - b.exponent).1,
        exponent: b.exponent,
        ..a
    })
}

pub fn f128_sqrt(x: u128) -> u128 {
    const STEPS: i32 = FRACTION_BITS as i32 + 5;
    if is_zero(x) || x == INFINITY {
        return x;
    }
    if x > INFINITY {
        return NAN;
    }
    let x = QUAD.unpack(x);
    let shift = 14 + (x.exponent & 1);
    let (mut unread, mut root, mut rest, mut step) = (x.digits << shift, 0u128, 0u128, 0);
    while step < STEPS {
        (rest, unread, step) = (rest << 2 | unread >> 126, unread << 2, step + 1);
        let trial = root << 2 | 1;
        (root, rest) = if rest >= trial { (root << 1 | 1, rest - trial) } else { (root << 1, rest) };
    }
    QUAD.pack(Number { digits: root | (rest != 0) as u128, exponent: ((x.exponent - shift) >> 1) + 64 - STEPS, ..x })
}

/// Orders values that are not NaN, with -0 below +0.
fn rank(x: u128) -> i128 {
    if x & SIGN == 0 { x as i128 } else { !(f128_fabs(x) as i128) }
}

/// 1 if `a` is less, 2 if they are equal, 4 if it is greater, and 8 if they are unordered.
pub fn f128_compare(a: u128, b: u128) -> u32 {
    if is_nan(a) || is_nan(b) {
        8
    } else if a == b || is_zero(a | b) {
        2
    } else if rank(a) < rank(b) {
        1
    } else {
        4
    }
}

pub fn f128_minimumnum(a: u128, b: u128) -> u128 {
    if is_nan(a) || (!is_nan(b) && rank(b) < rank(a)) { b } else { a }
}

pub fn f128_maximumnum(a: u128, b: u128) -> u128 {
    f128_minimumnum(a ^ SIGN, b ^ SIGN) ^ SIGN
}

pub fn f128_minimum(a: u128, b: u128) -> u128 {
    if is_nan(a) || is_nan(b) { NAN } else { f128_minimumnum(a, b) }
}

pub fn f128_maximum(a: u128, b: u128) -> u128 {
    f128_minimum(a ^ SIGN, b ^ SIGN) ^ SIGN
}

pub fn f128_trunc(x: u128) -> u128 {
    match (f128_fabs(x) >> FRACTION_BITS) as i32 - BIAS {
        ..0 => x & SIGN,
        whole @ 0..112 => x & !((HIDDEN_BIT - 1) >> whole),
        _ => x,
    }
}

/// `goes_out` is given the size of the fraction and the whole part, and says whether to round away from zero.
fn round_by(x: u128, goes_out: impl FnOnce(u128, u128) -> bool) -> u128 {
    let whole = f128_trunc(x);
    if whole != x && goes_out(f128_fabs(f128_sub(x, whole)), whole) {
        f128_add(whole, f128_copysign(ONE, x))
    } else {
        whole
    }
}

pub fn f128_floor(x: u128) -> u128 {
    round_by(x, |_, _| x & SIGN != 0)
}

pub fn f128_ceil(x: u128) -> u128 {
    round_by(x, |_, _| x & SIGN == 0)
}

pub fn f128_round(x: u128) -> u128 {
    round_by(x, |fraction, _| fraction >= HALF)
}

pub fn f128_roundeven(x: u128) -> u128 {
    round_by(x, |fraction, whole| fraction > HALF || (fraction == HALF && whole_part(whole) & 1 != 0))
}

pub fn f128_from_f64(x: f64) -> u128 {
    DOUBLE.convert(x.to_bits() as u128, QUAD)
}

pub fn f128_to_f64(x: u128) -> f64 {
    f64::from_bits(QUAD.convert(x, DOUBLE) as u64)
}

pub fn f128_to_f32(x: u128) -> f32 {
    f32::from_bits(QUAD.convert(x, Format(23, 8)) as u32)
}

/// Returns the bits.
pub fn f128_to_f16(x: u128) -> u16 {
    QUAD.convert(x, Format(10, 5)) as u16
}

pub fn f128_from_u128(digits: u128) -> u128 {
    QUAD.pack(Number { is_negative: false, digits, exponent: 0 })
}

pub fn f128_from_i128(value: i128) -> u128 {
    f128_copysign(f128_from_u128(value.unsigned_abs()), value as u128)
}

/// Without its sign, and saturated.
fn whole_part(x: u128) -> u128 {
    let number = QUAD.unpack(x);
    match number.exponent {
        _ if is_nan(x) => 0,
        ..-127 => 0,
        -127..0 => number.digits >> -number.exponent,
        0..16 => number.digits << number.exponent,
        _ => u128::MAX,
    }
}

pub fn f128_to_unsigned(x: u128, bits: u32) -> u128 {
    let (whole, most) = (if x & SIGN == 0 { whole_part(x) } else { 0 }, u128::MAX >> (128 - bits));
    if whole < most { whole } else { most }
}

pub fn f128_to_signed(x: u128, bits: u32) -> i128 {
    crate::wide::signed_from(x & SIGN != 0, whole_part(x), bits)
}
