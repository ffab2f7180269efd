//! Many kinds of declaration in little code, for the fuzzers to damage.
#![no_std]
#![feature(abi_ptx)]

mod shapes {
    pub trait Area<Unit = u32>: Copy {
        const SIDES: usize;
        type Corner;
        fn area(&self) -> Unit;
        fn sides(&self) -> usize {
            Self::SIDES
        }
    }

    #[derive(Clone, Copy)]
    #[repr(C, align(8))]
    pub struct Grid<T, const N: usize>(pub [T; N]);

    impl<T: Copy + Into<u32>, const N: usize> Area for Grid<T, N>
    where
        [T; N]: Sized,
    {
        const SIDES: usize = N + 1;
        type Corner = (T, T);
        fn area(&self) -> u32 {
            self.0[0].into()
        }
    }
}
use shapes::{Area as Measure, *};

#[repr(u8)]
pub enum Choice<'a> {
    Nothing = 2,
    Call(&'a dyn Fn(u32) -> u32),
    Bits { value: Bits } = 1 << 3,
}

pub union Bits {
    whole: u32,
    halves: [u16; HALVES],
}

struct Guard(*mut u32);

impl Drop for Guard {
    fn drop(&mut self) {
        unsafe { *self.0 = Bits { whole: SCALE }.halves[1] as u32 }
    }
}

type Small = Grid<u8, { HALVES }>;
const HALVES: usize = 2;
static SCALE: u32 = 3;

fn small() -> impl Measure<u32> {
    let grid: Small = Grid([1, 2]);
    grid
}

#[unsafe(no_mangle)]
pub extern "ptx-kernel" fn plain(out: *mut u32, choice: Choice) {
    let _guard = Guard(out);
    if let Choice::Call(function) = choice {
        function(small().area() + small().sides() as u32);
    }
}

pub fn generic<T: Default, const N: usize, const ON: bool>(out: &mut [T; N]) {
    if ON {
        out[0] = T::default();
    }
}
