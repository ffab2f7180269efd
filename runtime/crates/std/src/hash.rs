//! Hashing, and the hasher that `HashMap` uses unless told otherwise.
#![allow(deprecated)]
pub use core::hash::*;

/// SipHash-1-3 with keys of zero, as on the host.
#[derive(Clone, Debug, Default)]
pub struct DefaultHasher(SipHasher13);

impl DefaultHasher {
    /// A hasher that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Hasher for DefaultHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.finish()
    }
}

/// Builds [`DefaultHasher`]s. The GPU has no source of entropy, so they are the same in every launch.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RandomState;

impl RandomState {
    /// The only state there is.
    pub fn new() -> Self {
        Self
    }
}

impl BuildHasher for RandomState {
    type Hasher = DefaultHasher;

    fn build_hasher(&self) -> DefaultHasher {
        DefaultHasher::new()
    }
}
