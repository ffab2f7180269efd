//! A table-driven cyclic checksum of many messages, a thread to each.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn checksum(text: &[u8], table: &[u32], mut sums: DisjointSlice<u32>, length: usize, _n: usize) {
    let Some((sum, index)) = sums.get_mut_indexed() else { return };
    let message = &text[index.get() * length..][..length];
    *sum = !message.iter().fold(!0u32, |sum, &byte| table[usize::from(sum as u8 ^ byte)] ^ (sum >> 8));
}
