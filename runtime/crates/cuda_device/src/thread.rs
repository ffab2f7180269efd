//! A thread's place in the launch, and barriers across its block.
pub use crate::index::*;
pub use crate::ops::thread::{
    block_dim_x as blockDim_x, block_dim_y as blockDim_y, block_dim_z as blockDim_z, block_idx_x as blockIdx_x,
    block_idx_y as blockIdx_y, block_idx_z as blockIdx_z, grid_dim_x as gridDim_x, grid_dim_y as gridDim_y,
    grid_dim_z as gridDim_z, sync_threads_aligned as sync_threads, thread_idx_x as threadIdx_x,
    thread_idx_y as threadIdx_y, thread_idx_z as threadIdx_z,
};
pub use crate::ops::thread::{
    named_barrier_arrive, named_barrier_sync, nanosleep, nsmid, smid, sync_threads_and, sync_threads_count,
    sync_threads_or,
};

/// The launch's serial number in its context, modulo 2^32.
#[inline(always)]
pub fn gridid() -> u64 {
    crate::ops::thread::gridid() as u64
}
