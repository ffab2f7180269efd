//! What every generated program uses: inputs, a digest of what it observes, and generic code to call.
use core::cell::Cell;
use core::future::Future;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};

pub struct Log(pub Cell<u64>);

impl Log {
    pub fn word(&self, word: u64) {
        self.0.set((self.0.get() ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29));
    }
}

pub trait Value: Copy {
    fn note(self, log: &Log);
}

/// A value that the compiler cannot know: half of the time one at an edge of its type.
pub trait Input: Copy + 'static {
    const EDGES: [Self; 32];
    fn from_noise(noise: u128) -> Self;

    #[inline(never)]
    fn input(lane: u32, salt: u32) -> Self {
        let mut noise = ((lane as u64) << 32 | salt as u64).wrapping_add(1).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        noise = (noise ^ noise >> 31).wrapping_mul(0x94D0_49BB_1331_11EB);
        noise ^= noise >> 29;
        match noise >> 62 {
            0 | 1 => Self::edge(noise as u32),
            2 => Self::from_noise((noise % 19) as u128),
            _ => Self::from_noise((noise as u128) << 64 | noise.rotate_left(17) as u128),
        }
    }

    fn edge(index: u32) -> Self {
        (&Self::EDGES)[index as usize % 32]
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Value for $type {
            fn note(self, log: &Log) {
                log.word(self as u64);
                if Self::BITS == 128 {
                    log.word((self as u128 >> 64) as u64);
                }
            }
        }
        impl Input for $type {
            const EDGES: [Self; 32] = {
                let (bits, top) = (Self::BITS as Self, (1 as Self) << (Self::BITS - 1));
                let (half, fives) = ((1 as Self) << (Self::BITS / 2), (u128::MAX / 3) as Self);
                [
                    0, 1, 2, 3, 7, 10, 100, 127, !0, !1, !2, !9, top, top + 1, top + 2, !top, !top - 1, !top / 2,
                    !top / 2 + 1, !(!top / 2), bits - 1, bits, bits + 1, half - 1, half, half + 1, !(half - 1),
                    half / 2, fives, !fives, (1u128 << 24 | 1) as Self, ((1u128 << 53 | 1) << (Self::BITS / 128 * 60)) as Self,
                ]
            };
            fn from_noise(noise: u128) -> Self {
                noise as Self
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($type:ident $bits:ident)*) => {$(
        impl Value for $type {
            /// Rust leaves a NaN's sign and payload open.
            fn note(self, log: &Log) {
                log.word(if self != self { 1 } else { self.to_bits() as u64 });
            }
        }
        impl Input for $type {
            const EDGES: [Self; 32] = {
                let (tiny, below_half) = (Self::from_bits(1), Self::from_bits((0.5 as Self).to_bits() - 1));
                [
                    0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, -2.5, 3.0, 0.1, below_half, 1.0 + Self::EPSILON,
                    1.0 / Self::EPSILON + 1.0, 127.5, -128.5, 255.5, 32768.0, 65536f64 as Self,
                    2147483648f64 as Self, -2147483649f64 as Self, 4294967296f64 as Self, (1u64 << 63) as Self,
                    (1u128 << 127) as Self, tiny, -Self::MIN_POSITIVE / 2.0, Self::MIN_POSITIVE, Self::MAX, Self::MIN,
                    Self::INFINITY, Self::NEG_INFINITY, Self::NAN,
                ]
            };
            fn from_noise(noise: u128) -> Self {
                let any = Self::from_bits(noise as $bits);
                if noise & 0x300 != 0x300 || any != any { (noise as i16) as Self / 8.0 } else { any }
            }
        }
    )*};
}
floats!(f16 u16 f32 u32 f64 u64);

impl Value for bool {
    fn note(self, log: &Log) {
        log.word(self as u64);
    }
}

impl Input for bool {
    const EDGES: [Self; 32] = {
        let mut edges = [false; 32];
        let mut index = 0;
        while index < 32 {
            edges[index] = index % 2 == 1;
            index += 1;
        }
        edges
    };
    fn from_noise(noise: u128) -> Self {
        noise & 1 == 1
    }
}

impl Value for char {
    fn note(self, log: &Log) {
        log.word(self as u64);
    }
}

impl Input for char {
    const EDGES: [Self; 32] = {
        let mut edges = ['\0'; 32];
        let special = ['\0', '0', '9', 'A', 'z', '\x7f', '\u{80}', '\u{7ff}', '\u{d7ff}', '\u{10000}', char::MAX];
        let mut index = 0;
        while index < 32 {
            edges[index] = special[index % special.len()];
            index += 1;
        }
        edges
    };
    fn from_noise(noise: u128) -> Self {
        char::from_u32(noise as u32 % 0x11_0000).unwrap_or('?')
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt)*))*) => {$(
        impl<$($type: Value),*> Value for ($($type,)*) {
            fn note(self, log: &Log) {
                $(self.$index.note(log);)*
            }
        }
    )*};
}
tuples!(() (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3));

