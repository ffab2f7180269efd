//! The Levenshtein distance from one pattern to each word of 24 letters.
use cuda_device::{DisjointSlice, kernel};

const LETTERS: usize = 24;

#[kernel]
fn edit_distance(words: &[[u8; LETTERS]], pattern: &[u8], mut distances: DisjointSlice<u32>, length: usize) {
    let Some((distance, index)) = distances.get_mut_indexed() else { return };
    let word = words[index.get()];
    let mut row: [u32; LETTERS + 1] = core::array::from_fn(|j| j as u32);
    for (i, &wanted) in pattern[..length].iter().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], i as u32 + 1);
        for j in 1..=LETTERS {
            let substituted = diagonal + u32::from(word[j - 1] != wanted);
            diagonal = row[j];
            row[j] = substituted.min(row[j].min(row[j - 1]) + 1);
        }
    }
    *distance = row[LETTERS];
}
