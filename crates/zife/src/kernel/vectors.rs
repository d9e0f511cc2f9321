//! Words that start on a cache line.

use std::ops::{Deref, DerefMut};

use crate::pages::{HUGE_PAGE, Pages};

const LINE_WORDS: usize = 8;

/// Words that start on a cache line, so that no vector straddles two.
pub(crate) struct Vectors(Memory);

enum Memory {
    Heap { words: Vec<u64>, start: usize },
    Pages(Pages<u64>),
}

impl Vectors {
    pub(crate) fn zeroed(length: usize) -> Self {
        if 8 * length >= HUGE_PAGE
            && let Ok(pages) = Pages::zeroed(length)
        {
            return Self(Memory::Pages(pages));
        }
        let mut words = vec![0; length + LINE_WORDS];
        let start = words.as_ptr().addr().wrapping_neg() / 8 % LINE_WORDS;
        words.truncate(start + length);
        Self(Memory::Heap { words, start })
    }
}

impl Default for Vectors {
    fn default() -> Self {
        Self(Memory::Heap { words: Vec::new(), start: 0 })
    }
}

impl Clone for Vectors {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl Deref for Vectors {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match &self.0 {
            Memory::Heap { words, start } => &words[*start..],
            Memory::Pages(pages) => pages,
        }
    }
}

impl DerefMut for Vectors {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        match &mut self.0 {
            Memory::Heap { words, start } => &mut words[*start..],
            Memory::Pages(pages) => pages,
        }
    }
}
