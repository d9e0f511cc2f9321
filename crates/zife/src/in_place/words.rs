//! Between a run of integers and words of 64 bits, one for each integer.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, mask8x64, u8x64};

use super::Cell;

/// The lowest bit of each byte.
const LOWEST: u64 = 0x0101_0101_0101_0101;

/// Every bit that any cell has.
#[inline(always)]
pub(super) fn all_bits<T: Cell>(cells: &[T]) -> T {
    let mut all = T::zero();
    for &cell in cells {
        all = all | cell;
    }
    all
}

/// Puts one bit of each cell into `words`.
#[inline(always)]
pub(super) fn pack<T: Cell>(simd: impl Simd, cells: &[T], plane: usize, words: &mut [u64]) {
    let ((whole, rest), bit) = (cells.as_chunks::<64>(), u8x64::splat(simd, 1 << plane));
    for (cells, word) in whole.iter().zip(&mut *words) {
        *word = (u8x64::from_slice(simd, &bytes_of(cells)) & bit).simd_eq(bit).to_bitmask();
    }
    if !rest.is_empty() {
        let (eights, few) = rest.as_chunks::<8>();
        let few = few.iter().rfold(0, |word, cell| word << 1 | u64::from(cell.as_() >> plane & 1));
        words[whole.len()] = eights.iter().rfold(few, |word, cells| {
            let bits = u64::from_le_bytes(bytes_of(cells)) >> plane & LOWEST;
            // The product has each byte's bit in its highest byte, and nothing carries.
            word << 8 | bits.wrapping_mul(0x0102_0408_1020_4080) >> 56
        });
    }
}

#[inline(always)]
fn bytes_of<T: Cell, const N: usize>(cells: &[T; N]) -> [u8; N] {
    let mut bytes = [0; N];
    for (byte, cell) in bytes.iter_mut().zip(cells) {
        *byte = cell.as_();
    }
    bytes
}

/// Sets each cell to what `put` makes of it and its bit of `words`.
#[inline(always)]
pub(super) fn unpack<T: Cell>(
    simd: impl Simd,
    words: &[u64],
    cells: &mut [T],
    put: impl Fn(T, u8) -> T,
) {
    let (whole, rest) = cells.as_chunks_mut::<64>();
    let (set, clear) = (u8x64::splat(simd, 1), u8x64::splat(simd, 0));
    for (cells, &word) in whole.iter_mut().zip(words) {
        put_each(cells, mask8x64::from_bitmask(simd, word).select(set, clear).into(), &put);
    }
    if !rest.is_empty() {
        let (mut word, (eights, few)) = (words[whole.len()], rest.as_chunks_mut::<8>());
        for cells in eights {
            put_each(cells, BITS[word as usize % 256], &put);
            word >>= 8;
        }
        for (cell, bit) in few.iter_mut().zip(BITS[word as usize % 256]) {
            *cell = put(*cell, bit);
        }
    }
}

#[inline(always)]
fn put_each<T: Cell, const N: usize>(cells: &mut [T; N], bits: [u8; N], put: &impl Fn(T, u8) -> T) {
    for (cell, &bit) in cells.iter_mut().zip(&bits) {
        *cell = put(*cell, bit);
    }
}

/// The bits of each byte, lowest first.
const BITS: [[u8; 8]; 256] = {
    let (mut bits, mut index) = ([[0; 8]; 256], 0);
    while index < 8 * 256 {
        bits[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as u8;
        index += 1;
    }
    bits
};
