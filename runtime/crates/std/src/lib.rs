//! The part of Rust's standard library that makes sense on a GPU: `core`, `alloc`, maths and printing.
//!
//! Modules keep the paths that they have in the host's library, since a dump made for the host names items by them.
//! There is no panic handler and no allocator here: mirc supplies each unless the program does.
#![no_std]
#![feature(
    allow_internal_unstable,
    cfg_version,
    core_float_math,
    core_intrinsics,
    f16,
    hashmap_internals,
    panic_internals,
    rustc_attrs
)]
#![allow(internal_features, stable_features, unexpected_cfgs)]

extern crate alloc as alloc_crate;

pub use alloc_crate::{borrow, boxed, fmt, format, rc, slice, str, string, vec};
pub use core::*;

pub mod alloc;
pub mod collections;
mod float;
pub mod hash;
pub mod io;
mod macros;
pub mod prelude;
#[doc(hidden)]
pub mod sys;

pub mod f16 {
    //! Half-precision floating point.
    pub use core::f16::*;
    crate::float::widened_methods!(f16);
}

pub mod f32 {
    //! Single-precision floating point.
    pub use core::f32::*;
    crate::float::methods! {
        f32,
        intrinsics: powf32 expf32 exp2f32 logf32 log2f32 log10f32 sinf32 cosf32,
        cmath: fdimf cbrtf hypotf tanf asinf acosf atanf atan2f expm1f log1pf sinhf coshf tanhf asinhf acoshf atanhf
            tgammaf lgammaf erff erfcf
    }
}

pub mod f64 {
    //! Double-precision floating point.
    pub use core::f64::*;
    crate::float::methods! {
        f64,
        intrinsics: powf64 expf64 exp2f64 logf64 log2f64 log10f64 sinf64 cosf64,
        cmath: fdim cbrt hypot tan asin acos atan atan2 expm1 log1p sinh cosh tanh asinh acosh atanh
            tgamma lgamma erf erfc
    }
}

pub mod ffi {
    //! C's types and strings.
    pub use alloc_crate::ffi::{CString, FromVecWithNulError, IntoStringError, NulError};
    pub use core::ffi::*;
    crate::absent!("the GPU has no operating system": OsStr OsString);
}

pub mod os {
    //! Only the names of C's types.
    pub use core::ffi as raw;
}

pub mod sync {
    //! Sharing between threads.
    pub use alloc_crate::sync::{Arc, Weak};
    pub use core::sync::*;
    crate::absent! {
        "the GPU has no blocking locks or channels; use atomics":
        Barrier Condvar LazyLock Mutex MutexGuard Once OnceLock RwLock mpsc
    }
}

pub mod task {
    //! Asynchronous tasks.
    pub use alloc_crate::task::Wake;
    pub use core::task::*;
}

#[doc(hidden)]
pub mod rt {
    pub use core::panicking::{panic_display, panic_fmt};

    #[track_caller]
    pub const fn begin_panic(message: &'static str) -> ! {
        core::panicking::panic(message)
    }
}

/// Items that the host's library has. rustc quotes the condition of a configured-out item to whoever names the item.
macro_rules! absent {
    ($($why:literal: $($name:ident)*),*) => {$($(
        #[cfg(feature = $why)]
        pub mod $name {}
    )*)*};
}
pub(crate) use absent;

absent! {
    "the GPU has no call-stack walker": backtrace,
    "the GPU has no environment or command line": env,
    "the GPU has no files": fs path,
    "the GPU has no processes": process,
    "the GPU has no operating-system threads": thread
}

pub mod net {
    //! Network addresses.
    pub use core::net::*;
    crate::absent!("the GPU has no network": TcpListener TcpStream ToSocketAddrs UdpSocket);
}

pub mod panic {
    //! Panics, which always stop the launch.
    pub use core::panic::*;
    crate::absent!("the GPU has no unwinding": catch_unwind panic_any resume_unwind set_hook take_hook);
}

pub mod time {
    //! Spans of time.
    pub use core::time::*;
    crate::absent!("the GPU has no system clock; see cuda_device::debug::globaltimer": Instant SystemTime UNIX_EPOCH);
}
