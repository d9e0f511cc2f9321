//! Finds a tile by its place.
//!
//! Making a tile looks up six neighbours, of which some exist and some do not. In a general hash
//! table those unpredictable branches were a tenth of a glider's time. This one is kept so empty
//! that the first slot nearly always decides, either way without a branch.

use super::map::{Id, MISSING};
use super::tile::Place;

/// The least number of slots for each tile.
const SPARSENESS: usize = 4;

/// Open addressing. A tile is removed by building the index afresh.
pub(super) struct Index {
    slots: Vec<Id>,
    len: usize,
}

impl Index {
    /// An index of the tiles whose place is not [`Place::NOWHERE`].
    pub(super) fn of(places: &[Place]) -> Self {
        let slots = vec![MISSING; (SPARSENESS * places.len() + 1).next_power_of_two().max(1024)];
        let mut index = Self { slots, len: 0 };
        for id in (0..places.len() as Id).filter(|&id| places[id as usize] != Place::NOWHERE) {
            index.insert(id, places);
        }
        index
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn find(&self, place: Place, places: &[Place]) -> Id {
        self.slots[self.slot(place, places)]
    }

    /// Adds a tile that `places` has already.
    pub(super) fn insert(&mut self, id: Id, places: &[Place]) {
        if SPARSENESS * places.len() > self.slots.len() {
            self.slots = Vec::new();
            *self = Self::of(places);
        } else {
            let slot = self.slot(places[id as usize], places);
            (self.slots[slot], self.len) = (id, self.len + 1);
        }
    }

    /// The slot that holds a place's tile, or would.
    #[inline]
    fn slot(&self, place: Place, places: &[Place]) -> usize {
        const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03];
        let sum = (place.x as u64).wrapping_mul(ODD[0]).wrapping_add(place.y as u64);
        let mut slot = ((sum ^ sum >> 32).wrapping_mul(ODD[1]) >> 30) as usize;
        loop {
            slot &= self.slots.len() - 1;
            let id = self.slots[slot];
            let found = places[id as usize];
            let difference = (found.x ^ place.x | found.y ^ place.y) as u64;
            if difference.min(id.into()) == 0 {
                return slot;
            }
            slot += 1;
        }
    }
}
