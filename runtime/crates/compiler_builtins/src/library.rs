//! The symbols that `core` and `alloc` expect a linker to supply.

use core::fmt::{self, Write};
use core::panic::PanicInfo;
use core::ptr;

unsafe extern "C" {
    fn malloc(size: usize) -> *mut u8;
    fn free(block: *mut u8);
    fn __assertfail(message: *const u8, file: *const u8, line: u32, function: *const u8, char_size: usize);
}

pub unsafe fn memcmp(left: *const u8, right: *const u8, count: usize) -> i32 {
    unsafe { crate::compare_bytes(left, right, count) }
}

pub unsafe fn bcmp(left: *const u8, right: *const u8, count: usize) -> i32 {
    unsafe { crate::compare_bytes(left, right, count) }
}

pub unsafe fn memcpy(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
    unsafe { ptr::copy_nonoverlapping(from, to, count) };
    to
}

pub unsafe fn memmove(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
    unsafe { ptr::copy(from, to, count) };
    to
}

pub unsafe fn memset(to: *mut u8, byte: i32, count: usize) -> *mut u8 {
    unsafe { ptr::write_bytes(to, byte as u8, count) };
    to
}

pub unsafe fn strlen(string: *const u8) -> usize {
    let mut length = 0;
    while unsafe { *string.add(length) } != 0 {
        length += 1;
    }
    length
}

/// What the device's `malloc` promises. A block that needs more keeps the address that `malloc` gave just before it.
const MALLOC_ALIGN: usize = 16;

#[inline]
pub unsafe fn __rust_alloc(size: usize, align: usize) -> *mut u8 {
    unsafe {
        if align <= MALLOC_ALIGN {
            return malloc(size);
        }
        let whole = malloc(size + align);
        if whole.is_null() {
            return whole;
        }
        let block = whole.add(align - (whole.addr() & (align - 1)));
        *block.cast::<*mut u8>().sub(1) = whole;
        block
    }
}

#[inline]
pub unsafe fn __rust_dealloc(block: *mut u8, _size: usize, align: usize) {
    unsafe { free(if align <= MALLOC_ALIGN { block } else { *block.cast::<*mut u8>().sub(1) }) }
}

#[inline]
pub unsafe fn __rust_alloc_zeroed(size: usize, align: usize) -> *mut u8 {
    unsafe {
        let block = __rust_alloc(size, align);
        if !block.is_null() {
            ptr::write_bytes(block.cast::<u128>(), 0, size / MALLOC_ALIGN);
            ptr::write_bytes(block.add(size - size % MALLOC_ALIGN), 0, size % MALLOC_ALIGN);
        }
        block
    }
}

pub unsafe fn __rust_realloc(old: *mut u8, old_size: usize, align: usize, size: usize) -> *mut u8 {
    unsafe {
        let block = __rust_alloc(size, align);
        if !block.is_null() {
            let kept = if size < old_size { size } else { old_size };
            let tail = kept - kept % MALLOC_ALIGN;
            ptr::copy_nonoverlapping(old.cast::<u128>(), block.cast::<u128>(), kept / MALLOC_ALIGN);
            ptr::copy_nonoverlapping(old.add(tail), block.add(tail), kept % MALLOC_ALIGN);
            __rust_dealloc(old, old_size, align);
        }
        block
    }
}

// For `std::alloc::System`, under names that no `#[global_allocator]` replaces.
pub use {__rust_alloc as __system_alloc, __rust_dealloc as __system_dealloc};

#[inline]
pub fn __rust_no_alloc_shim_is_unstable_v2() {}

pub fn __rust_alloc_error_handler(size: usize, _align: usize) -> ! {
    panic!("memory allocation of {size} bytes failed")
}

/// Text on the heap, since a GPU's stack is small. What does not fit is left out.
struct Report {
    start: *mut u8,
    length: usize,
}

impl Report {
    const CAPACITY: usize = 4096;

    /// Ends the string that began at `start`, and returns it. Two of them always fit.
    unsafe fn finish(&mut self, start: usize) -> *const u8 {
        unsafe {
            *self.start.add(self.length) = 0;
            self.length += 1;
            self.start.add(start)
        }
    }
}

impl Write for Report {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = (Self::CAPACITY - 2).saturating_sub(self.length);
        let count = if text.len() < room { text.len() } else { room };
        unsafe { ptr::copy_nonoverlapping(text.as_ptr(), self.start.add(self.length), count) };
        self.length += count;
        Ok(())
    }
}

/// Reports a panic whose message has arguments, unless the program has a handler of its own.
#[cold]
#[inline(never)]
pub unsafe fn panic_impl(info: &PanicInfo<'_>) -> ! {
    unsafe {
        let mut report = Report { start: malloc(Report::CAPACITY), length: 0 };
        let (mut message, mut file, mut line) =
            (c"no memory is left for the message".as_ptr().cast(), c"".as_ptr().cast(), 0);
        if let (false, Some(location)) = (report.start.is_null(), info.location()) {
            let _ = report.write_str(location.file());
            (file, line) = (report.finish(0), location.line());
            let start = report.length;
            let _ = write!(report, "{}", info.message());
            message = report.finish(start);
        }
        __assertfail(message, file, line, c"panicked".as_ptr().cast(), 1);
        core::hint::unreachable_unchecked()
    }
}
