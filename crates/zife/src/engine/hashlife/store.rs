//! Every node, within a memory limit: leaves and branches.

use super::collect::Keep;
use super::lookup::Lookups;
use super::set::{LEAF, MOST, Set, Shape, place};
use super::{EMPTY, Id, Poll, Stop};
use crate::pages::prefetch;

/// The result of a branch that has not been solved.
pub(super) const UNKNOWN: Id = !0;
/// The result of a branch that is waiting to be solved.
pub(super) const PENDING: Id = !1;
/// In the last two places of a key, it makes the branch a question, not a square.
pub(super) const QUESTION: Id = !0;

/// The records that a new set has room for.
const FIRST_CAPACITY: usize = 64;

/// North-west, north-east, south-west, south-east.
pub(super) type Quarters = [Id; 4];

/// One plane of a leaf, four rows to a word.
pub(super) type LeafPlane = [u64; 4];

/// Every node. Ids stay good until a collection that does not reach them.
pub(super) struct Store {
    pub(super) leaves: Set,
    pub(super) branches: Set,
    pub(super) lookups: Lookups,
    limit: u64,
}

impl Store {
    pub(super) fn new(planes: usize, limit: u64) -> Result<Self, Stop> {
        let set = |shape| Set::new(shape, FIRST_CAPACITY);
        Ok(Self {
            leaves: set(Shape::leaf(planes))?,
            branches: set(Shape::BRANCH)?,
            lookups: Lookups::default(),
            limit,
        })
    }

    pub(super) fn planes(&self) -> usize {
        self.leaves.shape().key / 8
    }

    /// A leaf's rows, in one plane after another. The lowest bit is the leftmost cell.
    #[inline]
    pub(super) fn leaf(&self, id: Id) -> &[u16] {
        let words = self.leaves.shape().record;
        bytemuck::cast_slice(&self.leaves.records()[place(id) * words..][..words])
    }

    /// The planes of every leaf, by its place.
    #[inline]
    pub(super) fn leaves(&self) -> &[LeafPlane] {
        let words = self.leaves.records().as_chunks::<8>().0;
        bytemuck::cast_slice(words)
    }

    #[inline]
    pub(super) fn branches(&self) -> Branches<'_> {
        Branches::of(&self.branches)
    }

    #[inline]
    pub(super) fn branches_mut(&mut self) -> BranchesMut<'_> {
        BranchesMut(self.branches.records_mut().as_chunks_mut().0)
    }

    /// Appends the ids of some leaves, for which there must be room.
    pub(super) fn intern_leaves(&mut self, planes: &[LeafPlane], ids: &mut Vec<Id>) {
        let id = |place| if place == 0 { EMPTY } else { place as Id | LEAF };
        self.leaves.intern(bytemuck::cast_slice(planes), |place| ids.push(id(place)));
    }

    /// Appends the ids of some branches, for which there must be room.
    pub(super) fn intern_branches(&mut self, keys: &[Quarters], ids: &mut Vec<Id>) {
        let first = ids.len();
        ids.resize(first + keys.len(), EMPTY);
        self.lookups.start(&self.branches, keys.iter(), |_, &key| [key]);
        self.lookups.finish::<1>(&mut self.branches, &mut ids[first..]);
    }

    /// The id of one leaf, given as rows, for which there must be room.
    pub(super) fn add_leaf(&mut self, rows: &[u16]) -> Id {
        let mut ids = Vec::with_capacity(1);
        self.intern_leaves(
            &rows.as_chunks::<16>().0.iter().map(|&rows| bytemuck::cast(rows)).collect::<Vec<_>>(),
            &mut ids,
        );
        ids[0]
    }

    /// The id of one branch, for which there must be room.
    pub(super) fn branch(&mut self, key: Quarters) -> Id {
        let mut id = EMPTY;
        self.branches.intern(&key, |place| id = place as Id);
        id
    }

    /// Makes room for more nodes. At the limit, it frees those that `roots` do not lead to.
    #[inline]
    pub(super) fn make_room(
        &mut self,
        leaves: usize,
        branches: usize,
        roots: &[Id],
        poll: Poll,
    ) -> Result<(), Stop> {
        if self.leaves.has_room(leaves) && self.branches.has_room(branches) {
            return Ok(());
        }
        self.grow_or_collect(leaves, branches, roots, poll)
    }

    #[cold]
    fn grow_or_collect(
        &mut self,
        leaves: usize,
        branches: usize,
        roots: &[Id],
        poll: Poll,
    ) -> Result<(), Stop> {
        match self.grow(leaves, branches, poll) {
            Err(Stop::Full) => {}
            other => return other,
        }
        for keep in [Keep::Half, Keep::Results] {
            self.collect(roots, keep, poll)?;
            if !self.is_crowded() {
                return self.grow(leaves, branches, poll);
            }
        }
        Err(Stop::Full)
    }

    /// Makes room for more nodes if the limit allows, and frees none.
    pub(super) fn grow(&mut self, leaves: usize, branches: usize, poll: Poll) -> Result<(), Stop> {
        grow(&mut self.leaves, leaves, self.limit.saturating_sub(bytes(&self.branches)), poll)?;
        grow(&mut self.branches, branches, self.limit.saturating_sub(bytes(&self.leaves)), poll)
    }

    /// Whether a collection has freed too little to be worth its time.
    fn is_crowded(&self) -> bool {
        [&self.leaves, &self.branches].iter().any(|set| {
            let can_grow = self.limit > bytes(&self.leaves) + bytes(&self.branches) + bytes(set);
            set.room() < set.capacity() / 4 && !can_grow
        })
    }
}

