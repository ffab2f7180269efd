//! The force on each atom from those in its list of neighbours that are within range.
use cuda_device::{DisjointSlice, kernel};

#[repr(C, align(16))]
struct Atom {
    position: [f32; 3],
    strength: f32,
}

#[kernel]
fn lennard_jones(atoms: &[Atom], lists: &[u32], mut forces: DisjointSlice<[f32; 3]>, neighbours: usize, n: usize) {
    let Some((force, index)) = forces.get_mut_indexed() else { return };
    let (i, mut sum) = (index.get(), [0.0; 3]);
    let own = atoms[i].position;
    for other in (0..neighbours).map(|j| &atoms[lists[j * n + i] as usize]) {
        let offset: [f32; 3] = core::array::from_fn(|axis| own[axis] - other.position[axis]);
        let square = offset.iter().fold(0.5, |square, &d| d.mul_add(d, square));
        if square < 16.0 {
            let inverse = 1.0 / square;
            let sixth = inverse * inverse * inverse;
            let push = other.strength * inverse * sixth * sixth.mul_add(2.0, -1.0);
            sum = core::array::from_fn(|axis| offset[axis].mul_add(push, sum[axis]));
        }
    }
    *force = sum;
}
