static T: [u16; 2] = [1, 2];
#[unsafe(no_mangle)]
pub fn k(x: &mut [u32], n: i8, f: f32) {
    let i = x.len() % 2;
    let add = |v: u32| v + T[i] as u32;
    let p = (Some(n), [f; 2], "a\n");
    match p {
        (Some(-1..=3), [a, ..], s) => x[i] = add(a as u32 / s.len() as u32),
        _ => {}
    }
}
