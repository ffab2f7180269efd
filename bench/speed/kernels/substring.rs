//! Counts the places in each line of a text at which a pattern starts.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn substring(text: &[u8], pattern: &[u8], mut counts: DisjointSlice<u32>, width: usize, length: usize) {
    let Some((count, index)) = counts.get_mut_indexed() else { return };
    let line = &text[index.get() * width..][..width];
    *count = line.windows(length).filter(|window| window.iter().zip(pattern).all(|(a, b)| a == b)).count() as u32;
}
