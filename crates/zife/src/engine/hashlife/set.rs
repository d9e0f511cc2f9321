//! Records that are stored once each, and found by their keys a batch at a time.
//!
//! A look-up misses the cache twice, at the index and at the record. So a batch goes through
//! passes, each of which prefetches what the next will read, and the misses overlap.
//!
//! Records never move. After a collection, the marks say which places may be filled again.

use std::io;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16};

use super::{EMPTY, Id, Poll, Stop};
use crate::engine::pages::{Pages, prefetch};

/// The bit of an id that tells a leaf from a branch. The rest is its place in its set.
pub(super) const LEAF: Id = 1 << 31;

/// The most records. The ids above them are free to mean something else.
pub(super) const MOST: usize = LEAF as usize - 64;

/// A cache line of the index: a byte of each entry's hash, the number of entries, and their ids.
type Bucket = [u32; 16];
const COUNT: usize = 3;
const IDS: usize = 4;
const ENTRIES: usize = 12;

/// The average entries in a bucket when the set is full.
const LOAD: usize = 8;

/// The keys in one pass, few enough for what they prefetch to stay in the nearest cache.
const PASS: usize = 128;

/// The words of a record's key, and of the whole record.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub(super) key: usize,
    pub(super) record: usize,
}

impl Shape {
    pub(super) const BRANCH: Self = Self { key: 4, record: 5 };

    pub(super) const fn leaf(planes: usize) -> Self {
        Self { key: 32 * planes, record: 32 * planes }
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
    records: Pages,
    capacity: usize,
    len: usize,
    /// Every place before this one is in use. A later one is if it has a mark.
    next: usize,
    marks: Marks,
    index: Pages,
    buckets: usize,
    /// The first place that is yet to be entered in a new index.
    unindexed: usize,
}

/// A bit for each place in a set.
#[derive(Default)]
pub(super) struct Marks(Vec<u64>);

impl Marks {
    /// Marks a record, and says whether that is news.
    #[inline]
    pub(super) fn insert(&mut self, id: Id) -> bool {
        let is_new = !self.contains(place(id));
        self.0[place(id) / 64] |= 1 << (id % 64);
        is_new
    }

