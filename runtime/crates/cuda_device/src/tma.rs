//! Bulk copies between global and shared memory, by the tensor memory accelerator.
pub use crate::ops::tma::*;

/// A tensor's shape and the box to copy, as the host's `cuTensorMapEncodeTiled` writes them.
///
/// Pass it to the kernel by value and take its address there, or pass a pointer to one in global memory.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct TmaDescriptor([u64; 16]);
