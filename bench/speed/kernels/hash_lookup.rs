//! Looks each key up in a table with linear probing, whose size is a power of two. Zero marks an empty slot.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn hash_lookup(slots: &[u32], values: &[u32], keys: &[u32], mut out: DisjointSlice<u32>, size: usize) {
    let Some((found, index)) = out.get_mut_indexed() else { return };
    let key = keys[index.get()];
    let mut slot = (key.wrapping_mul(0x9e37_79b1) >> 8) as usize & (size - 1);
    *found = loop {
        match slots[slot] {
            0 => break u32::MAX,
            other if other == key => break values[slot],
            _ => slot = (slot + 1) & (size - 1),
        }
    };
}
