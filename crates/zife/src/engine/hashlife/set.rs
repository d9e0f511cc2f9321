//! Records that are stored once each, and found by their keys.
//!
//! Records never move. After a collection, the marks say which places may be filled again.

use std::io;
use std::ops::Range;

use super::index::{Index, Probe, SLOTS};
use super::{EMPTY, Id, Poll, Stop};
use crate::pages::{Pages, prefetch};

/// The bit of an id that tells a leaf from a branch. The rest is its place in its set.
pub(super) const LEAF: Id = 1 << 31;

/// The most records. The ids above them are free to mean something else.
pub(super) const MOST: usize = LEAF as usize - 64;

/// The keys whose waits for memory overlap.
const GROUP: usize = 64;

/// The words of a record's key, and of the whole record.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub(super) key: usize,
    pub(super) record: usize,
}

impl Shape {
    pub(super) const BRANCH: Self = Self { key: 4, record: 5 };

    pub(super) const fn leaf(planes: usize) -> Self {
        Self { key: 8 * planes, record: 8 * planes }
    }

    #[inline(always)]
    fn key_at(self, records: &[u32], place: usize) -> &[u32] {
        &records[place * self.record..place * self.record + self.key]
    }

    /// The bytes for each record that a set has room for, with its index entry and marks.
    pub(super) fn bytes(self) -> usize {
        4 * self.record + 4 * SLOTS + 1
    }
}

/// Records with distinct keys. That of [`EMPTY`] is all zeros; others start as a key and ones.
pub(super) struct Set {
    shape: Shape,
    records: Pages<u32>,
    capacity: usize,
    len: usize,
    /// Every place before this one is in use. A later one is if it has a mark.
    next: usize,
    marks: Marks,
    index: Index<Pages<u32>>,
    /// The first place that is yet to be entered in a new index.
    unindexed: usize,
}

/// A bit for each place in a set.
#[derive(Default)]
pub(super) struct Marks {
    bits: Vec<u64>,
    len: usize,
}

impl Marks {
    /// Marks a record, and says whether that is news.
    #[inline]
    pub(super) fn insert(&mut self, id: Id) -> bool {
        let is_new = !self.contains(place(id));
        self.bits[place(id) / 64] |= 1 << (id % 64);
        self.len += usize::from(is_new);
        is_new
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn contains(&self, place: usize) -> bool {
        self.bits.get(place / 64).is_some_and(|word| word >> (place % 64) & 1 == 1)
    }
}

#[inline(always)]
pub(super) fn place(id: Id) -> usize {
    (id & !LEAF) as usize
}

impl Set {
    pub(super) fn new(shape: Shape, capacity: usize) -> io::Result<Self> {
        Ok(Self {
            shape,
            records: Pages::zeroed(capacity * shape.record)?,
            capacity,
            len: 1,
            next: 1,
            marks: Marks::default(),
            index: Index::new(capacity)?,
            unindexed: 0,
        })
    }

