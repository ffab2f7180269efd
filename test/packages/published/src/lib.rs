//! One function for each published crate. The same code runs natively and as a kernel.
#![no_std]
extern crate alloc;

use alloc::vec::Vec;
use core::hash::{BuildHasherDefault, Hasher};

pub fn seed(thread: u64) -> u64 {
    thread.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ 0x1234
}

fn mix(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |hash, word| (hash.rotate_left(7) ^ word).wrapping_mul(0x100_0000_01b3))
}

fn mix_bytes(bytes: &[u8]) -> u64 {
    mix(bytes.iter().map(|&byte| byte.into()))
}

fn real(seed: u64) -> f64 {
    (seed % 10_007) as f64 / 97.0 + 0.25
}

fn use_libm(seed: u64) -> u64 {
    use libm::*;
    let (x, y) = (real(seed), real(seed) as f32);
    let wide = [sin(x), cos(x * 1e22), tan(x), exp(x), log(x), pow(x, 2.5), cbrt(x), atan2(x, -3.0), tgamma(x), erf(x)];
    let narrow = [sinf(y), expf(-y), log2f(y), powf(y, 0.3), hypotf(y, 2.0), fmodf(y, 0.7), sqrtf(y), j0f(y)];
    mix(wide.map(f64::to_bits)) ^ mix(narrow.map(|value| value.to_bits().into()))
}

fn use_sha2(seed: u64) -> u64 {
    use sha2::{Digest, Sha256, Sha512};
    let mut hasher = Sha256::new();
    for i in 0..20 {
        hasher.update(seed.wrapping_add(i).to_le_bytes());
    }
    mix_bytes(&Sha512::digest(hasher.finalize()))
}

fn use_num_complex(seed: u64) -> u64 {
    use num_complex::Complex;
    let z = Complex::new(real(seed) / 50.0, -0.75);
    let w = (z.powi(5) / z.conj() + z.exp()).sqrt() * Complex::from_polar(2.0, z.arg());
    let gaussian = Complex::new(seed as i16 as i64, 7) * Complex::i() % Complex::new(5, 3);
    mix([w.re.to_bits(), w.im.to_bits(), gaussian.norm_sqr() as u64])
}

fn use_num_traits(seed: u64) -> u64 {
    use num_traits::{Float, Num, NumCast, PrimInt, ToPrimitive};
    fn bits<T: PrimInt>(value: T) -> u64 {
        let narrowed: Option<u8> = NumCast::from(value);
        value.rotate_left(3).leading_zeros() as u64 + narrowed.unwrap_or(9) as u64
    }
    fn curve<T: Float>(x: T) -> u64 {
        x.mul_add(x, T::one()).ln().max(T::epsilon()).integer_decode().0
    }
    let parsed = <f64 as Num>::from_str_radix("-1f.8", 16).map_or(0, f64::to_bits);
    let integers = [bits(seed as i8), bits(seed as u32), bits((seed as i128) << 9)];
    mix(integers) ^ mix([curve(real(seed)), curve(real(seed) as f32), parsed, real(seed).to_u64().unwrap_or(0)])
}

fn use_rand_xoshiro(seed: u64) -> u64 {
    use rand_xoshiro::rand_core::{RngCore, SeedableRng};
    let mut wide = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    wide.jump();
    let mut narrow = rand_xoshiro::Xoroshiro64Star::seed_from_u64(wide.next_u64());
    let mut bytes = [0; 13];
    narrow.fill_bytes(&mut bytes);
    mix_bytes(&bytes) ^ wide.next_u64()
}

fn use_itertools(seed: u64) -> u64 {
    use itertools::{Itertools, iproduct, izip};
    let digits = || seed.to_le_bytes().into_iter().map(|byte| u64::from(byte % 10));
    let merged = [digits().sorted().collect_vec(), (0..5).collect_vec()].into_iter().kmerge().dedup();
    mix([
        mix(digits().tuple_windows().map(|(a, b, c)| a * b + c)),
        mix(iproduct!(digits(), 0..3).map(|(a, b)| a + b).interleave(digits().rev())),
        mix(izip!(digits(), 1.., digits().skip(1)).map(|(a, b, c)| a + b * c)),
        mix(digits().take(5).combinations(3).map(|chosen| chosen.iter().sum())),
        mix(merged),
        digits().minmax().into_option().map_or(0, |(low, high)| high - low),
        mix_bytes(digits().join("-").as_bytes()),
    ])
}

