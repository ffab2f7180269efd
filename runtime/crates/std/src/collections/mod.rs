//! Collections, on the device's heap. `HashMap` and `HashSet` have the common methods of the host's, documented there.
pub use alloc_crate::collections::*;
pub use hash_map::HashMap;
pub use hash_set::HashSet;

pub mod hash_map;
pub mod hash_set;
mod table;

/// Declares iterators that turn each item of another into their own.
macro_rules! iterators {
    ($($name:ident[$($generic:tt),*] $($clone:ident)?: $inner:ty => $item:ty, |$each:pat_param| $turn:expr;)*) => {$(
        pub struct $name<$($generic),*>($inner);

        impl<$($generic),*> Iterator for $name<$($generic),*> {
            type Item = $item;

            fn next(&mut self) -> Option<$item> {
                let $each = self.0.next()?;
                Some($turn)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }
        }

        impl<$($generic),*> ExactSizeIterator for $name<$($generic),*> {}
        impl<$($generic),*> core::iter::FusedIterator for $name<$($generic),*> {}
        crate::collections::iterators!(@clone $name[$($generic),*] $($clone)?);
    )*};
    (@clone $name:ident $generics:tt) => {};
    (@clone $name:ident[$($generic:tt),*] $clone:ident) => {
        impl<$($generic),*> $clone for $name<$($generic),*> {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }
    };
}
pub(crate) use iterators;
