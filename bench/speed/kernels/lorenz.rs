//! Follows each point through the Lorenz system with the midpoint rule.
use core::array::from_fn;
use cuda_device::{DisjointSlice, kernel};

type Point = [f64; 3];

fn velocity([x, y, z]: Point) -> Point {
    [10.0 * (y - x), x.mul_add(28.0 - z, -y), x.mul_add(y, -2.5 * z)]
}

fn moved(point: Point, velocity: Point, time: f64) -> Point {
    from_fn(|axis| velocity[axis].mul_add(time, point[axis]))
}

#[kernel]
fn lorenz(starts: &[Point], mut ends: DisjointSlice<Point>, time: f64, steps: usize) {
    let Some((end, index)) = ends.get_mut_indexed() else { return };
    *end = (0..steps).fold(starts[index.get()], |p, _| moved(p, velocity(moved(p, velocity(p), time / 2.0)), time));
}
