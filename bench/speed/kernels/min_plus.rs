//! One squaring of a matrix of distances: the shortest way through any one other place.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
fn min_plus(distances: &[u32], mut out: DisjointSlice<u32>, n: usize) {
    let (from, to) = (thread::index_2d_row(), thread::index_2d_col());
    if from < n && to < n {
        let ways = (0..n).map(|via| distances[from * n + via] + distances[via * n + to]);
        scatter::put(&mut out, from * n + to, ways.min().unwrap_or(u32::MAX));
    }
}
