//! The GPU, for kernels that mirc compiles. Every kernel file can use this crate with no set-up.
//!
//! ```ignore
//! use cuda_device::{DisjointSlice, kernel, thread};
//!
//! #[kernel]
//! fn double(input: &[f32], mut output: DisjointSlice<f32>) {
//!     let index = thread::index_1d();
//!     let i = index.get();
//!     if let Some(element) = output.get_mut(index) {
//!         *element = 2.0 * input[i];
//!     }
//! }
//! ```
#![no_std]
#![feature(f16, register_tool)]
#![register_tool(mirc)]
#![allow(stable_features)]
#![warn(missing_docs)]

pub mod atomic;
pub mod barrier;
pub mod cluster;
pub mod constant;
pub mod debug;
pub mod disjoint;
pub mod index;
#[rustfmt::skip]
pub mod ops;
#[doc(hidden)]
pub mod printf;
#[doc(hidden)]
pub mod register;
pub mod shared;
pub mod thread;
pub mod tma;
pub mod warp;
pub mod wgmma;

pub use barrier::Barrier;
pub use constant::{ConstantMemory, ConstantMemoryValue};
pub use cuda_device_macros::*;
pub use disjoint::DisjointSlice;
pub use fence::*;
pub use ops::{approx, async_copy, bytes, convert, float, half, wmma};
pub use ops::{bytes as dotprod, bytes as prmt, half as bf16, half as bf16x2, half as f16, half as f16x2};
pub use shared::{DynamicSharedArray, SharedArray};
pub use thread::*;
pub use tma::TmaDescriptor;

pub mod fence {
    //! Ordering a thread's accesses to memory.
    pub use crate::ops::atomic::{threadfence, threadfence_block, threadfence_system};
}

/// The types that the catalog's signatures point to.
mod pointees {
    pub use crate::{Barrier, TmaDescriptor};
}
