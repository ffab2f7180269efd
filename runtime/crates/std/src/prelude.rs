//! The names that every module starts with.

/// What `alloc` and this crate add to each of `core`'s preludes.
mod additions {
    pub use self::without_vec_module::vec;
    pub use crate::borrow::ToOwned;
    pub use crate::boxed::Box;
    pub use crate::string::{String, ToString};
    pub use crate::vec::Vec;
    pub use crate::{dbg, eprint, eprintln, format, print, println, thread_local};

    /// A private module hides the public one, which leaves only the macro to export.
    #[allow(hidden_glob_reexports)]
    mod without_vec_module {
        mod vec {}
        pub use alloc_crate::*;
    }
}

macro_rules! preludes {
    ($($edition:ident)*) => {$(
        pub mod $edition {
            pub use super::additions::*;
            pub use core::prelude::$edition::*;
        }
    )*};
}
preludes!(v1 rust_2015 rust_2018 rust_2021 rust_2024);
