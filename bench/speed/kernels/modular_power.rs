//! Raises each number to a power, modulo a 32-bit number.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn modular_power(bases: &[u32], exponents: &[u32], mut out: DisjointSlice<u32>, modulus: u32) {
    let Some((power, index)) = out.get_mut_indexed() else { return };
    let times = |a: u32, b: u32| (u64::from(a) * u64::from(b) % u64::from(modulus)) as u32;
    let (mut base, mut exponent, mut result) = (bases[index.get()], exponents[index.get()], 1);
    while exponent != 0 {
        if exponent & 1 == 1 {
            result = times(result, base);
        }
        base = times(base, base);
        exponent >>= 1;
    }
    *power = result;
}
