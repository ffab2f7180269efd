//! Clocks, traps and assertions.
pub use crate::ops::debug::{breakpoint, clock, clock64, globaltimer, trap};

/// Counts one for the profiler's event `EVENT`, from 0 to 15.
#[inline(always)]
pub fn prof_trigger<const EVENT: u32>() {
    crate::ops::debug::prof_trigger_mask(
        const {
            assert!(EVENT < 16, "the profiler's events are numbered from 0 to 15");
            1 << EVENT
        },
    );
}

/// Each text ends in a NUL.
#[doc(hidden)]
#[inline(always)]
pub fn fail_assertion(message: &'static str, file: &'static str, line: u32, module: &'static str) -> ! {
    unsafe extern "C" {
        fn __assertfail(message: *const u8, file: *const u8, line: u32, function: *const u8, character_size: usize);
    }
    unsafe { __assertfail(message.as_ptr(), file.as_ptr(), line, module.as_ptr(), 1) };
    trap()
}

/// Stops the launch unless the condition holds: with a bare trap, or by reporting a message with its file and line.
#[macro_export]
macro_rules! gpu_assert {
    ($condition:expr $(,)?) => {
        if !$condition {
            $crate::debug::trap()
        }
    };
    ($condition:expr, $message:literal $(,)?) => {
        if !$condition {
            $crate::debug::fail_assertion(
                ::core::concat!($message, "\0"),
                ::core::concat!(::core::file!(), "\0"),
                ::core::line!(),
                ::core::concat!(::core::module_path!(), "\0"),
            )
        }
    };
}
