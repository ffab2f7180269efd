//! Atomics that are atomic among the threads of a block, of the device or of the whole system.
//!
//! The narrower the scope, the cheaper the ordering. `core::sync::atomic` works too, at system scope.
use crate::ops::atomic::*;
pub use crate::ops::atomic::{atom_add_bf16x2, atom_add_f16x2};
use core::cell::UnsafeCell;
pub use core::sync::atomic::Ordering as AtomicOrdering;

const BLOCK: u32 = 0;
const DEVICE: u32 = 1;
const SYSTEM: u32 = 2;

/// A number that threads within `SCOPE` may update at the same time. Use it by an alias such as [`DeviceAtomicU32`].
#[repr(transparent)]
pub struct Atomic<T, const SCOPE: u32>(UnsafeCell<T>);

unsafe impl<T: Send, const SCOPE: u32> Sync for Atomic<T, SCOPE> {}

impl<T, const SCOPE: u32> Atomic<T, SCOPE> {
    /// Starts with this value.
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// Views memory as an atomic.
    ///
    /// # Safety
    /// `pointer` must be valid and aligned for `'a`, and every access meanwhile must be atomic or synchronised.
    #[inline(always)]
    pub const unsafe fn from_ptr<'a>(pointer: *mut T) -> &'a Self {
        unsafe { &*(pointer as *const Self) }
    }

    /// The address of the value.
    #[inline(always)]
    pub const fn as_ptr(&self) -> *mut T {
        self as *const Self as *mut T
    }
}

/// Calls a row, which takes its ordering as a constant.
macro_rules! ordered {
    ($ordering:expr, $row:ident($($argument:expr),*)) => {
        ordered!($ordering, $row($($argument),*), Relaxed 0, Acquire 1, Release 2, AcqRel 3)
    };
    ($ordering:expr, $row:ident $arguments:tt, $($name:ident $number:literal),* $(; $refused:pat => $why:literal)?) => {
        match $ordering {
            $(AtomicOrdering::$name => ordered!(@call $row $arguments $number),)*
            $($refused => panic!($why),)?
            _ => ordered!(@call $row $arguments 4),
        }
    };
    (@call $row:ident ($($argument:expr),*) $number:literal) => {
        unsafe { $row($($argument,)* $number, SCOPE) }
    };
}

macro_rules! updates {
    ($type:ident: $($meaning:literal $name:ident $row:ident),*) => {$(
        #[doc = concat!($meaning, ", and gives the old value.")]
        #[inline(always)]
        pub fn $name(&self, value: $type, ordering: AtomicOrdering) -> $type {
            ordered!(ordering, $row(self.as_ptr(), value))
        }
    )*};
}

macro_rules! atomics {
    ($($type:ident, $block:ident $device:ident $system:ident, $load:ident $store:ident $swap:ident $add:ident,
        $negate:expr;)*) => {$(
        #[doc = concat!("An atomic `", stringify!($type), "` for the threads of one block.")]
        pub type $block = Atomic<$type, BLOCK>;
        #[doc = concat!("An atomic `", stringify!($type), "` for all threads of the GPU.")]
        pub type $device = Atomic<$type, DEVICE>;
        #[doc = concat!("An atomic `", stringify!($type), "` for the host and every GPU.")]
        pub type $system = Atomic<$type, SYSTEM>;

        impl<const SCOPE: u32> Atomic<$type, SCOPE> {
            /// Reads the value. Panics if the ordering is `Release` or `AcqRel`.
            #[inline(always)]
            pub fn load(&self, ordering: AtomicOrdering) -> $type {
                ordered!(ordering, $load(self.as_ptr()), Relaxed 0, Acquire 1;
                    AtomicOrdering::Release | AtomicOrdering::AcqRel => "a load cannot release")
            }

            /// Writes the value. Panics if the ordering is `Acquire` or `AcqRel`.
            #[inline(always)]
            pub fn store(&self, value: $type, ordering: AtomicOrdering) {
                ordered!(ordering, $store(self.as_ptr(), value), Relaxed 0, Release 2;
                    AtomicOrdering::Acquire | AtomicOrdering::AcqRel => "a store cannot acquire")
            }

            updates!($type: "Replaces" swap $swap, "Adds" fetch_add $add);

            /// Subtracts, and gives the old value.
            #[inline(always)]
            pub fn fetch_sub(&self, value: $type, ordering: AtomicOrdering) -> $type {
                self.fetch_add($negate(value), ordering)
            }
        }
    )*};
}

