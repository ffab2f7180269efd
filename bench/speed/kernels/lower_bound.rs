//! Where each query belongs in a sorted table.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn lower_bound(table: &[u32], queries: &[u32], mut places: DisjointSlice<u32>, length: usize) {
    let Some((place, index)) = places.get_mut_indexed() else { return };
    let query = queries[index.get()];
    let (mut low, mut high) = (0, length);
    while low < high {
        let middle = (low + high) / 2;
        if table[middle] < query {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *place = low as u32;
}
