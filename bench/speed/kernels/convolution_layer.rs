//! A layer of a convolutional network: 3 by 3 filters over all channels, then a rectifier. A grid layer takes a filter.
#[path = "support/scatter.rs"]
mod scatter;
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
fn convolution_layer(input: &[f32], filters: &[f32], mut out: DisjointSlice<f32>, channels: usize, side: usize) {
    let (x, y, filter) = (thread::index_2d_col(), thread::index_2d_row(), thread::blockIdx_z() as usize);
    let inner = side - 2;
    if x >= inner || y >= inner {
        return;
    }
    let mut sum = 0.0f32;
    for channel in 0..channels {
        for dy in 0..3 {
            for dx in 0..3 {
                let weight = filters[(filter * channels + channel) * 9 + dy * 3 + dx];
                sum = input[(channel * side + y + dy) * side + x + dx].mul_add(weight, sum);
            }
        }
    }
    scatter::put(&mut out, (filter * inner + y) * inner + x, sum.max(0.0));
}
