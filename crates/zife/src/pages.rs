//! Memory for large tables: huge pages, and prefetching.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

pub(crate) const HUGE_PAGE: usize = 1 << 21;
/// From this many bytes on, clearing a huge page costs less than the faults of small ones.
const LARGE: usize = 1 << 18;

/// Zeroed items that start on a page, and cost nothing until they are touched.
pub(crate) struct Pages<T> {
    map: MmapMut,
    bytes: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub(crate) fn zeroed(length: usize) -> io::Result<Self> {
        let (bytes, mapped) = Self::sizes(length)?;
        let map = MmapMut::map_anon(mapped)?;
        #[cfg(target_os = "linux")]
        if mapped >= LARGE {
            // Only advice: the items are as good without it.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { map, bytes, items: PhantomData })
    }

    /// Adds zeroed items, up to this length.
    #[allow(unsafe_code)]
    pub(crate) fn grow(&mut self, length: usize) -> io::Result<()> {
        // A copy of a large table would take long, and double its memory meanwhile.
        #[cfg(target_os = "linux")]
        if self.bytes >= LARGE {
            let (bytes, mapped) = Self::sizes(length)?;
            // SAFETY: the map has no file whose end it could pass, and nothing borrows from it.
            unsafe { self.map.remap(mapped, memmap2::RemapOptions::new().may_move(true))? };
            self.bytes = bytes;
            return Ok(());
        }
        let mut larger = Self::zeroed(length)?;
        larger[..self.len()].copy_from_slice(self);
        *self = larger;
        Ok(())
    }

    /// The bytes of some items, and of their map, which is aligned only if it is whole huge pages.
    fn sizes(length: usize) -> io::Result<(usize, usize)> {
        let layout = std::alloc::Layout::array::<T>(length);
        let bytes = layout.map_err(|_| io::ErrorKind::OutOfMemory)?.size();
        Ok((bytes, if bytes < LARGE { bytes } else { bytes.next_multiple_of(HUGE_PAGE) }))
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[..self.bytes])
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[..self.bytes])
    }
}

/// Starts to fetch the cache line of an item, which need not exist.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults and changes nothing, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults and changes nothing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
