//! Attention for one query in each thread, with a running softmax.
use cuda_device::{DisjointSlice, kernel};

const DEPTH: usize = 16;
type Vector = [f32; DEPTH];

#[kernel]
fn attention(queries: &[Vector], keys: &[Vector], values: &[Vector], mut out: DisjointSlice<Vector>, count: usize) {
    let Some((result, index)) = out.get_mut_indexed() else { return };
    let query = queries[index.get()];
    let (mut top, mut total, mut sum) = (f32::NEG_INFINITY, 0.0f32, [0.0f32; DEPTH]);
    for (key, value) in keys.iter().zip(values).take(count) {
        let score = query.iter().zip(key).fold(0.0, |dot, (q, &k)| q.mul_add(k, dot));
        let higher = top.max(score);
        let (fade, weight) = ((top - higher).exp(), (score - higher).exp());
        (top, total) = (higher, total.mul_add(fade, weight));
        for (part, &v) in sum.iter_mut().zip(value) {
            *part = part.mul_add(fade, weight * v);
        }
    }
    *result = sum.map(|part| part / total);
}