impl<T: Value, const N: usize> Value for [T; N] {
    fn note(self, log: &Log) {
        let mut index = 0;
        while index < N {
            self[index].note(log);
            index += 1;
        }
    }
}

impl<T: Value> Value for Option<T> {
    fn note(self, log: &Log) {
        match self {
            Some(value) => value.note(log),
            None => log.word(0xA0),
        }
    }
}

impl<T: Value, E: Value> Value for Result<T, E> {
    fn note(self, log: &Log) {
        match self {
            Ok(value) => value.note(log),
            Err(error) => (0xE0u8, error).note(log),
        }
    }
}

/// Through memory, since a store of a register's low bits is an instruction of its own.
#[inline(always)]
pub fn note_stored(byte: u8, half: u16, word: u32, log: &Log) {
    let mut memory = (0, 0, 0);
    unsafe {
        (&raw mut memory.0).write_volatile(byte);
        (&raw mut memory.1).write_volatile(half);
        (&raw mut memory.2).write_volatile(word);
        (&raw const memory).read_volatile().note(log);
    }
}

/// Tells the log when it is dropped.
pub struct Noisy<'a, T: Value>(pub &'a Log, pub T);

impl<T: Value> Drop for Noisy<'_, T> {
    fn drop(&mut self) {
        self.1.note(self.0);
    }
}

pub fn call<A, R>(function: impl Fn(A) -> R, argument: A) -> R {
    function(argument)
}

#[inline(never)]
pub fn call_twice<A: Copy, R, F: FnMut(A) -> R>(mut function: F, argument: A) -> R {
    function(argument);
    function(argument)
}

/// Through a closure that is generic over more than it captures.
pub fn call_wrapped<const N: usize, A: Copy, R, F: FnOnce(A) -> R>(function: F, argument: A) -> R {
    let copies = [argument; N];
    (move || function(copies[N - 1]))()
}

#[inline(never)]
pub fn call_dyn<A, R>(function: &mut dyn FnMut(A) -> R, argument: A) -> R {
    function(argument)
}

pub trait Source<T> {
    fn get(&self) -> T;
}

pub trait Witness {
    fn tell(&self, log: &Log);
}

pub trait Holder<T>: Source<T> + Witness {
    fn put(&mut self, value: T);
}

/// A value of `T` behind one of `P`, so that its offset varies.
pub struct Padded<P, T>(pub P, pub T);

impl<P, T: Value> Source<T> for Padded<P, T> {
    fn get(&self) -> T {
        self.1
    }
}

impl<P: Value, T: Value> Witness for Padded<P, T> {
    fn tell(&self, log: &Log) {
        (self.0, self.1, size_of_val(self)).note(log);
    }
}

impl<P: Value, T: Value> Holder<T> for Padded<P, T> {
    fn put(&mut self, value: T) {
        self.1 = value;
    }
}

/// Is pending once.
pub struct Pause(pub bool);

impl Future for Pause {
    type Output = ();
    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        if core::mem::replace(&mut self.0, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// Drops the future where it stands if it is not ready by then.
pub fn poll_at_most<F: Future>(times: u8, future: F) -> Option<F::Output> {
    let mut future = pin!(future);
    for _ in 0..times {
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return Some(value);
        }
    }
    None
}

/// For a call whose destination is indexed by `index`.
#[inline(never)]
pub fn step_index<T>(index: &mut usize, length: usize, value: T) -> T {
    *index = (*index + 1) % length;
    value
}

/// For a call whose destination lies behind `pointer`.
pub fn retarget<P, T>(pointer: &mut *mut P, target: *mut P, value: T) -> T {
    *pointer = target;
    value
}

pub fn recurse<T: Copy>(depth: usize, mut value: T, other: &mut T) -> T {
    if depth == 0 {
        return value;
    }
    *other = recurse(depth - 1, *other, &mut value);
    value
}

pub union Overlay<A: Copy, B: Copy> {
    first: A,
    second: B,
}

impl<A: Copy, B: Copy> Overlay<A, B> {
    pub fn pass(first: A, second: B) -> A {
        let mut overlay = Overlay { second };
        overlay.first = first;
        unsafe { [overlay].map(|moved| moved.first)[0] }
    }
}

pub enum Either<L, R> {
    Neither,
    Left(L),
    Right(R),
    Both(R, L),
}

impl<L, R> Either<L, R> {
    pub fn choose(which: usize, left: L, right: R) -> Self {
        match which {
            0 => Self::Neither,
            1 => Self::Left(left),
            2 => Self::Right(right),
            _ => Self::Both(right, left),
        }
    }

    #[inline(never)]
    pub fn left_or(self, other: L) -> L {
        if let Self::Left(left) | Self::Both(_, left) = self { left } else { other }
    }
}

pub fn both<A, B>(first: Option<A>, second: Result<B, u8>) -> Result<(A, B), u32> {
    Ok((first.ok_or(1u8)?, second?))
}
