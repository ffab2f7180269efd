//! The methods of the floating-point types that `core` leaves to `std`.

/// Methods that pass their operands to one function.
macro_rules! forward {
    ($($(#[$attribute:meta])* [$($constness:tt)?] $name:ident($($other:ident: $type:ty),*) = $function:path;)*) => {$(
        $(#[$attribute])*
        #[rustc_allow_incoherent_impl]
        #[must_use]
        #[inline]
        #[allow(unused_unsafe)] // The intrinsics are safe in newer toolchains only.
        pub $($constness)? fn $name(self $(, $other: $type)*) -> Self {
            unsafe { $function(self $(, $other)*) }
        }
    )*};
}

/// Methods made of other methods, the same at every width.
macro_rules! derived_methods {
    () => {
        /// The logarithm to any base.
        #[rustc_allow_incoherent_impl]
        #[inline]
        pub fn log(self, base: Self) -> Self {
            self.ln() / base.ln()
        }

        /// The sine and the cosine.
        #[rustc_allow_incoherent_impl]
        #[inline]
        pub fn sin_cos(self) -> (Self, Self) {
            (self.sin(), self.cos())
        }
    };
}

macro_rules! methods {
    (
        $float:ident,
        intrinsics: $pow:ident $exp:ident $exp2:ident $ln:ident $log2:ident $log10:ident $sin:ident $cos:ident,
        cmath: $fdim:ident $cbrt:ident $hypot:ident $tan:ident $asin:ident $acos:ident $atan:ident $atan2:ident
            $expm1:ident $log1p:ident $sinh:ident $cosh:ident $tanh:ident $asinh:ident $acosh:ident $atanh:ident
            $gamma:ident $lgamma:ident $erf:ident $erfc:ident
    ) => {
        impl $float {
            crate::float::forward! {
                /// Rounds down.
                [const] floor() = core::$float::math::floor;
                /// Rounds up.
                [const] ceil() = core::$float::math::ceil;
                /// Rounds to the nearest integer, and halves away from zero.
                [const] round() = core::$float::math::round;
                /// Rounds to the nearest integer, and halves to the even one.
                [const] round_ties_even() = core::$float::math::round_ties_even;
                /// Rounds toward zero.
                [const] trunc() = core::$float::math::trunc;
                /// What `trunc` removes.
                [const] fract() = core::$float::math::fract;
                /// `self * a + b`, rounded once.
                #[cfg(version("1.94"))]
                [const] mul_add(a: Self, b: Self) = core::$float::math::mul_add;
                /// `self * a + b`, rounded once.
                #[cfg(not(version("1.94")))]
                [] mul_add(a: Self, b: Self) = core::$float::math::mul_add;
                /// The quotient that goes with `rem_euclid`.
                [] div_euclid(divisor: Self) = core::$float::math::div_euclid;
                /// The least remainder that is not negative.
                [] rem_euclid(divisor: Self) = core::$float::math::rem_euclid;
                /// Raises to an integer power.
                [] powi(n: i32) = core::$float::math::powi;
                /// The square root, correctly rounded.
                [] sqrt() = core::$float::math::sqrt;
                /// Raises to any power.
                [] powf(n: Self) = core::intrinsics::$pow;
                /// e to this power.
                [] exp() = core::intrinsics::$exp;
                /// 2 to this power.
                [] exp2() = core::intrinsics::$exp2;
                /// The natural logarithm.
                [] ln() = core::intrinsics::$ln;
                /// The logarithm to base 2.
                [] log2() = core::intrinsics::$log2;
                /// The logarithm to base 10.
                [] log10() = core::intrinsics::$log10;
                /// The sine of an angle in radians.
                [] sin() = core::intrinsics::$sin;
                /// The cosine of an angle in radians.
                [] cos() = core::intrinsics::$cos;
                /// `self - other`, or zero if that is negative.
                [] abs_sub(other: Self) = crate::sys::cmath::$fdim;
                /// The cube root.
                [] cbrt() = crate::sys::cmath::$cbrt;
                /// The length of the vector `(self, other)`.
                [] hypot(other: Self) = crate::sys::cmath::$hypot;
                /// The tangent of an angle in radians.
                [] tan() = crate::sys::cmath::$tan;
                /// The inverse of `sin`.
                [] asin() = crate::sys::cmath::$asin;
                /// The inverse of `cos`.
                [] acos() = crate::sys::cmath::$acos;
                /// The inverse of `tan`.
                [] atan() = crate::sys::cmath::$atan;
                /// The angle of the vector `(x, self)`.
                [] atan2(x: Self) = crate::sys::cmath::$atan2;
                /// `self.exp() - 1`, accurate near zero.
                [] exp_m1() = crate::sys::cmath::$expm1;
                /// `(self + 1).ln()`, accurate near zero.
                [] ln_1p() = crate::sys::cmath::$log1p;
                /// The hyperbolic sine.
                [] sinh() = crate::sys::cmath::$sinh;
                /// The hyperbolic cosine.
                [] cosh() = crate::sys::cmath::$cosh;
                /// The hyperbolic tangent.
                [] tanh() = crate::sys::cmath::$tanh;
                /// The inverse of `sinh`.
                [] asinh() = crate::sys::cmath::$asinh;
                /// The inverse of `cosh`.
                [] acosh() = crate::sys::cmath::$acosh;
                /// The inverse of `tanh`.
                [] atanh() = crate::sys::cmath::$atanh;
                /// The gamma function.
                [] gamma() = crate::sys::cmath::$gamma;
                /// The error function.
                [] erf() = crate::sys::cmath::$erf;
                /// `1 - self.erf()`, accurate for large values.
                [] erfc() = crate::sys::cmath::$erfc;
            }
            crate::float::derived_methods!();

            /// The logarithm of the magnitude of `gamma`, and its sign.
            #[rustc_allow_incoherent_impl]
            #[inline]
            pub fn ln_gamma(self) -> (Self, i32) {
                let is_between_poles = self < 0.0 && self.fract() != 0.0;
                let is_negative = if is_between_poles {
                    self.floor() % 2.0 != 0.0
                } else {
                    self.to_bits() == (-0.0 as Self).to_bits()
                };
                (crate::sys::cmath::$lgamma(self), if is_negative { -1 } else { 1 })
            }
        }
    };
}

/// The methods of a narrow type, computed in `f32`.
macro_rules! widened_methods {
    ($float:ident) => {
        impl $float {
            crate::float::widened_methods! {
                powf(n) exp() exp2() ln() log2() log10() hypot(other) sin() cos() tan() asin() acos() atan() atan2(x)
                exp_m1() ln_1p() sinh() cosh() tanh() asinh() acosh() atanh() gamma() erf() erfc()
            }
            crate::float::derived_methods!();
        }
    };
    ($($name:ident($($other:ident)?))*) => {$(
        #[doc = concat!("[`f32::", stringify!($name), "`], rounded to this type.")]
        #[rustc_allow_incoherent_impl]
        #[inline]
        pub fn $name(self $(, $other: Self)?) -> Self {
            (self as f32).$name($($other as f32)?) as Self
        }
    )*};
}

pub(crate) use {derived_methods, forward, methods, widened_methods};
