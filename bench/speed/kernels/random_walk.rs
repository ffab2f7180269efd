//! Counts the steps that a random walk takes to leave a square, up to a limit.
use cuda_device::{DisjointSlice, kernel};

struct Xorshift(u32);

impl Iterator for Xorshift {
    type Item = u32;
    fn next(&mut self) -> Option<u32> {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        Some(self.0)
    }
}

#[kernel]
fn random_walk(seeds: &[u32], mut lengths: DisjointSlice<u32>, radius: i32, limit: usize) {
    let Some((length, index)) = lengths.get_mut_indexed() else { return };
    let places = Xorshift(seeds[index.get()] | 1).scan((0i32, 0i32), |(x, y), bits| {
        match bits >> 30 {
            0 => *x += 1,
            1 => *x -= 1,
            2 => *y += 1,
            _ => *y -= 1,
        }
        Some((*x, *y))
    });
    *length = places.take(limit).take_while(|(x, y)| x.abs().max(y.abs()) < radius).count() as u32;
}
