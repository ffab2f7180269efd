use cuda_device::DisjointSlice;

/// A checked store to any element. Each kernel that uses it gives an element to one thread.
#[track_caller]
pub fn put<T>(out: &mut DisjointSlice<T>, index: usize, value: T) {
    assert!(index < out.len());
    unsafe { *out.get_unchecked_mut(index) = value }
}
