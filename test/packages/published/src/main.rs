//! Prints each case's name and its native results, as `mirc run` prints the kernel's.
fn main() {
    for (name, case) in published::CASES {
        println!("{name} out = {:?}", [0, 1, 2, 3].map(|thread| case(published::seed(thread))));
    }
}
