//! Memory that the threads of a block share.
use crate::ops::shared::dynamic_shared_base;
pub use crate::ops::shared::{cvta_generic_to_shared_offset, dynamic_smem_size, total_smem_size};
use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut, Index, IndexMut};

/// An array of which each block has its own, uninitialised, if it is declared as a static:
///
/// ```ignore
/// static mut TILE: SharedArray<f32, 256> = SharedArray::UNINIT;
/// ```
///
/// `ALIGN` raises the static's alignment. Put [`sync_threads`](crate::sync_threads) between one thread's write of an
/// element and another's use of it.
#[mirc::shared]
#[repr(transparent)]
pub struct SharedArray<T, const N: usize, const ALIGN: usize = 0> {
    elements: UnsafeCell<MaybeUninit<[T; N]>>,
    others_write_it: PhantomPinned,
}

impl<T, const N: usize, const ALIGN: usize> SharedArray<T, N, ALIGN> {
    /// The value to declare the static with.
    #[allow(clippy::declare_interior_mutable_const)]
    pub const UNINIT: Self = Self { elements: UnsafeCell::new(MaybeUninit::uninit()), others_write_it: PhantomPinned };

    /// The number of elements.
    pub const fn len() -> usize {
        N
    }

    /// Whether there are no elements.
    pub const fn is_empty() -> bool {
        N == 0
    }

    /// The alignment of the static, in bytes.
    pub const fn alignment() -> usize {
        if ALIGN > align_of::<T>() { ALIGN } else { align_of::<T>() }
    }

    /// The address of the first element.
    #[inline(always)]
    pub fn as_ptr(&self) -> *const T {
        self as *const Self as *const T
    }

    /// The address of the first element.
    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self as *mut Self as *mut T
    }

    /// The address of the first element, with no reference made on the way: pass `&raw mut TILE`.
    ///
    /// # Safety
    /// `array` must point to an array that is alive.
    #[inline(always)]
    pub unsafe fn as_raw_mut_ptr(array: *mut Self) -> *mut T {
        array as *mut T
    }
}

impl<T, const N: usize, const ALIGN: usize> Deref for SharedArray<T, N, ALIGN> {
    type Target = [T; N];

    #[inline(always)]
    fn deref(&self) -> &[T; N] {
        unsafe { &*(self as *const Self as *const [T; N]) }
    }
}

impl<T, const N: usize, const ALIGN: usize> DerefMut for SharedArray<T, N, ALIGN> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; N] {
        unsafe { &mut *(self as *mut Self as *mut [T; N]) }
    }
}

impl<T, const N: usize, const ALIGN: usize> Index<usize> for SharedArray<T, N, ALIGN> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        unsafe { &(*(self as *const Self as *const [T; N]))[index] }
    }
}

impl<T, const N: usize, const ALIGN: usize> IndexMut<usize> for SharedArray<T, N, ALIGN> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        unsafe { &mut (*(self as *mut Self as *mut [T; N]))[index] }
    }
}

/// The shared memory whose size the launch gives. Every use, of whatever type, starts at the same address.
pub struct DynamicSharedArray<T, const ALIGN: usize = 16>(PhantomData<T>);

impl<T, const ALIGN: usize> DynamicSharedArray<T, ALIGN> {
    /// Its start, as bytes.
    #[inline(always)]
    pub fn get_raw() -> *mut u8 {
        dynamic_shared_base(const { SharedArray::<T, 0, ALIGN>::alignment() })
    }

    /// Its start.
    #[inline(always)]
    pub fn get() -> *mut T {
        Self::get_raw() as *mut T
    }

    /// The address so many bytes past its start.
    #[inline(always)]
    pub fn offset(bytes: usize) -> *mut T {
        Self::get_raw().wrapping_add(bytes) as *mut T
    }
}