atomics! {
    u32, BlockAtomicU32 DeviceAtomicU32 SystemAtomicU32,
        atomic_load_u32 atomic_store_u32 atomic_swap_u32 atomic_add_u32, u32::wrapping_neg;
    i32, BlockAtomicI32 DeviceAtomicI32 SystemAtomicI32,
        atomic_load_i32 atomic_store_i32 atomic_swap_i32 atomic_add_i32, i32::wrapping_neg;
    u64, BlockAtomicU64 DeviceAtomicU64 SystemAtomicU64,
        atomic_load_u64 atomic_store_u64 atomic_swap_u64 atomic_add_u64, u64::wrapping_neg;
    i64, BlockAtomicI64 DeviceAtomicI64 SystemAtomicI64,
        atomic_load_i64 atomic_store_i64 atomic_swap_i64 atomic_add_i64, i64::wrapping_neg;
    f16, BlockAtomicF16 DeviceAtomicF16 SystemAtomicF16,
        atomic_load_f16 atomic_store_f16 atomic_swap_f16 atomic_add_f16, core::ops::Neg::neg;
    f32, BlockAtomicF32 DeviceAtomicF32 SystemAtomicF32,
        atomic_load_f32 atomic_store_f32 atomic_swap_f32 atomic_add_f32, core::ops::Neg::neg;
    f64, BlockAtomicF64 DeviceAtomicF64 SystemAtomicF64,
        atomic_load_f64 atomic_store_f64 atomic_swap_f64 atomic_add_f64, core::ops::Neg::neg;
}

/// PTX orders an exchange alike whether it succeeds or fails, so it takes the weakest ordering that implies both.
#[inline(always)]
fn covering(success: AtomicOrdering, failure: AtomicOrdering) -> AtomicOrdering {
    use AtomicOrdering::*;
    match (success, failure) {
        (_, Release | AcqRel) => panic!("a failed exchange cannot release"),
        (_, SeqCst) => SeqCst,
        (Relaxed, Acquire) => Acquire,
        (Release, Acquire) => AcqRel,
        _ => success,
    }
}

macro_rules! integer_atomics {
    ($($type:ident, $and:ident $or:ident $xor:ident $min:ident $max:ident $exchange:ident;)*) => {$(
        impl<const SCOPE: u32> Atomic<$type, SCOPE> {
            updates! {
                $type: "Applies `&`" fetch_and $and, "Applies `|`" fetch_or $or, "Applies `^`" fetch_xor $xor,
                "Keeps the lesser" fetch_min $min, "Keeps the greater" fetch_max $max
            }

            /// Writes `new` if the value is `current`. Gives the old value, as `Ok` if it was replaced.
            #[inline(always)]
            pub fn compare_exchange(
                &self,
                current: $type,
                new: $type,
                success: AtomicOrdering,
                failure: AtomicOrdering,
            ) -> Result<$type, $type> {
                let (old, replaced) = ordered!(covering(success, failure), $exchange(self.as_ptr(), current, new));
                if replaced { Ok(old) } else { Err(old) }
            }
        }
    )*};
}

integer_atomics! {
    u32, atomic_and_u32 atomic_or_u32 atomic_xor_u32 atomic_min_u32 atomic_max_u32 atomic_compare_exchange_u32;
    i32, atomic_and_i32 atomic_or_i32 atomic_xor_i32 atomic_min_i32 atomic_max_i32 atomic_compare_exchange_i32;
    u64, atomic_and_u64 atomic_or_u64 atomic_xor_u64 atomic_min_u64 atomic_max_u64 atomic_compare_exchange_u64;
    i64, atomic_and_i64 atomic_or_i64 atomic_xor_i64 atomic_min_i64 atomic_max_i64 atomic_compare_exchange_i64;
}
