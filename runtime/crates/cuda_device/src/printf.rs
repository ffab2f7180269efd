//! What `gpu_printf!` expands to.
use core::ffi::CStr;

/// A value that C's `printf` can show in this style: the letter of its `{:x}`, or a space.
#[diagnostic::on_unimplemented(
    message = "`gpu_printf!` cannot show `{Self}` in this way",
    note = "it takes integers of up to 64 bits, floats, `bool`, raw pointers and C strings; `println!` takes anything"
)]
pub trait Argument<const STYLE: char> {
    const CONVERSION: &'static str;

    fn to_word(&self) -> u64;
}

macro_rules! arguments {
    ($([$($generics:tt)*] $type:ty, $styles:tt, |$value:ident| $word:expr;)*) => {$(
        arguments!(@styles [$($generics)*] $type, $styles, $value, $word);
    )*};
    (@styles $generics:tt $type:ty, {$($style:literal $conversion:literal)*}, $value:ident, $word:expr) => {$(
        arguments!(@one $generics $type, $style, $conversion, $value, $word);
    )*};
    (@one [$($generics:tt)*] $type:ty, $style:literal, $conversion:literal, $value:ident, $word:expr) => {
        impl<$($generics)*> Argument<$style> for $type {
            const CONVERSION: &'static str = $conversion;

            #[inline(always)]
            fn to_word(&self) -> u64 {
                let $value = self;
                $word
            }
        }
    };
}

macro_rules! integers {
    ($($signed:ident $unsigned:ident)*) => {$(arguments! {
        [] $signed, {' ' "lld"}, |value| *value as u64;
        [] $signed, {'x' "llx" 'X' "llX" 'o' "llo"}, |value| *value as $unsigned as u64;
        [] $unsigned, {' ' "llu" 'x' "llx" 'X' "llX" 'o' "llo"}, |value| *value as u64;
    })*};
}
integers!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize);

arguments! {
    [] f32, {' ' "f" 'e' "e" 'E' "E"}, |value| (*value as f64).to_bits();
    [] f64, {' ' "f" 'e' "e" 'E' "E"}, |value| value.to_bits();
    [] bool, {' ' "s"}, |value| if *value { c"true" } else { c"false" }.as_ptr() as u64;
    [] CStr, {' ' "s"}, |value| value.as_ptr() as u64;
    [T] *const T, {' ' "p" 'p' "p" 'x' "llx" 'X' "llX"}, |value| *value as u64;
    [T] *mut T, {' ' "p" 'p' "p" 'x' "llx" 'X' "llX"}, |value| *value as u64;
}

impl<T: Argument<STYLE> + ?Sized, const STYLE: char> Argument<STYLE> for &T {
    const CONVERSION: &'static str = T::CONVERSION;

    #[inline(always)]
    fn to_word(&self) -> u64 {
        T::to_word(self)
    }
}

/// The pieces one after the other, then NULs.
pub const fn join<const CAPACITY: usize>(mut pieces: &[&str]) -> [u8; CAPACITY] {
    let mut joined = [0; CAPACITY];
    let mut length = 0;
    while let [piece, later @ ..] = pieces {
        let mut bytes = piece.as_bytes();
        while let [byte, rest @ ..] = bytes {
            joined[length] = *byte;
            length += 1;
            bytes = rest;
        }
        pieces = later;
    }
    joined
}

#[inline(always)]
pub unsafe fn print(format: &[u8], words: &[u64]) -> i32 {
    unsafe extern "C" {
        fn vprintf(format: *const u8, arguments: *const u8) -> i32;
    }
    unsafe { vprintf(format.as_ptr(), words.as_ptr() as *const u8) }
}