fn use_half(seed: u64) -> u64 {
    use half::{bf16, f16};
    let (half, brain) = (f16::from_f64(real(seed)), bf16::from_f32(real(seed) as f32 * 1e20));
    let tiny = f16::from_bits(seed as u16 & 0x3ff);
    mix([half.to_bits().into(), brain.to_f64().to_bits(), tiny.to_f32().to_bits().into(), (tiny < half).into()])
}

fn use_arrayvec(seed: u64) -> u64 {
    use core::fmt::Write;
    let mut values: arrayvec::ArrayVec<u8, 12> = seed.to_be_bytes().into_iter().collect();
    values.insert(2, 99);
    values.retain(|value| *value % 3 != 1);
    values.sort_unstable();
    let mut text = arrayvec::ArrayString::<40>::new();
    let fits = write!(text, "{values:?}").is_ok();
    mix_bytes(text.as_bytes()) ^ mix(values.drain(..).map(u64::from)) ^ u64::from(fits)
}

fn use_smallvec(seed: u64) -> u64 {
    let mut values = smallvec::SmallVec::<[u64; 4]>::new();
    values.extend((0..seed % 9 + 1).map(|i| seed >> i));
    values.insert(1, 5);
    mix([values.spilled().into(), values.swap_remove(0), mix(values)])
}

fn use_itoa(seed: u64) -> u64 {
    mix_bytes(itoa::Buffer::new().format(-i128::from(seed) * 1_000_003).as_bytes())
}

fn use_ryu(seed: u64) -> u64 {
    let mut buffer = ryu::Buffer::new();
    mix_bytes(buffer.format(f64::from_bits(seed >> 2)).as_bytes()) ^ mix_bytes(buffer.format(seed as f32).as_bytes())
}

fn use_siphasher(seed: u64) -> u64 {
    let mut hasher = siphasher::sip::SipHasher24::new_with_keys(seed, !seed);
    hasher.write(b"a message of no round length");
    hasher.finish()
}

fn use_hashbrown(seed: u64) -> u64 {
    let mut counts = hashbrown::HashMap::<u64, u64, BuildHasherDefault<siphasher::sip::SipHasher13>>::default();
    for i in 0..100 {
        *counts.entry((seed >> (i % 60)) % 37).or_default() += i;
    }
    counts.retain(|key, _| key % 5 != 0);
    let mut pairs: Vec<_> = counts.into_iter().collect();
    pairs.sort();
    mix(pairs.into_iter().map(|(key, count)| key << 32 | count))
}

fn use_num_rational(seed: u64) -> u64 {
    use num_rational::Ratio;
    let sum: Ratio<i64> = (1..12).map(|i| Ratio::new((seed % 50) as i64 - i, i + 1)).sum();
    mix([*sum.numer() as u64, *sum.denom() as u64, sum.round().to_integer() as u64])
}

fn use_rand_chacha(seed: u64) -> u64 {
    use rand_chacha::rand_core::{RngCore, SeedableRng};
    let mut random = rand_chacha::ChaCha20Rng::seed_from_u64(seed);
    mix((0..40).map(|_| random.next_u64()))
}

fn use_sha3(seed: u64) -> u64 {
    use sha3::Digest;
    mix_bytes(&sha3::Sha3_256::digest([seed as u8; 150]))
}

macro_rules! cases {
    ($($case:ident)*) => {
        pub const CASES: &[(&str, fn(u64) -> u64)] = &[$((stringify!($case), $case)),*];

        #[cfg(target_arch = "nvptx64")]
        mod kernels {
            use cuda_device::{DisjointSlice, kernel, thread};
            $(
                #[kernel]
                fn $case(mut out: DisjointSlice<u64>) {
                    let index = thread::index_1d();
                    let seed = super::seed(index.get() as u64);
                    if let Some(result) = out.get_mut(index) {
                        *result = super::$case(seed);
                    }
                }
            )*
        }
    };
}

cases! {
    use_libm use_sha2 use_num_complex use_num_traits use_rand_xoshiro use_itertools use_half
    use_arrayvec use_smallvec use_itoa use_ryu use_siphasher use_hashbrown use_num_rational use_rand_chacha use_sha3
}
