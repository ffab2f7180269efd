#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]
mod gpu;

#[unsafe(no_mangle)]
pub extern "ptx-kernel" fn escape_time(points: &[[f32; 2]], out: &mut [u32], limit: u32) {
    let i = gpu::index();
    let Some(&[real, imaginary]) = points.get(i) else { return };
    let (mut x, mut y) = (0.0, 0.0);
    let escape = (0..limit).find(|_| {
        (x, y) = (x * x - y * y + real, 2.0 * x * y + imaginary);
        x * x + y * y > 4.0
    });
    out[i] = escape.unwrap_or(limit);
}
