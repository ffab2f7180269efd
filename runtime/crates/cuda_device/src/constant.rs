//! Constant memory: 64 KiB that kernels only read, and that are fastest when a warp reads one address.
use core::cell::UnsafeCell;

/// A value that the host may replace between launches, through the PTX symbol of the static's name.
///
/// ```ignore
/// #[constant]
/// static WEIGHTS: ConstantMemory<[f32; 3]> = ConstantMemory::new([0.25, 0.5, 0.25]);
/// ```
#[mirc::constant]
#[repr(transparent)]
pub struct ConstantMemory<T>(UnsafeCell<T>);

unsafe impl<T: Copy> Sync for ConstantMemory<T> {}

impl<T: ConstantMemoryValue> ConstantMemory<T> {
    /// All zeros, until the host fills it.
    #[allow(clippy::declare_interior_mutable_const)]
    pub const UNINIT: Self = Self::new(unsafe { core::mem::zeroed() });
}

impl<T: Copy> ConstantMemory<T> {
    /// Starts with this value.
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// A copy of the value.
    #[inline(always)]
    pub fn get(&self) -> T {
        *self.get_ref()
    }

    /// The value where it lies, which suits a table that is indexed at run time.
    #[inline(always)]
    pub fn get_ref(&self) -> &T {
        unsafe { &*(self as *const Self as *const T) }
    }
}

/// A type that can start as [`ConstantMemory::UNINIT`].
///
/// # Safety
/// All zeros must be a value of the type.
pub unsafe trait ConstantMemoryValue: Copy {}

macro_rules! scalars {
    ($($scalar:ty)*) => {$(unsafe impl ConstantMemoryValue for $scalar {})*};
}
scalars!(() bool char u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64);

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        unsafe impl<$first: ConstantMemoryValue, $($rest: ConstantMemoryValue),*> ConstantMemoryValue
            for ($first, $($rest),*) {}
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L);

unsafe impl<T> ConstantMemoryValue for *const T {}
unsafe impl<T> ConstantMemoryValue for *mut T {}
unsafe impl<T: ConstantMemoryValue, const N: usize> ConstantMemoryValue for [T; N] {}
