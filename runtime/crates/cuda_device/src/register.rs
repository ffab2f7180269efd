//! What `ptx_asm!` expands to: moving values into and out of a class of register.

#[diagnostic::on_unimplemented(message = "`{Self}` does not fit this constraint, whose register holds a `{Register}`")]
pub trait Operand<Register> {
    fn into_register(self) -> Register;
    fn from_register(register: Register) -> Self;
}

macro_rules! operands {
    ($($register:ty: $($type:ty),*;)*) => {$($(
        impl Operand<$register> for $type {
            #[inline(always)]
            fn into_register(self) -> $register {
                self as $register
            }

            #[inline(always)]
            fn from_register(register: $register) -> Self {
                register as Self
            }
        }
    )*)*};
}

operands! {
    u16: u8, i8, u16, i16;
    u32: u8, i8, u16, i16, u32, i32;
    u64: u32, i32, u64, i64, usize, isize;
    u128: u128, i128;
    f32: f32;
    f64: f64;
}

macro_rules! converted_operands {
    ($($([$parameter:ident])? ($type:ty) in $register:ty, $into:expr, $from:expr;)*) => {$(
        impl$(<$parameter>)? Operand<$register> for $type {
            #[inline(always)]
            fn into_register(self) -> $register {
                $into(self)
            }

            #[inline(always)]
            fn from_register(register: $register) -> Self {
                $from(register)
            }
        }
    )*};
}

converted_operands! {
    (bool) in u32, |value| value as u32, |register| register != 0;
    (f16) in u16, f16::to_bits, f16::from_bits;
    (f32) in u32, f32::to_bits, f32::from_bits;
    (f64) in u64, f64::to_bits, f64::from_bits;
    [T] (*const T) in u64, |pointer| pointer as u64, |register| register as *const T;
    [T] (*mut T) in u64, |pointer| pointer as u64, |register| register as *mut T;
}
