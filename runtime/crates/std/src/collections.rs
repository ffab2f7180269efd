//! Collections, on the device's heap.
pub use alloc_crate::collections::*;
