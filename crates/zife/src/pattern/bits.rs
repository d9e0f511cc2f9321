//! Words of 64 cells, lowest bit leftmost, and the rows and blocks that are made of them.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x2, u64x4, u64x8};

/// A word with its lowest `count` bits set, or all of them.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The 64 cells of a row from `x` on. Cells beyond either end are dead.
#[inline(always)]
pub(crate) fn word_at(row: &[u64], x: i64) -> u64 {
    let word = |index: i64| u128::from(row.get(index as usize).copied().unwrap_or(0));
    ((word((x >> 6) + 1) << 64 | word(x >> 6)) >> (x & 63)) as u64
}

/// Adds 64 cells to a row from `x` on. Those beyond either end of its words are dropped.
#[inline(always)]
pub(crate) fn or_word_at(row: &mut [u64], x: i64, cells: u64) {
    let shifted = u128::from(cells) << (x & 63);
    if let Some(word) = row.get_mut((x >> 6) as usize) {
        *word |= shifted as u64;
    }
    if let Some(word) = row.get_mut(((x >> 6) + 1) as usize) {
        *word |= (shifted >> 64) as u64;
    }
}

/// As [`or_word_at`], for words that follow one another.
#[inline(always)]
pub(crate) fn or_words_at(row: &mut [u64], x: i64, words: impl Iterator<Item = u64>) {
    let (mut column, mut carried) = ((x >> 6) as usize, 0);
    for cells in words {
        if let Some(word) = row.get_mut(column) {
            *word |= cells << (x & 63) | carried;
        }
        (column, carried) = (column.wrapping_add(1), cells >> 1 >> (63 - (x & 63)));
    }
    if let Some(word) = row.get_mut(column) {
        *word |= carried;
    }
}

/// The number of set bits.
pub(crate) fn count_ones(words: impl Iterator<Item = u64>) -> u64 {
    dispatch!(Level::new(), _ => {
        let mut count = 0;
        for word in words {
            count += u64::from(word.count_ones());
        }
        count
    })
}

/// Whether no bit is set. It stops soon after the first that is.
#[inline(always)]
pub(crate) fn are_clear(words: &[u64]) -> bool {
    words.first().is_none_or(|&first| first == 0)
        && words.chunks(64).all(|words| words.iter().fold(0, |all, word| all | word) == 0)
}

/// The highest state among 64 cells, given their word in each plane.
pub(crate) fn highest_state(planes: usize, word: impl Fn(usize) -> u64) -> u8 {
    let (mut state, mut leaders) = (0, !0);
    for plane in (0..planes).rev() {
        if leaders & word(plane) != 0 {
            leaders &= word(plane);
            state |= 1 << plane;
        }
    }
    state
}

/// The number of planes that a state needs.
pub(crate) fn planes_for(state: u8) -> usize {
    state.max(1).ilog2() as usize + 1
}

/// Groups of `narrow` words, each padded with zeros to `wide`.
pub(super) fn padded(words: &[u64], narrow: usize, wide: usize) -> Vec<u64> {
    let mut result = vec![0; words.len() / narrow * wide];
    for (to, from) in result.chunks_exact_mut(wide).zip(words.chunks_exact(narrow)) {
        to[..narrow].copy_from_slice(from);
    }
    result
}

/// Swaps rows with columns in 2, 4 or 8 separate blocks of 64×64 cells.
///
/// The vectors are explicit because, left to itself, the compiler makes AVX-512 gathers and
/// scatters of the loops over rows, which are many times slower.
pub(crate) fn transpose<const LANES: usize>(rows: &mut [[u64; LANES]; 64]) {
    dispatch!(Level::new(), simd => match LANES {
        2 => transpose_with::<_, u64x2<_>, LANES>(simd, rows),
        4 => transpose_with::<_, u64x4<_>, LANES>(simd, rows),
        _ => transpose_with::<_, u64x8<_>, LANES>(simd, rows),
    });
}

/// Each of two passes takes eight rows at a time through three sizes of square, in registers.
#[inline(always)]
fn transpose_with<S: Simd, V: SimdInt<S, Element = u64>, const LANES: usize>(
    simd: S,
    rows: &mut [[u64; LANES]; 64],
) {
    for first in 0..8 {
        transpose_eight::<S, V, LANES, 8>(simd, rows, first);
    }
    for first in 0..8 {
        transpose_eight::<S, V, LANES, 1>(simd, rows, 8 * first);
    }
}

/// Transposes squares of `SIDE` cells as if each were one, among eight rows that are `SIDE` apart.
#[inline(always)]
fn transpose_eight<S: Simd, V: SimdInt<S, Element = u64>, const LANES: usize, const SIDE: usize>(
    simd: S,
    rows: &mut [[u64; LANES]; 64],
    first: usize,
) {
    let mut eight = [V::splat(simd, 0); 8];
    for (index, row) in eight.iter_mut().enumerate() {
        *row = V::from_slice(simd, &rows[first + SIDE * index]);
    }
    swap_corners(&mut eight, [0, 1, 2, 3], 4, SIDE);
    swap_corners(&mut eight, [0, 1, 4, 5], 2, SIDE);
    swap_corners(&mut eight, [0, 2, 4, 6], 1, SIDE);
    for (index, row) in eight.into_iter().enumerate() {
        row.store_slice(&mut rows[first + SIDE * index]);
    }
}

/// Swaps the eastern halves of some rows with the western halves of those `apart` below.
#[inline(always)]
fn swap_corners<S: Simd, V: SimdInt<S, Element = u64>>(
    rows: &mut [V; 8],
    northern: [usize; 4],
    apart: usize,
    side: usize,
) {
    let shift = (apart * side) as u32;
    let west = u64::MAX / ((1 << shift) + 1);
    for north in northern {
        let difference = (rows[north] >> shift ^ rows[north + apart]) & west;
        rows[north] ^= difference << shift;
        rows[north + apart] ^= difference;
    }
}
