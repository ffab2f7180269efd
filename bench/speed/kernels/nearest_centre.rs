//! The assignment step of k-means: the centre nearest to each point.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn nearest_centre(points: &[f32], centres: &[f32], mut labels: DisjointSlice<u32>, dimensions: usize, count: usize) {
    let Some((label, index)) = labels.get_mut_indexed() else { return };
    let point = &points[index.get() * dimensions..][..dimensions];
    let mut best = (0, f32::INFINITY);
    for (number, centre) in centres.chunks_exact(dimensions).take(count).enumerate() {
        let distance = point.iter().zip(centre).fold(0.0, |sum, (p, c)| (p - c).mul_add(p - c, sum));
        if distance < best.1 {
            best = (number, distance);
        }
    }
    *label = best.0 as u32;
}
