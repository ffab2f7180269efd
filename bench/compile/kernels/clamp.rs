#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]
mod gpu;

#[unsafe(no_mangle)]
pub extern "ptx-kernel" fn clamp(values: &mut [f32], low: f32, high: f32) {
    if let Some(value) = values.get_mut(gpu::index()) {
        *value = value.max(low).min(high);
    }
}
