fn twice(x: u64) -> u128 {
    u128::from(x) << 1
}

#[unsafe(no_mangle)]
pub fn k(out: *mut u128, n: u64, call: &dyn Fn(char) -> bool) {
    let function: fn(u64) -> u128 = twice;
    for i in 0..n {
        if call('é') {
            unsafe { *out.add(i as usize) = function(i) + [1, 2, 3][..].len() as u128 };
        }
    }
}
