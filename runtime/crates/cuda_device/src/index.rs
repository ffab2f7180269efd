//! Indices that no other thread of the launch has, which is what makes writing through one safe.
use crate::DisjointSlice;
use crate::ops::thread::*;
use core::marker::PhantomData;

/// One element for each thread of a one-dimensional launch.
pub enum Index1D {}
/// One element for each thread of a two-dimensional launch, in rows of `STRIDE`.
pub enum Index2D<const STRIDE: usize> {}
/// One element for each thread of a two-dimensional launch, in rows whose width comes with the slice.
pub enum Runtime2DIndex {}
/// One element for each warp of a one-dimensional launch.
pub enum WarpIndex {}

/// A way to deal the elements of a slice out to threads.
///
/// # Safety
/// For one extent, no two threads may get the same position.
pub unsafe trait IndexSpace {
    /// What a slice must carry beside its length.
    type Extent: Copy + PartialEq;

    /// This thread's position, if it has one.
    fn position(extent: Self::Extent) -> Option<usize>;
}

#[inline(always)]
fn launch_is_flat() -> bool {
    (block_dim_z() | grid_dim_z()) == 1
}

#[inline(always)]
fn launch_is_a_line() -> bool {
    (block_dim_y() | grid_dim_y() | block_dim_z() | grid_dim_z()) == 1
}

#[inline(always)]
fn position_in_rows(width: u32) -> Option<usize> {
    let (row, col) = (index_2d_row(), index_2d_col());
    if launch_is_flat() & (col < width as usize) { Some(row * width as usize + col) } else { None }
}

unsafe impl IndexSpace for Index1D {
    type Extent = ();

    #[inline(always)]
    fn position((): ()) -> Option<usize> {
        if launch_is_a_line() { Some(index_2d_col()) } else { None }
    }
}

unsafe impl<const STRIDE: usize> IndexSpace for Index2D<STRIDE> {
    type Extent = ();

    #[inline(always)]
    fn position((): ()) -> Option<usize> {
        const { assert!(STRIDE <= u32::MAX as usize, "a row's width must fit in 32 bits") };
        position_in_rows(STRIDE as u32)
    }
}

unsafe impl IndexSpace for Runtime2DIndex {
    type Extent = u32;

    #[inline(always)]
    fn position(width: u32) -> Option<usize> {
        position_in_rows(width)
    }
}

unsafe impl IndexSpace for WarpIndex {
    type Extent = ();

    #[inline(always)]
    fn position((): ()) -> Option<usize> {
        let warps_per_block = block_dim_x().div_ceil(32) as usize;
        let warp = block_idx_x() as usize * warps_per_block + thread_idx_x() as usize / 32;
        if launch_is_a_line() & (thread_idx_x().is_multiple_of(32)) { Some(warp) } else { None }
    }
}

/// This thread's position in a [`DisjointSlice`]. It cannot be copied, nor handed to another thread.
pub struct ThreadIndex<'kernel, Space: IndexSpace = Index1D> {
    pub(crate) position: usize,
    pub(crate) extent: Space::Extent,
    stays_here: PhantomData<(&'kernel (), *mut Space)>,
}

const INVALID: usize = usize::MAX;

impl<Space: IndexSpace> ThreadIndex<'_, Space> {
    #[inline(always)]
    pub(crate) fn of_this_thread(extent: Space::Extent) -> Option<Self> {
        Space::position(extent).map(|position| Self { position, extent, stays_here: PhantomData })
    }

    /// The position as a number: `usize::MAX` unless the index [is valid](Self::is_valid).
    #[inline(always)]
    pub fn get(&self) -> usize {
        self.position
    }

    /// False if the launch has more dimensions than the index, so that threads would share it.
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.position != INVALID
    }

    /// Whether a slice of this length has an element for the thread.
    #[inline(always)]
    pub fn in_bounds(&self, len: usize) -> bool {
        self.position < len
    }
}

impl ThreadIndex<'_, Runtime2DIndex> {
    /// The thread's row.
    #[inline(always)]
    pub fn row(&self) -> usize {
        index_2d_row()
    }

    /// The thread's column.
    #[inline(always)]
    pub fn col(&self) -> usize {
        index_2d_col()
    }
}

/// The thread's position in a one-dimensional launch. In any other launch the index is not valid.
#[inline(always)]
pub fn index_1d<'kernel>() -> ThreadIndex<'kernel> {
    let position = if launch_is_a_line() { index_2d_col() } else { INVALID };
    ThreadIndex { position, extent: (), stays_here: PhantomData }
}

/// `row * STRIDE + col`, unless the column lies past the row's end or the launch has three dimensions.
#[inline(always)]
pub fn index_2d<'kernel, const STRIDE: usize>() -> Option<ThreadIndex<'kernel, Index2D<STRIDE>>> {
    ThreadIndex::of_this_thread(())
}

/// As [`index_2d`], with the row width of `slice`.
#[inline(always)]
pub fn index_2d_runtime<'kernel, T>(
    slice: &DisjointSlice<'_, T, Runtime2DIndex>,
) -> Option<ThreadIndex<'kernel, Runtime2DIndex>> {
    ThreadIndex::of_this_thread(slice.row_width())
}

/// The warp's number in a one-dimensional launch, for its first lane only.
#[inline(always)]
pub fn warp_index<'kernel>() -> Option<ThreadIndex<'kernel, WarpIndex>> {
    ThreadIndex::of_this_thread(())
}

/// The thread's position in the grid, along y.
#[inline(always)]
pub fn index_2d_row() -> usize {
    block_idx_y() as usize * block_dim_y() as usize + thread_idx_y() as usize
}

/// The thread's position in the grid, along x.
#[inline(always)]
pub fn index_2d_col() -> usize {
    block_idx_x() as usize * block_dim_x() as usize + thread_idx_x() as usize
}

/// What `#[kernel(launch_context = name)]` binds: the author's word that positions in the grid fit in 32 bits.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct LaunchContext;

impl LaunchContext {
    #[doc(hidden)]
    pub const OF_KERNEL: Self = Self;
}

/// A position along x, in 32 bits.
pub struct ThreadIndex32(u32);

impl ThreadIndex32 {
    /// The position as a number.
    #[inline(always)]
    pub fn get(&self) -> u32 {
        self.0
    }
}

/// A position along y and x, in 32 bits.
pub struct ThreadCoord2D32 {
    row: u32,
    col: u32,
}

impl ThreadCoord2D32 {
    /// The position along y.
    #[inline(always)]
    pub fn row(&self) -> u32 {
        self.row
    }

    /// The position along x.
    #[inline(always)]
    pub fn col(&self) -> u32 {
        self.col
    }
}

/// The low 32 bits of the thread's position along x.
#[inline(always)]
pub fn index_1d_u32(_: LaunchContext) -> ThreadIndex32 {
    ThreadIndex32(index_2d_col() as u32)
}

/// The low 32 bits of the thread's positions along y and x.
#[inline(always)]
pub fn coord_2d_u32(_: LaunchContext) -> ThreadCoord2D32 {
    ThreadCoord2D32 { row: index_2d_row() as u32, col: index_2d_col() as u32 }
}