    pub(super) fn shape(&self) -> Shape {
        self.shape
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    /// The number of records that can still be added.
    pub(super) fn room(&self) -> usize {
        self.capacity - self.len
    }

    /// Whether so many records can be added at once.
    #[inline]
    pub(super) fn has_room(&self, records: usize) -> bool {
        records <= self.room() && self.unindexed == usize::MAX
    }

    /// The words of all records, by place.
    #[inline]
    pub(super) fn records(&self) -> &[u32] {
        &self.records
    }

    /// As [`Self::records`]. Keys must stay as they are.
    #[inline]
    pub(super) fn records_mut(&mut self) -> &mut [u32] {
        &mut self.records
    }

    /// Raises the capacity. [`Self::finish_index`] must follow.
    pub(super) fn grow(&mut self, capacity: usize) -> io::Result<()> {
        // An index tells places from tags only among as many records as it was made for.
        let index = Index::new(capacity)?;
        self.records.grow(capacity * self.shape.record)?;
        (self.capacity, self.index, self.unindexed) = (capacity, index, 0);
        Ok(())
    }

    /// Whether a place holds a record.
    pub(super) fn is_used(&self, place: usize) -> bool {
        place < self.next || self.marks.contains(place)
    }

    /// Marks for this set, with only [`EMPTY`] marked.
    pub(super) fn new_marks(&self) -> Marks {
        let mut marks = Marks { bits: vec![0; self.capacity.div_ceil(64)], len: 0 };
        marks.insert(EMPTY);
        marks
    }

    /// Frees every record without a mark. [`Self::finish_index`] must follow.
    pub(super) fn retain(&mut self, marks: Marks) -> io::Result<()> {
        (self.index, self.unindexed) = (Index::new(self.capacity)?, 0);
        self.len = marks.len;
        (self.next, self.marks) = (1, marks);
        Ok(())
    }

    /// Enters the records in a new index. If it is stopped, a later call goes on from there.
    pub(super) fn finish_index(&mut self, poll: Poll) -> Result<(), Stop> {
        while self.unindexed != usize::MAX {
            let end = self.next.max(64 * self.marks.bits.len()).min(self.capacity);
            let places = self.unindexed..end.min(self.unindexed + (1 << 16));
            self.unindexed = if places.end == end { usize::MAX } else { places.end };
            self.with_shape(
                #[inline(always)]
                |set, shape| set.index_places(shape, places),
            );
            if self.unindexed != usize::MAX {
                poll()?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn index_places(&mut self, shape: Shape, places: Range<usize>) {
        let (records, mut index) = (&*self.records, self.index.open());
        let mut probes = [Probe::default(); GROUP];
        for first in places.clone().step_by(GROUP) {
            let group = first..places.end.min(first + GROUP);
            for (probe, place) in probes.iter_mut().zip(group.clone()) {
                *probe = index.probe(pairs(shape.key_at(records, place)));
            }
            for (&probe, place) in probes.iter().zip(group) {
                if place != 0 && (place < self.next || self.marks.contains(place)) {
                    index.find(probe, |_| false, place);
                }
            }
        }
    }

    /// Compiles `work` apart for the common shapes.
    #[inline(always)]
    fn with_shape(&mut self, work: impl FnOnce(&mut Self, Shape)) {
        match self.shape {
            Shape::BRANCH => work(self, Shape::BRANCH),
            shape if shape == Shape::leaf(1) => work(self, Shape::leaf(1)),
            shape => work(self, shape),
        }
    }

    #[inline(always)]
    pub(super) fn index(&self) -> Index<&[u32]> {
        self.index.shared()
    }

    /// Opens it for adding records. `shape` is its own, which the caller may know as a constant.
    #[inline(always)]
    pub(super) fn open(&mut self, shape: Shape) -> Open<'_> {
        debug_assert!(shape == self.shape && self.unindexed == usize::MAX);
        let Self { records, index, next, len, marks, .. } = self;
        Open { shape, records, index: index.open(), next, len, marks }
    }

    /// Tells `found` the place of each key, adding the records that are new. There must be room.
    pub(super) fn intern(&mut self, keys: &[u32], mut found: impl FnMut(usize)) {
        self.with_shape(
            #[inline(always)]
            |set, shape| {
                let (mut set, mut probes) = (set.open(shape), [Probe::default(); GROUP]);
                for keys in keys.chunks(GROUP * shape.key) {
                    let probes = &mut probes[..keys.len() / shape.key];
                    for (probe, key) in probes.iter_mut().zip(keys.chunks_exact(shape.key)) {
                        *probe = set.index.probe(pairs(key));
                    }
                    for &probe in &*probes {
                        let guess = set.index.guess(probe) as usize * shape.record;
                        prefetch(set.records, guess.min(set.records.len() - 1));
                    }
                    for (&probe, key) in probes.iter().zip(keys.chunks_exact(shape.key)) {
                        found(set.intern(key, probe));
                    }
                }
            },
        );
    }
}

/// A set that records are being added to.
pub(super) struct Open<'a> {
    shape: Shape,
    records: &'a mut [u32],
    index: Index<&'a mut [u32]>,
    next: &'a mut usize,
    len: &'a mut usize,
    marks: &'a Marks,
}

impl Open<'_> {
    #[inline(always)]
    pub(super) fn records(&self) -> &[u32] {
        self.records
    }

    /// The place of a key, whose record is added if it is new. There must be room.
    #[inline(always)]
    pub(super) fn intern(&mut self, key: &[u32], probe: Probe) -> usize {
        let (shape, records) = (self.shape, &*self.records);
        let has_key = |place| same(shape.key_at(records, place), key);
        if pairs(key).all(|[low, high]| low | high == 0) {
            return 0;
        }
        while self.marks.contains(*self.next) {
            *self.next += 1;
        }
        let place = self.index.find(probe, has_key, *self.next);
        if place == *self.next {
            let record = &mut self.records[place * shape.record..][..shape.record];
            record[..shape.key].copy_from_slice(key);
            record[shape.key..].fill(!0);
            *self.next += 1;
            *self.len += 1;
        }
        place
    }
}

#[inline(always)]
fn pairs(key: &[u32]) -> impl Iterator<Item = [u64; 2]> {
    key.as_chunks::<4>().0.iter().map(|&words| bytemuck::cast(words))
}

#[inline(always)]
fn same(one: &[u32], other: &[u32]) -> bool {
    pairs(one).zip(pairs(other)).all(|(one, other)| one[0] ^ other[0] | one[1] ^ other[1] == 0)
}
