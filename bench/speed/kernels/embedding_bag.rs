//! Sums the rows of a table that each bag lists. A block takes a bag, and a thread a column.
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
fn embedding_bag(table: &[f32], rows: &[u32], starts: &[u32], mut out: DisjointSlice<f32>, width: usize) {
    let Some((sum, _)) = out.get_mut_indexed() else { return };
    let (bag, column) = (thread::blockIdx_x() as usize, thread::threadIdx_x() as usize);
    let listed = &rows[starts[bag] as usize..starts[bag + 1] as usize];
    *sum = listed.iter().fold(0.0, |sum, &row| sum + table[row as usize * width + column]);
}
