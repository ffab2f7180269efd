//! Filters a signal with taps whose number is known only at run time.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn fir_filter(signal: &[f32], taps: &[f32], mut out: DisjointSlice<f32>, count: usize) {
    let Some((sample, index)) = out.get_mut_indexed() else { return };
    let recent = signal[index.get()..index.get() + count].iter().rev();
    *sample = recent.zip(taps).fold(0.0, |sum, (x, &tap)| x.mul_add(tap, sum));
}
