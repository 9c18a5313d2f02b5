//! One component of every entity in an archetype, in one allocation.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};

use crate::form::Form;
use crate::stamp::Stamps;
use crate::{ComponentId, Registry};

/// Room for rows of a component. Its archetype knows which rows hold values, and releases them.
pub(crate) struct Column {
    pub(crate) component: ComponentId,
    /// Dangling, but aligned, while `allocation` has no size.
    data: NonNull<u8>,
    allocation: Layout,
    size: usize,
    /// The offset and form of each field that holds a counted reference.
    counted: Box<[(usize, Form)]>,
    /// Writes to this component.
    pub(crate) stamps: Stamps,
}

impl Column {
    pub(crate) fn new(registry: &Registry, component: ComponentId) -> Self {
        let layout = registry.layout(component);
        let counted = registry.places(component).iter().filter(|place| place.form.is_counted());
        Self {
            component,
            data: layout.dangling_ptr(),
            allocation: Layout::from_size_align(0, layout.align()).expect("the alignment is a layout's"),
            size: layout.size(),
            counted: counted.map(|place| (place.offset, place.form)).collect(),
            stamps: Stamps::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn data(&self) -> NonNull<u8> {
        self.data
    }

    /// Makes room for `rows` in all, keeping what is there. The data may move.
    pub(crate) fn grow(&mut self, rows: usize) {
        self.stamps.cover(rows);
        let larger =
            self.size.checked_mul(rows).map(|size| Layout::from_size_align(size, self.allocation.align()));
        let Some(Ok(larger)) = larger else { alloc::handle_alloc_error(self.allocation) };
        if larger.size() <= self.allocation.size() {
            return;
        }
        // SAFETY: `larger` has a size, and `data` came from the allocator with `allocation` if that has one.
        let data = unsafe {
            match self.allocation.size() {
                0 => alloc::alloc(larger),
                _ => alloc::realloc(self.data.as_ptr(), self.allocation, larger.size()),
            }
        };
        self.data = NonNull::new(data).unwrap_or_else(|| alloc::handle_alloc_error(larger));
        self.allocation = larger;
    }

    /// # Safety
    /// There is room for `row`.
    #[inline(always)]
    unsafe fn at(&self, row: usize) -> *mut u8 {
        // SAFETY: the row is within the allocation.
        unsafe { self.data.as_ptr().add(row * self.size) }
    }

    /// Fills a row with zeroes and empty texts and lists, which is valid for every component.
    ///
    /// # Safety
    /// There is room for `row`, and it holds no value.
    pub(crate) unsafe fn blank(&mut self, row: usize) {
        // SAFETY: the row and its fields are within the allocation.
        unsafe {
            self.at(row).write_bytes(0, self.size);
            for &(offset, form) in &self.counted {
                form.initialize(self.at(row).add(offset));
            }
        }
    }

    /// Drops the value in a row.
    ///
    /// # Safety
    /// `row` holds a value, and from now on is treated as holding none.
    #[inline]
    pub(crate) unsafe fn release(&mut self, row: usize) {
        for &(offset, form) in &self.counted {
            // SAFETY: the row's value has a field of this form at this offset.
            unsafe { form.release(self.at(row).add(offset)) };
        }
    }

    /// Moves the value in `row` to `target_row` of the column whose data is `target`.
    ///
    /// # Safety
    /// `row` holds a value, and from now on is treated as holding none. `target` is the data of a column of
    /// the same component, where `target_row` is a different row that has room and holds no value.
    #[inline(always)]
    pub(crate) unsafe fn move_out(&mut self, row: usize, target: NonNull<u8>, target_row: usize) {
        // SAFETY: both rows are in bounds, of one size, and distinct.
        unsafe {
            ptr::copy_nonoverlapping(self.at(row), target.as_ptr().add(target_row * self.size), self.size)
        }
    }

    /// A column with room for `capacity` rows, that holds clones of the first `len` of these.
    ///
    /// # Safety
    /// The first `len` rows hold values, and `len <= capacity`.
    pub(crate) unsafe fn duplicate(&self, registry: &Registry, len: usize, capacity: usize) -> Self {
        let mut copy = Self::new(registry, self.component);
        copy.stamps = self.stamps.clone();
        copy.grow(capacity);
        // SAFETY: both columns have room for `len` rows, and counting each reference again makes a copy a clone.
        unsafe {
            ptr::copy_nonoverlapping(self.at(0), copy.at(0), len * self.size);
            for &(offset, form) in &self.counted {
                (0..len).for_each(|row| form.retain(self.at(row).add(offset)));
            }
        }
        copy
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        if self.allocation.size() > 0 {
            // SAFETY: `data` came from the allocator with this layout.
            unsafe { alloc::dealloc(self.data.as_ptr(), self.allocation) };
        }
    }
}
