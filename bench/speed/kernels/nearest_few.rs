//! The eight least Hamming distances from each fingerprint to those of a library.
use cuda_device::{DisjointSlice, kernel};

type Fingerprint = [u64; 4];

#[kernel]
fn nearest_few(queries: &[Fingerprint], library: &[Fingerprint], mut out: DisjointSlice<[u32; 8]>, count: usize) {
    let Some((nearest, index)) = out.get_mut_indexed() else { return };
    let (query, mut best) = (queries[index.get()], [u32::MAX; 8]);
    for other in &library[..count] {
        let mut distance = query.iter().zip(other).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
        for kept in &mut best {
            (*kept, distance) = (distance.min(*kept), distance.max(*kept));
        }
    }
    *nearest = best;
}
