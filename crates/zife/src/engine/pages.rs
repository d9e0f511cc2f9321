//! Memory for large tables that are read at random: huge pages, and prefetching.

use std::io;
use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

const HUGE_PAGE: usize = 1 << 21;
/// From this many bytes on, clearing a huge page costs less than the faults of small ones.
const LARGE: usize = 1 << 18;

/// Zeroed words that start on a page, and cost nothing until they are touched.
pub(crate) struct Pages(MmapMut);

impl Pages {
    pub(crate) fn zeroed(words: usize) -> io::Result<Self> {
        let pages = MmapMut::map_anon(bytes(words))?;
        #[cfg(target_os = "linux")]
        if pages.len() >= LARGE {
            // Only advice: the words are as good without it.
            let _ = pages.advise(memmap2::Advice::HugePage);
        }
        Ok(Self(pages))
    }

    /// Makes room for at least this many words.
    #[allow(unsafe_code)]
    pub(crate) fn grow(&mut self, words: usize) -> io::Result<()> {
        // A copy of a large table would take long, and double its memory meanwhile.
        #[cfg(target_os = "linux")]
        if self.0.len() >= LARGE {
            let anywhere = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: the map has no file whose end it could pass, and nothing borrows from it.
            return unsafe { self.0.remap(bytes(words), anywhere) };
        }
        let mut larger = Self::zeroed(words)?;
        larger[..self.len()].copy_from_slice(self);
        *self = larger;
        Ok(())
    }
}

/// The system aligns a map to huge pages only if it is a whole number of them.
fn bytes(words: usize) -> usize {
    if 4 * words < LARGE { 4 * words } else { (4 * words).next_multiple_of(HUGE_PAGE) }
}

impl Deref for Pages {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Pages {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.0)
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
