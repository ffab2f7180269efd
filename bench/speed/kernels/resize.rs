//! Scales an RGB image with bilinear filtering.
use cuda_device::{DisjointSlice, kernel};

fn mix(a: f32, b: f32, weight: f32) -> f32 {
    (b - a).mul_add(weight, a)
}

#[kernel]
fn resize(image: &[[u8; 3]], mut out: DisjointSlice<[u8; 3]>, side: usize, new_side: usize, scale: f32) {
    let Some((pixel, index)) = out.get_mut_indexed() else { return };
    let (x, y) = ((index.get() % new_side) as f32 * scale, (index.get() / new_side) as f32 * scale);
    let (left, top) = (x as usize, y as usize);
    let (right, bottom) = ((left + 1).min(side - 1), (top + 1).min(side - 1));
    let (across, down) = (x - left as f32, y - top as f32);
    *pixel = core::array::from_fn(|channel| {
        let at = |row: usize, col: usize| f32::from(image[row * side + col][channel]);
        mix(mix(at(top, left), at(top, right), across), mix(at(bottom, left), at(bottom, right), across), down) as u8
    });
}
