//! One step of PageRank: each page collects from those that link to it.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn page_rank(starts: &[u32], sources: &[u32], ranks: &[f32], degrees: &[u32], mut out: DisjointSlice<f32>) {
    let Some((rank, index)) = out.get_mut_indexed() else { return };
    let mut sum = 0.0f32;
    for link in starts[index.get()]..starts[index.get() + 1] {
        let source = sources[link as usize] as usize;
        if degrees[source] != 0 {
            sum += ranks[source] / degrees[source] as f32;
        }
    }
    *rank = sum.mul_add(0.85, 0.15);
}
