pub struct Guard<T>(T, Option<&'static u8>);

impl<T> Drop for Guard<T> {
    fn drop(&mut self) {
        self.1 = Some(&7);
    }
}

#[unsafe(no_mangle)]
pub fn k(n: i16) {
    let _guard = Guard(-n as f64 * const { 1.5 }, None);
}
