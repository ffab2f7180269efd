//! A radix-2 FFT of 512 points in shared memory, by a block of 256 threads.
#[path = "support/scatter.rs"]
mod scatter;
use core::ops::{Add, Mul, Sub};
use cuda_device::{DisjointSlice, SharedArray, kernel, thread};

const STAGES: u32 = 9;
const POINTS: usize = 1 << STAGES;

#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Complex(f32, f32);

impl Add for Complex {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Complex {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul for Complex {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self(self.0.mul_add(other.0, -(self.1 * other.1)), self.0.mul_add(other.1, self.1 * other.0))
    }
}

#[kernel]
fn fourier(signal: &[Complex], twiddles: &[Complex], mut spectrum: DisjointSlice<Complex>) {
    static mut WORK: SharedArray<Complex, POINTS> = SharedArray::UNINIT;
    let (own, start) = (thread::threadIdx_x() as usize, thread::blockIdx_x() as usize * POINTS);
    for i in [own, own + POINTS / 2] {
        unsafe { WORK[((i as u32).reverse_bits() >> (32 - STAGES)) as usize] = signal[start + i] };
    }
    for stage in 0..STAGES {
        thread::sync_threads();
        let half = 1 << stage;
        let low = own / half * 2 * half + own % half;
        let (a, b) = unsafe { (WORK[low], WORK[low + half] * twiddles[own % half * (POINTS / 2 / half)]) };
        unsafe { (WORK[low], WORK[low + half]) = (a + b, a - b) };
    }
    thread::sync_threads();
    for i in [own, own + POINTS / 2] {
        scatter::put(&mut spectrum, start + i, unsafe { WORK[i] });
    }
}
