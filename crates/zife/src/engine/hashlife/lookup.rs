//! Finds the ids of many branches at once, which is most of HashLife's work.
//!
//! A look-up misses the cache twice, at the index and at the record. So a batch goes through
//! passes, each of which prefetches what the next will read, and the misses overlap. No pass takes
//! a branch on a key, as that would be a toss-up. The keys come in groups of `N`, so that every
//! loop is unrolled by as much.

use std::hint::select_unpredictable;

use super::Id;
use super::index::Probe;
use super::set::{Set, Shape};
use super::store::{Branches, Quarters};

/// The branches of a batch, between the passes.
#[derive(Default)]
pub(super) struct Lookups(Vec<Lookup>);

#[derive(Clone, Copy, Default)]
struct Lookup {
    key: [u64; 2],
    probe: Probe,
}

impl Lookups {
    /// Starts to look up the group of keys that each item stands for.
    #[inline(always)]
    pub(super) fn start<T, const N: usize>(
        &mut self,
        set: &Set,
        items: impl ExactSizeIterator<Item = T>,
        keys_of: impl Fn(Branches, T) -> [Quarters; N],
    ) {
        if self.0.len() < N * items.len() {
            self.0.resize(N * items.len(), Lookup::default());
        }
        let (branches, index) = (Branches::of(set), set.index());
        for (lookups, item) in self.0.as_chunks_mut::<N>().0.iter_mut().zip(items) {
            let keys = keys_of(branches, item);
            for (lookup, key) in lookups.iter_mut().zip(&keys) {
                *lookup = Lookup { key: halves(*key), probe: index.probe([halves(*key)]) };
            }
        }
    }

    /// Gives the ids of the keys, adding the branches that are new. There must be room.
    #[inline(always)]
    pub(super) fn finish<const N: usize>(&self, set: &mut Set, ids: &mut [Id]) {
        let lookups = &self.0[..ids.len()];
        // What is at a key's home is nearly always its branch, if there is one.
        let (branches, index) = (Branches::of(set), set.index());
        for (ids, lookups) in ids.as_chunks_mut::<N>().0.iter_mut().zip(lookups.as_chunks::<N>().0)
        {
            for (id, lookup) in ids.iter_mut().zip(lookups) {
                let guess = index.guess(lookup.probe);
                *id = select_unpredictable((guess as usize) < branches.len(), guess, 0);
                branches.prefetch(*id);
            }
        }
        let mut set = set.open(Shape::BRANCH);
        for (ids, lookups) in ids.chunks_mut(64 / N * N).zip(lookups.chunks(64 / N * N)) {
            let (branches, mut wrong) = (Branches::within(set.records()), 0u64);
            for (ids, lookups) in
                ids.as_chunks::<N>().0.iter().zip(lookups.as_chunks::<N>().0).rev()
            {
                for (&id, lookup) in ids.iter().zip(lookups).rev() {
                    let [low, high]: [u64; 2] = bytemuck::cast(branches.quarters(id));
                    let differences = low ^ lookup.key[0] | high ^ lookup.key[1];
                    wrong = 2 * wrong + u64::from(differences != 0);
                }
            }
            while wrong != 0 {
                let at = wrong.trailing_zeros() as usize;
                wrong &= wrong - 1;
                ids[at] =
                    set.intern(bytemuck::cast_slice(&lookups[at].key), lookups[at].probe) as Id;
            }
        }
    }
}

#[inline(always)]
fn halves([nw, ne, sw, se]: Quarters) -> [u64; 2] {
    bytemuck::cast([nw, ne, sw, se])
}
