//! Barriers in shared memory, at which arriving and waiting are separate steps.
pub use crate::ops::barrier::*;
use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

/// An `mbarrier`. A static that holds only barriers lies in shared memory:
///
/// ```ignore
/// static mut FULL: [Barrier; 4] = [Barrier::UNINIT; 4];
/// ```
#[mirc::shared]
#[repr(transparent)]
pub struct Barrier(UnsafeCell<MaybeUninit<u64>>);

impl Barrier {
    /// The value to declare the static with. [`mbarrier_init`] must come before any other use.
    #[allow(clippy::declare_interior_mutable_const)]
    pub const UNINIT: Self = Self(UnsafeCell::new(MaybeUninit::uninit()));
}

/// Waits for the end of the phase in which [`mbarrier_arrive`] gave `token`. Needs sm_80.
///
/// # Safety
/// The barrier must be initialised.
#[inline(always)]
pub unsafe fn mbarrier_wait(barrier: *const Barrier, token: u64) {
    while !unsafe { mbarrier_test_wait(barrier, token) } {}
}

/// Waits for the end of the latest phase of this parity. On a new barrier, parity 1 has ended. Needs sm_90.
///
/// # Safety
/// The barrier must be initialised.
#[inline(always)]
pub unsafe fn mbarrier_wait_parity(barrier: *const Barrier, parity: u32) {
    while !unsafe { mbarrier_try_wait_parity(barrier, parity) } {}
}