    #[inline]
    fn contains(&self, place: usize) -> bool {
        self.0.get(place / 64).is_some_and(|word| word >> (place % 64) & 1 == 1)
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

    /// Marks for this set, with only [`EMPTY`] marked.
    pub(super) fn new_marks(&self) -> Marks {
        let mut marks = Marks(vec![0; self.capacity.div_ceil(64)]);
        marks.insert(EMPTY);
        marks
    }

    /// Frees every record without a mark. [`Self::finish_index`] must follow.
    pub(super) fn retain(&mut self, marks: Marks) -> io::Result<()> {
        self.new_index(self.capacity)?;
        self.len = marks.0.iter().map(|word| word.count_ones() as usize).sum();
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
            let end = self.next.max(64 * self.marks.0.len());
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
    fn index_places(&mut self, shape: Shape, places: std::ops::Range<usize>) {
        let (records, index) = (&*self.records, &mut *self.index);
        let mut entries = Vec::with_capacity(PASS);
        for first in places.clone().step_by(PASS) {
            for place in first..places.end.min(first + PASS) {
                if place < self.next || self.marks.contains(place) {
                    let hash = hash(&records[place * shape.record..][..shape.key]);
                    prefetch(index, 16 * home(hash, self.buckets));
                    entries.push((hash, if place == 0 { EMPTY } else { place as Id | self.kind }));
                }
            }
            let buckets = &mut index.as_chunks_mut().0[..self.buckets];
            for (hash, id) in entries.drain(..) {
                let mut at = home(hash, buckets.len());
                while buckets[at][COUNT] as usize == ENTRIES {
                    at = (at + 1) % buckets.len();
                }
                enter(&mut buckets[at], hash, id);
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
        debug_assert!(self.unindexed == usize::MAX && keys.len() / self.shape.key <= self.room());
        dispatch!(self.level, simd => self.with_shape(#[inline(always)] |set, shape| {
            for keys in keys.chunks(PASS * shape.key) {
                let first = ids.len();
                ids.resize(first + keys.len() / shape.key, EMPTY);
                set.intern_pass(simd, shape, keys, &mut ids[first..]);
            }
        }));
    }

    #[inline(always)]
    fn intern_pass(&mut self, simd: impl Simd, shape: Shape, keys: &[u32], ids: &mut [Id]) {
        let (records, index) = (&mut *self.records, &mut *self.index);
        let mut hashes = [0; PASS];
        for (hash_of_key, key) in hashes.iter_mut().zip(keys.chunks_exact(shape.key)) {
            *hash_of_key = hash(key);
            prefetch(index, 16 * home(*hash_of_key, self.buckets));
        }

        // The first entry with the right tag is nearly always the record, if there is one.
        let buckets = &mut index.as_chunks_mut().0[..self.buckets];
        for (id, &hash) in ids.iter_mut().zip(&hashes) {
            let bucket = &buckets[home(hash, buckets.len())];
            let tagged = tagged(simd, bucket, hash);
            let first = bucket[(IDS + tagged.trailing_zeros() as usize) % 16];
            *id = std::hint::select_unpredictable(tagged == 0, EMPTY, first);
            let start = place(*id) * shape.record;
            (0..shape.record).step_by(16).for_each(|word| prefetch(records, start + word));
        }

        let (mut misses, mut missed) = ([0u8; PASS], 0);
        for (i, (&id, key)) in ids.iter().zip(keys.chunks_exact(shape.key)).enumerate() {
            misses[missed % PASS] = i as u8;
            missed += usize::from(!same(&records[place(id) * shape.record..][..shape.key], key));
        }

        for i in misses[..missed].iter().map(|&i| usize::from(i)) {
            let (key, hash) = (&keys[i * shape.key..][..shape.key], hashes[i]);
            let mut at = home(hash, buckets.len());
            ids[i] = 'found: loop {
                let bucket = &mut buckets[at];
                let mut tagged = tagged(simd, bucket, hash);
                while tagged != 0 {
                    let id = bucket[(IDS + tagged.trailing_zeros() as usize) % 16];
                    if same(&records[place(id) * shape.record..][..shape.key], key) {
                        break 'found id;
                    }
                    tagged &= tagged - 1;
                }
                if (bucket[COUNT] as usize) < ENTRIES {
                    while self.marks.contains(self.next) {
                        self.next += 1;
                    }
                    let record = &mut records[self.next * shape.record..][..shape.record];
                    record[..shape.key].copy_from_slice(key);
                    record[shape.key..].fill(!0);
                    let id = self.next as Id | self.kind;
                    (self.next, self.len) = (self.next + 1, self.len + 1);
                    enter(bucket, hash, id);
                    break id;
                }
                at = (at + 1) % buckets.len();
            };
        }
    }
}

#[inline(always)]
fn hash(key: &[u32]) -> u64 {
    key.as_chunks::<4>().0.iter().fold(0x9e37_79b9_7f4a_7c15, |hash, &words| {
        let [low, high]: [u64; 2] = bytemuck::cast(words);
        let product = u128::from(low ^ 0xbf58_476d_1ce4_e5b9) * u128::from(high ^ hash);
        (product >> 64) as u64 ^ product as u64
    })
}

/// Where the search for a key starts. It goes on to the next bucket while they are full.
#[inline(always)]
fn home(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

#[inline(always)]
fn same(one: &[u32], other: &[u32]) -> bool {
    let words = |key| bytemuck::cast::<[u32; 4], u128>(key);
    let pairs = one.as_chunks().0.iter().zip(other.as_chunks().0);
    pairs.fold(0, |differences, (&one, &other)| differences | words(one) ^ words(other)) == 0
}

/// A bit for each entry whose tag is that of `hash`. An unused entry has tag 0 and is [`EMPTY`].
#[inline(always)]
fn tagged(simd: impl Simd, bucket: &Bucket, hash: u64) -> u32 {
    let tags = u8x16::from_slice(simd, bytemuck::cast_slice(&bucket[..IDS]));
    tags.simd_eq(u8x16::splat(simd, hash as u8)).to_bitmask() as u32 & ((1 << ENTRIES) - 1)
}

#[inline(always)]
fn enter(bucket: &mut Bucket, hash: u64, id: Id) {
    let entry = bucket[COUNT] as usize;
    bytemuck::cast_slice_mut::<u32, u8>(bucket)[entry] = hash as u8;
    bucket[IDS + entry] = id;
    bucket[COUNT] += 1;
}