fn bytes(set: &Set) -> u64 {
    set.capacity() as u64 * set.shape().bytes() as u64
}

/// Makes room for `more` records in a set that may take `limit` bytes.
fn grow(set: &mut Set, more: usize, limit: u64, poll: Poll) -> Result<(), Stop> {
    if set.room() < more {
        let most = (limit / set.shape().bytes() as u64).min(MOST as u64) as usize;
        // Half of what is left stays free for the other set.
        let spare = most.saturating_sub(set.capacity()) / 2;
        // Growing means a new index, so a set grows fast while it is small and far from the limit.
        let usual = match set.capacity() {
            capacity if capacity > spare / 8 => capacity / 2,
            capacity if capacity < 1 << 18 => 3 * capacity,
            capacity => capacity,
        };
        let added = usual.max(more).min(spare);
        if set.room() + added < more || added < set.capacity() / 16 {
            return Err(Stop::Full);
        }
        set.grow(set.capacity() + added)?;
    }
    set.finish_index(poll)
}

/// Every branch: its quarters, and its result.
#[derive(Clone, Copy)]
pub(super) struct Branches<'a>(&'a [[Id; 5]]);

impl<'a> Branches<'a> {
    #[inline]
    pub(super) fn of(set: &'a Set) -> Self {
        Self::within(set.records())
    }

    #[inline]
    pub(super) fn within(records: &'a [u32]) -> Self {
        Self(records.as_chunks().0)
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn quarters(self, id: Id) -> Quarters {
        let [nw, ne, sw, se, _] = self.0[id as usize];
        [nw, ne, sw, se]
    }

    #[inline]
    pub(super) fn result(self, id: Id) -> Id {
        self.0[id as usize][4]
    }

    #[inline(always)]
    pub(super) fn results<const N: usize>(self, ids: &[Id; N]) -> [Id; N] {
        let mut results = *ids;
        for id in &mut results {
            *id = self.result(*id);
        }
        results
    }

    #[inline]
    pub(super) fn prefetch(self, id: Id) {
        prefetch(self.0.as_flattened(), 5 * id as usize);
        prefetch(self.0.as_flattened(), 5 * id as usize + 4);
    }

    #[inline(always)]
    pub(super) fn grandchildren(self, [nw, ne, sw, se]: Quarters) -> [Quarters; 4] {
        [self.quarters(nw), self.quarters(ne), self.quarters(sw), self.quarters(se)]
    }

    /// The four quarters of quarters that meet in the middle.
    #[inline]
    pub(super) fn centre(self, quarters: Quarters) -> Quarters {
        let [nw, ne, sw, se] = self.grandchildren(quarters);
        [nw[3], ne[2], sw[1], se[0]]
    }
}

/// Every branch, for writing results.
pub(super) struct BranchesMut<'a>(&'a mut [[Id; 5]]);

impl BranchesMut<'_> {
    #[inline]
    pub(super) fn shared(&self) -> Branches<'_> {
        Branches(self.0)
    }

    #[inline]
    pub(super) fn result(&self, id: Id) -> Id {
        self.0[id as usize][4]
    }

    #[inline]
    pub(super) fn set_result(&mut self, id: Id, result: Id) {
        self.0[id as usize][4] = result;
    }
}
