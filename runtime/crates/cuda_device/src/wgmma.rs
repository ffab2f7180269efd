//! Tensor-core products by a warpgroup, which run while its threads go on.
use crate::ops::shared::cvta_generic_to_shared_offset;
pub use crate::ops::wgmma::*;

/// How the 16-byte pieces of each row are permuted in shared memory. It must be the tensor map's.
#[derive(Clone, Copy)]
pub enum Swizzle {
    /// The matrix is made of 8-row blocks of 16-byte rows.
    None = 0,
    /// Rows of 128 bytes, in a tile aligned to 1024.
    Bytes128 = 1,
    /// Rows of 64 bytes, in a tile aligned to 512.
    Bytes64 = 2,
    /// Rows of 32 bytes, in a tile aligned to 256.
    Bytes32 = 3,
}

/// Describes a matrix in shared memory. Adding `n` to the result moves its start by `16 * n` bytes.
///
/// Where K is the innermost dimension, `stride_bytes` lie between groups of eight rows, and `leading_bytes` between
/// neighbouring blocks along K, which matters only with no swizzle.
///
/// # Safety
/// `start` must point into shared memory.
#[inline(always)]
pub unsafe fn descriptor(start: *const u8, leading_bytes: u32, stride_bytes: u32, swizzle: Swizzle) -> u64 {
    let field = |bytes: u32| ((bytes >> 4) & 0x3fff) as u64;
    let offset = unsafe { cvta_generic_to_shared_offset(start) } as u32;
    field(offset) | field(leading_bytes) << 16 | field(stride_bytes) << 32 | (swizzle as u64) << 62
}

/// A type in which products are summed.
pub trait Sum: Copy {
    #[doc(hidden)]
    fn pin(self) -> Self;
}

impl Sum for f32 {
    #[inline(always)]
    fn pin(self) -> Self {
        pin_register_f32(self)
    }
}

impl Sum for i32 {
    #[inline(always)]
    fn pin(self) -> Self {
        pin_register_i32(self)
    }
}

/// Keeps the compiler from moving work on `sum` across this point. Call it between setting `sum` and [`wgmma_fence`].
#[inline(always)]
pub fn pin<T: Sum, const N: usize>(sum: &mut [T; N]) {
    let mut i = 0;
    while i < N {
        crate::ops::hint::unroll_this_loop(0);
        sum[i] = sum[i].pin();
        i += 1;
    }
}

/// Waits for every committed product, after which `sum` may be read.
///
/// # Safety
/// The whole warpgroup must call.
#[inline(always)]
pub unsafe fn wait_for<T: Sum, const N: usize>(sum: &mut [T; N]) {
    unsafe { wgmma_wait_group(0) };
    pin(sum);
}
