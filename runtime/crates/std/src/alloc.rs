//! Allocation.
pub use alloc_crate::alloc::*;

/// The device's heap, which is the global allocator unless the program names another.
#[derive(Clone, Copy, Debug, Default)]
pub struct System;

unsafe extern "Rust" {
    fn __system_alloc(size: usize, align: usize) -> *mut u8;
    fn __system_dealloc(block: *mut u8, size: usize, align: usize);
}

unsafe impl GlobalAlloc for System {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { __system_alloc(layout.size(), layout.align()) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { __system_dealloc(block, layout.size(), layout.align()) }
    }
}
