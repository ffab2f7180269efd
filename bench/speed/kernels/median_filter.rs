//! The median of each pixel's 3 by 3 neighbourhood, with the border repeated.
use cuda_device::{DisjointSlice, kernel};

#[kernel]
fn median_filter(image: &[f32], mut out: DisjointSlice<f32>, width: usize, height: usize) {
    let Some((median, index)) = out.get_mut_indexed() else { return };
    let (x, y) = ((index.get() % width) as i32, (index.get() / width) as i32);
    let (mut window, mut count) = ([0.0; 9], 0);
    for dy in -1..=1 {
        for dx in -1..=1 {
            let (row, col) = ((y + dy).clamp(0, height as i32 - 1), (x + dx).clamp(0, width as i32 - 1));
            window[count] = image[row as usize * width + col as usize];
            count += 1;
        }
    }
    for i in 0..5 {
        for j in i + 1..9 {
            if window[j] < window[i] {
                window.swap(i, j);
            }
        }
    }
    *median = window[4];
}
