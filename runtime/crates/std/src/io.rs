//! Reading and writing memory, and output through the GPU's `printf`.
use core::fmt::{self, Write as _};
use core::mem::MaybeUninit;
use core::panic::Location;

mod error;
mod stream;

pub use error::{Error, ErrorKind, Result};
pub use stream::{Cursor, Read, Write};

pub mod prelude {
    //! The traits.
    pub use super::{Read, Write};
}

crate::absent! {
    "the GPU has no streams; use print!, or read and write memory":
    BufRead BufReader BufWriter Seek stderr stdin stdout
}

unsafe extern "C" {
    fn vprintf(format: *const u8, arguments: *const u8) -> i32;
}

/// Gathers text so that it reaches the host in one piece, between other threads' pieces.
struct Printer {
    bytes: [MaybeUninit<u8>; Self::CAPACITY + 1],
    len: usize,
}

impl Printer {
    const CAPACITY: usize = 255;

    fn new() -> Self {
        Self { bytes: [MaybeUninit::uninit(); Self::CAPACITY + 1], len: 0 }
    }

    #[inline(never)]
    fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if byte == 0 || self.len == Self::CAPACITY {
                self.flush();
            }
            if byte == 0 {
                unsafe { vprintf(c"%c".as_ptr().cast(), (&0i32 as *const i32).cast()) };
            } else {
                self.bytes[self.len].write(byte);
                self.len += 1;
            }
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        if self.len > 0 {
            self.bytes[self.len].write(0);
            let text = self.bytes.as_ptr();
            unsafe { vprintf(c"%s".as_ptr().cast(), (&raw const text).cast()) };
            self.len = 0;
        }
    }
}

impl fmt::Write for Printer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.add(text.as_bytes());
        Ok(())
    }
}

#[doc(hidden)]
#[inline(never)]
pub fn _print(text: fmt::Arguments<'_>) {
    let mut printer = Printer::new();
    let outcome = printer.write_fmt(text);
    printer.flush();
    assert!(outcome.is_ok(), "a formatting trait implementation returned an error");
}

#[doc(hidden)]
pub use _print as _eprint;

#[doc(hidden)]
#[track_caller]
pub fn _debug<T: fmt::Debug>(source: &str, value: T) -> T {
    _print(format_args!("[{}] {source} = {value:#?}\n", Location::caller()));
    value
}
