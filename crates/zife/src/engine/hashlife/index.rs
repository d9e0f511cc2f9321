//! Finds a record's place from the hash of its key.
//!
//! A slot is a word: a place in its low bits, and in the rest some bits of the hash, its *tag*.
//! A search starts at the hash's *home* slot and goes on to the first unused one. What it finds or
//! adds is moved to the home, so for anything in recent use, one look there is enough.

use std::io;
use std::ops::Deref;

use crate::pages::{Pages, prefetch};

/// The slots for each place.
pub(super) const SLOTS: usize = 2;

/// Place 0 is never entered.
const UNUSED: u32 = 0;

/// Where to look for a key: its home in the high half, and its tag at the top of the low one.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe(u64);

impl Probe {
    #[inline(always)]
    fn home(self) -> usize {
        (self.0 >> 32) as usize
    }
}

/// An index that owns its slots, or borrows them, so that a loop can keep it in registers.
pub(super) struct Index<S> {
    slots: S,
    tag_bits: u32,
}

impl Index<Pages<u32>> {
    pub(super) fn new(places: usize) -> io::Result<Self> {
        let tag_bits = !(places.next_power_of_two() - 1) as u32;
        Ok(Self { slots: Pages::zeroed(SLOTS * places)?, tag_bits })
    }

    #[inline(always)]
    pub(super) fn shared(&self) -> Index<&[u32]> {
        Index { slots: &self.slots, tag_bits: self.tag_bits }
    }

    #[inline(always)]
    pub(super) fn open(&mut self) -> Index<&mut [u32]> {
        Index { slots: &mut self.slots, tag_bits: self.tag_bits }
    }
}

impl<S: Deref<Target = [u32]>> Index<S> {
    /// Hashes a key, and starts to fetch its home.
    #[inline(always)]
    pub(super) fn probe(&self, key: impl IntoIterator<Item = [u64; 2]>) -> Probe {
        let hash = key.into_iter().fold(0, |hash: u64, [low, high]| {
            let low = (low ^ hash.rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            low.wrapping_add(high.wrapping_mul(0xbf58_476d_1ce4_e5b9))
        });
        let probe = Probe((hash >> 32) * self.slots.len() as u64);
        prefetch(&self.slots, probe.home());
        probe
    }

    /// The place at a probe's home if it has the right tag, and else 0 or a number past every place.
    #[inline(always)]
    pub(super) fn guess(&self, probe: Probe) -> u32 {
        self.slots[probe.home()] ^ probe.0 as u32 & self.tag_bits
    }
}

impl Index<&mut [u32]> {
    /// The place that `is_wanted`. If there is none, `free` is entered and returned.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        probe: Probe,
        is_wanted: impl Fn(usize) -> bool,
        free: usize,
    ) -> usize {
        let (home, tag) = (probe.home(), probe.0 as u32 & self.tag_bits);
        let mut at = home;
        let place = loop {
            let slot = self.slots[at];
            if slot == UNUSED {
                break free;
            } else if slot & self.tag_bits == tag && is_wanted((slot ^ tag) as usize) {
                break (slot ^ tag) as usize;
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        };
        self.slots[at] = self.slots[home];
        self.slots[home] = place as u32 | tag;
        place
    }
}
