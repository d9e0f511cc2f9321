//! A set of tiles that threads can add to, and that is emptied in order.

use std::sync::atomic::{AtomicU8, Ordering};

use fearless_simd::{Level, dispatch, prelude::*, u8x64, u32x8};

use super::map::Id;

const GROUP: usize = 64;

/// For each byte, the places of its set bits.
static SET_BITS: [[Id; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 1usize);
    while byte < 256 {
        let highest = byte.ilog2();
        table[byte] = table[byte - (1 << highest)];
        table[byte][byte.count_ones() as usize - 1] = highest;
        byte += 1;
    }
    table
};

/// A byte for each tile, so that threads can add tiles with plain stores.
pub(super) struct TileSet {
    groups: Vec<[AtomicU8; GROUP]>,
    /// The only groups that can hold a member, if they are few enough to be worth listing.
    suspects: Option<Vec<usize>>,
}

impl TileSet {
    pub(super) fn new() -> Self {
        Self { groups: vec![[const { AtomicU8::new(0) }; GROUP]], suspects: None }
    }

    /// A tile's flag is 1 if it is a member. Whoever sets one must also call [`Self::suspect`].
    #[inline(always)]
    pub(super) fn flags(&self) -> &[AtomicU8] {
        self.groups.as_flattened()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Id> {
        let members = (0..).zip(self.flags()).filter(|(_, flag)| flag.load(Ordering::Relaxed) != 0);
        members.map(|(id, _)| id)
    }

    pub(super) fn insert(&mut self, id: Id) {
        while id as usize / GROUP >= self.groups.len() {
            self.groups.push([const { AtomicU8::new(0) }; GROUP]);
        }
        *self.groups.as_flattened_mut()[id as usize].get_mut() = 1;
        self.suspect(1, [id]);
    }

    /// Notes some tiles, about `count` of them, whose flags may have been set.
    pub(super) fn suspect(&mut self, count: usize, ids: impl IntoIterator<Item = Id>) {
        match &mut self.suspects {
            Some(suspects) if 4 * (suspects.len() + count) < self.groups.len() => {
                suspects.extend(ids.into_iter().map(|id| id as usize / GROUP));
            }
            _ => self.suspects = None,
        }
    }

    /// Appends the members to a list, in order, and forgets them.
    pub(super) fn take(&mut self, list: &mut Vec<Id>, level: Level) {
        let mut suspects = self.suspects.take();
        suspects.iter_mut().for_each(|suspects| suspects.sort_unstable());
        dispatch!(level, simd => for index in 0..suspects.as_ref().map_or(self.groups.len(), Vec::len) {
            let group = suspects.as_ref().map_or(index, |suspects| suspects[index]);
            let mut bytes = [0; GROUP];
            for (byte, flag) in bytes.iter_mut().zip(&mut self.groups[group]) {
                *byte = std::mem::take(flag.get_mut());
            }
            let bits = u8x64::from_slice(simd, &bytes).simd_eq(1).to_bitmask();
            if bits == 0 {
                continue;
            }
            // Eight at a time, some of them spurious, is quicker than a loop of unknown length.
            let mut end = list.len();
            list.extend_from_slice(&[0; GROUP]);
            for (first, byte) in ((group * GROUP) as Id..).step_by(8).zip(bits.to_le_bytes()) {
                let ids = u32x8::load_array_ref(simd, &SET_BITS[usize::from(byte)]) + first;
                ids.store_slice(&mut list[end..end + 8]);
                end += byte.count_ones() as usize;
            }
            list.truncate(end);
        });
        self.suspects.insert(suspects.unwrap_or_default()).clear();
    }
}
