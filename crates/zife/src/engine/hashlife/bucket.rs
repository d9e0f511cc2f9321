//! The index of a set: how a key is hashed, and the buckets that hashes lead to.

use fearless_simd::{Simd, prelude::*, u8x16};

use super::Id;

/// A cache line: the ids of its entries, a byte of each one's hash, which is its tag, and a zero.
pub(super) type Bucket = [u32; 16];
const ENTRIES: usize = 12;
const ZERO: usize = 15;

/// The tag of an unused entry, and of no other.
const UNUSED: u8 = 0;

#[inline(always)]
pub(super) fn hash(key: &[u32]) -> u64 {
    key.as_chunks::<4>().0.iter().fold(0x9e37_79b9_7f4a_7c15, |hash, &words| {
        let [low, high]: [u64; 2] = bytemuck::cast(words);
        let product = u128::from(low ^ 0xbf58_476d_1ce4_e5b9) * u128::from(high ^ hash);
        (product >> 64) as u64 ^ product as u64
    })
}

/// Where the search for a key starts. It goes on to the next bucket while they are full.
#[inline(always)]
pub(super) fn home(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

#[inline(always)]
pub(super) fn same(one: &[u32], other: &[u32]) -> bool {
    let words = |key| bytemuck::cast::<[u32; 4], u128>(key);
    let pairs = one.as_chunks().0.iter().zip(other.as_chunks().0);
    pairs.fold(0, |differences, (&one, &other)| differences | words(one) ^ words(other)) == 0
}

#[inline(always)]
fn tag(hash: u64) -> u8 {
    (hash as u8).max(UNUSED + 1)
}

#[inline(always)]
fn with_tag(simd: impl Simd, bucket: &Bucket, tag: u8) -> u32 {
    let tags = u8x16::from_slice(simd, bytemuck::cast_slice(&bucket[ENTRIES..]));
    tags.simd_eq(u8x16::splat(simd, tag)).to_bitmask() as u32
}

/// A bit for each entry whose tag is that of `hash`.
#[inline(always)]
pub(super) fn tagged(simd: impl Simd, bucket: &Bucket, hash: u64) -> u32 {
    with_tag(simd, bucket, tag(hash))
}

/// The id of the first of some [`tagged`] entries, or the empty square's if there are none.
///
/// That is a toss-up, so it must not take a branch.
#[inline(always)]
pub(super) fn first(bucket: &Bucket, tagged: u32) -> Id {
    bucket[(tagged | 1 << ZERO).trailing_zeros() as usize]
}

/// Adds an entry, unless the bucket is full.
#[inline(always)]
pub(super) fn enter(simd: impl Simd, bucket: &mut Bucket, hash: u64, id: Id) -> bool {
    let entry = with_tag(simd, bucket, UNUSED).trailing_zeros() as usize;
    if entry < ENTRIES {
        bytemuck::cast_slice_mut(&mut bucket[ENTRIES..])[entry] = tag(hash);
        bucket[entry] = id;
    }
    entry < ENTRIES
}
