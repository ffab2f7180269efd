//! Blocks that run at the same time and reach each other's shared memory. `#[cluster_launch]` gives their shape.
pub use crate::ops::cluster::*;

/// The same place in the shared memory of block `rank` of the cluster.
///
/// # Safety
/// `pointer` must point into shared memory. The result is valid while that block runs.
#[inline(always)]
pub unsafe fn map_shared_rank<T>(pointer: *const T, rank: u32) -> *mut T {
    unsafe { mapa(pointer as *const u8, rank) as *mut T }
}
