//! Sums what each tree of a forest says of a sample. A tree is complete, and laid out as a heap.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn decision_forest(
    samples: &[f32],
    features: &[u32],
    values: &[f32],
    mut out: DisjointSlice<f32>,
    width: usize,
    trees: usize,
    depth: usize,
) {
    let Some((total, index)) = out.get_mut_indexed() else { return };
    let sample = &samples[index.get() * width..][..width];
    let mut sum = 0.0;
    for tree in 0..trees {
        let (root, mut node) = (tree << (depth + 1), 1);
        for _ in 0..depth {
            node = 2 * node + usize::from(sample[features[root + node] as usize] > values[root + node]);
        }
        sum += values[root + node];
    }
    *total = sum;
}
