//! Records that are stored once each, and found by their keys a batch at a time.
//!
//! A look-up misses the cache twice, at the index and at the record. So a batch goes through
//! passes, each of which prefetches what the next will read, and the misses overlap.
//!
//! Records never move. After a collection, the marks say which places may be filled again.

use std::io;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::bucket::{self, Bucket, enter, hash, home, same, tagged};
use super::{EMPTY, Id, Poll, Stop};
use crate::pages::{Pages, prefetch};

/// The bit of an id that tells a leaf from a branch. The rest is its place in its set.
pub(super) const LEAF: Id = 1 << 31;

/// The most records. The ids above them are free to mean something else.
pub(super) const MOST: usize = LEAF as usize - 64;

/// The average entries in a bucket when the set is full.
const LOAD: usize = 8;

/// The keys in one pass: enough to hide the wait for memory, and one mask.
const PASS: usize = u64::BITS as usize;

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

    /// The bytes for each record that a set has room for, with its index entry and marks.
    pub(super) fn bytes(self) -> usize {
        4 * self.record + size_of::<Bucket>() / LOAD + 1
    }
}

/// Records with distinct keys. That of [`EMPTY`] is all zeros; others start as a key and ones.
pub(super) struct Set {
    shape: Shape,
    /// [`LEAF`] or 0.
    kind: Id,
    level: Level,
    records: Pages<u32>,
    capacity: usize,
    len: usize,
    /// Every place before this one is in use. A later one is if it has a mark.
    next: usize,
    marks: Marks,
    index: Pages<u32>,
    buckets: usize,
    /// The first place that is yet to be entered in a new index.
    unindexed: usize,
    hashes: Vec<u64>,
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
    pub(super) fn new(shape: Shape, capacity: usize, level: Level) -> io::Result<Self> {
        let buckets = capacity.div_ceil(LOAD);
        Ok(Self {
            shape,
            kind: if shape == Shape::BRANCH { 0 } else { LEAF },
            level,
            records: Pages::zeroed(capacity * shape.record)?,
            capacity,
            len: 1,
            next: 1,
            marks: Marks::default(),
            index: Pages::zeroed(16 * buckets)?,
            buckets,
            unindexed: 0,
            hashes: Vec::new(),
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
        self.records.grow(capacity * self.shape.record)?;
        self.new_index(capacity)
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
        self.new_index(self.capacity)?;
        self.len = marks.len;
        (self.next, self.marks) = (1, marks);
        Ok(())
    }

    fn new_index(&mut self, capacity: usize) -> io::Result<()> {
        let buckets = capacity.div_ceil(LOAD);
        self.index = Pages::zeroed(16 * buckets)?;
        (self.capacity, self.buckets, self.unindexed) = (capacity, buckets, 0);
        Ok(())
    }

    /// Enters the records in a new index. If it is stopped, a later call goes on from there.
    pub(super) fn finish_index(&mut self, poll: Poll) -> Result<(), Stop> {
        while self.unindexed != usize::MAX {
            let end = self.next.max(64 * self.marks.bits.len());
            let places = self.unindexed..end.min(self.unindexed + (1 << 16));
            self.unindexed = if places.end == end { usize::MAX } else { places.end };
            dispatch!(self.level, simd => self.with_shape(#[inline(always)] |set, shape| {
                set.index_places(simd, shape, places);
            }));
            if self.unindexed != usize::MAX {
                poll()?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn index_places(&mut self, simd: impl Simd, shape: Shape, places: Range<usize>) {
        let (records, index) = (&*self.records, &mut *self.index);
        let mut entries = Vec::with_capacity(2 * PASS);
        for first in places.clone().step_by(2 * PASS) {
            for place in first..places.end.min(first + 2 * PASS) {
                if place < self.next || self.marks.contains(place) {
                    let hash = hash(&records[place * shape.record..][..shape.key]);
                    prefetch(index, 16 * home(hash, self.buckets));
                    entries.push((hash, if place == 0 { EMPTY } else { place as Id | self.kind }));
                }
            }
            let buckets = &mut index.as_chunks_mut().0[..self.buckets];
            for (hash, id) in entries.drain(..) {
                let mut at = home(hash, buckets.len());
                while !enter(simd, &mut buckets[at], hash, id) {
                    at = (at + 1) % buckets.len();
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

    /// Appends the id of each key to `ids`, adding the records that are new. There must be room.
    pub(super) fn intern(&mut self, keys: &[u32], ids: &mut Vec<Id>) {
        debug_assert!(self.has_room(keys.len() / self.shape.key));
        dispatch!(self.level, simd => self.with_shape(#[inline(always)] |set, shape| {
            set.intern_shaped(simd, shape, keys, ids);
        }));
    }

    /// Three groups of keys are under way at once, each in a different pass.
    #[inline(always)]
    fn intern_shaped(&mut self, simd: impl Simd, shape: Shape, keys: &[u32], ids: &mut Vec<Id>) {
        let (records, index) = (&mut *self.records, &mut *self.index);
        let buckets: &mut [Bucket] = &mut index.as_chunks_mut().0[..self.buckets];
        let (first, count) = (ids.len(), keys.len() / shape.key);
        ids.resize(first + count, EMPTY);
        if self.hashes.len() < count {
            self.hashes.resize(count, 0);
        }
        let (ids, hashes) = (&mut ids[first..][..count], &mut self.hashes[..count]);
        let keys_of = |group: &Range<usize>| {
            keys[group.start * shape.key..group.end * shape.key].chunks_exact(shape.key)
        };
        let (mut hashed, mut guessed) = (0..0, 0..0);
        while guessed.start < count {
            let fresh = hashed.end..count.min(hashed.end + PASS);
            for (hash_of_key, key) in hashes[fresh.clone()].iter_mut().zip(keys_of(&fresh)) {
                *hash_of_key = hash(key);
                prefetch(buckets.as_flattened(), 16 * home(*hash_of_key, buckets.len()));
            }

            // The first entry with the right tag is nearly always the record, if there is one.
            for (id, &hash) in ids[hashed.clone()].iter_mut().zip(&hashes[hashed.clone()]) {
                let bucket = &buckets[home(hash, buckets.len())];
                *id = bucket::first(bucket, tagged(simd, bucket, hash));
                prefetch(records, place(*id) * shape.record);
                prefetch(records, (place(*id) + 1) * shape.record - 1);
            }

            let mut misses = 0u64;
            for (&id, key) in ids[guessed.clone()].iter().zip(keys_of(&guessed)).rev() {
                let record = &records[place(id) * shape.record..][..shape.key];
                misses = 2 * misses + u64::from(!same(record, key));
            }
            while misses != 0 {
                let i = guessed.start + misses.trailing_zeros() as usize;
                misses &= misses - 1;
                let (key, hash) = (&keys[i * shape.key..][..shape.key], hashes[i]);
                let mut at = home(hash, buckets.len());
                ids[i] = 'found: loop {
                    let bucket = &mut buckets[at];
                    let mut tagged = tagged(simd, bucket, hash);
                    while tagged != 0 {
                        let id = bucket::first(bucket, tagged);
                        if same(&records[place(id) * shape.record..][..shape.key], key) {
                            break 'found id;
                        }
                        tagged &= tagged - 1;
                    }
                    while self.marks.contains(self.next) {
                        self.next += 1;
                    }
                    let id = self.next as Id | self.kind;
                    if enter(simd, bucket, hash, id) {
                        let record = &mut records[self.next * shape.record..][..shape.record];
                        record[..shape.key].copy_from_slice(key);
                        record[shape.key..].fill(!0);
                        (self.next, self.len) = (self.next + 1, self.len + 1);
                        break id;
                    }
                    at = (at + 1) % buckets.len();
                };
            }
            (guessed, hashed) = (hashed, fresh);
        }
    }
}
