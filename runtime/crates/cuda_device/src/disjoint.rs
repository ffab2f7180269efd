//! Output that every thread can write without `unsafe`.
use crate::index::{Index1D, IndexSpace, Runtime2DIndex, ThreadIndex};
use core::marker::PhantomData;

/// A writable slice of which each thread reaches its own element.
///
/// As a kernel's parameter it is a pointer and a length, and for [`Runtime2DIndex`] a `u32` row width too.
#[mirc::slice]
#[repr(C)]
pub struct DisjointSlice<'a, T, Space: IndexSpace = Index1D> {
    pointer: *mut T,
    len: usize,
    extent: Space::Extent,
    borrows: PhantomData<&'a mut [T]>,
}

unsafe impl<T: Send, Space: IndexSpace> Send for DisjointSlice<'_, T, Space> {}

impl<'a, T, Space: IndexSpace> DisjointSlice<'a, T, Space> {
    /// Views memory that has this extent, such as a row width.
    ///
    /// # Safety
    /// The elements must be valid for `'a`, and be reached only through slices of the same start, space and extent.
    #[inline(always)]
    pub unsafe fn from_raw_parts_with_space(pointer: *mut T, len: usize, extent: Space::Extent) -> Self {
        Self { pointer, len, extent, borrows: PhantomData }
    }

    /// This thread's element, unless the index is not valid, is out of range, or was made for another row width.
    #[inline(always)]
    pub fn get_mut(&mut self, index: ThreadIndex<'_, Space>) -> Option<&mut T> {
        if index.position < self.len && (size_of::<Space::Extent>() == 0 || index.extent == self.extent) {
            Some(unsafe { self.get_unchecked_mut(index.position) })
        } else {
            None
        }
    }

    /// This thread's element, if it has one, and its index.
    #[inline(always)]
    pub fn get_mut_indexed<'kernel>(&mut self) -> Option<(&mut T, ThreadIndex<'kernel, Space>)> {
        match ThreadIndex::of_this_thread(self.extent) {
            Some(index) if index.position < self.len => {
                Some((unsafe { self.get_unchecked_mut(index.position) }, index))
            }
            _ => None,
        }
    }

    /// Any element.
    ///
    /// # Safety
    /// `position` must be in range, and no other thread may use that element meanwhile.
    #[inline(always)]
    pub unsafe fn get_unchecked_mut(&mut self, position: usize) -> &mut T {
        unsafe { &mut *self.pointer.add(position) }
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The address of the first element.
    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.pointer
    }
}

impl<'a, T, Space: IndexSpace<Extent = ()>> DisjointSlice<'a, T, Space> {
    /// Views memory.
    ///
    /// # Safety
    /// As for [`Self::from_raw_parts_with_space`].
    #[inline(always)]
    pub unsafe fn from_raw_parts(pointer: *mut T, len: usize) -> Self {
        unsafe { Self::from_raw_parts_with_space(pointer, len, ()) }
    }

    /// Views a slice.
    ///
    /// # Safety
    /// As for [`Self::from_raw_parts_with_space`].
    #[inline(always)]
    pub unsafe fn from_mut_slice(slice: &'a mut [T]) -> Self {
        unsafe { Self::from_raw_parts(slice.as_mut_ptr(), slice.len()) }
    }
}

impl<T> DisjointSlice<'_, T, Runtime2DIndex> {
    /// The number of elements in a row.
    #[inline(always)]
    pub fn row_width(&self) -> u32 {
        self.extent
    }
}
