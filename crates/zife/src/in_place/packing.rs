//! Between an integer a cell and a bit a cell and plane.
//!
//! The cells become one string of bits, 64 at a time, however narrow their rows are. Only that
//! string is then cut into rows, and not even that if they are whole words.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::Cell;
use crate::pattern::{Bitmap, Raster, bits};

impl Bitmap {
    /// Takes every cell from `cells`, row after row, each in one of `states` states.
    ///
    /// The error is the index of the first cell that is in none, and the bitmap is then junk.
    pub fn set_states<T: Cell>(&mut self, cells: &[T], states: u16) -> Result<(), usize> {
        assert_eq!(cells.len(), self.width() * self.height(), "a state for each cell");
        let (width, row_words, mut seen) = (self.width(), self.row_words(), T::zero());
        for (plane, words) in self.planes_mut().enumerate() {
            if width.is_multiple_of(64) {
                seen = pack(cells, plane, words);
                continue;
            }
            let mut string = vec![0; cells.len().div_ceil(64)];
            seen = pack(cells, plane, &mut string);
            for (y, row) in words.chunks_exact_mut(row_words).enumerate() {
                for (column, word) in row.iter_mut().enumerate() {
                    *word = bits::word_at(&string, (y * width + 64 * column) as i64);
                }
            }
        }
        self.clear_padding();

        // A search cannot be vectorised, so first see whether there is anything to find.
        let highest = num_traits::cast(states - 1).unwrap_or(T::max_value());
        let is_wrong = |&cell: &T| (cell < T::zero()) | (cell > highest);
        match is_wrong(&seen) && cells.iter().fold(false, |any, cell| any | is_wrong(cell)) {
            true => cells.iter().position(is_wrong).map_or(Ok(()), Err),
            false => Ok(()),
        }
    }

    /// Writes the state of every cell into `cells`, row after row.
    pub fn get_states<T: Cell>(&self, cells: &mut [T]) {
        assert_eq!(cells.len(), self.width() * self.height(), "a place for each cell");
        for plane in 0..self.planes() {
            if self.width().is_multiple_of(64) {
                unpack(self.plane(plane), plane, cells);
                continue;
            }
            let mut string = vec![0; cells.len().div_ceil(64)];
            for (y, row) in self.plane(plane).chunks_exact(self.row_words()).enumerate() {
                bits::or_words_at(&mut string, (y * self.width()) as i64, row.iter().copied());
            }
            unpack(&string, plane, cells);
        }
    }
}

/// Puts one bit of each cell into `words`, and returns every bit that any cell has.
fn pack<T: Cell>(cells: &[T], plane: usize, words: &mut [u64]) -> T {
    let (whole, rest) = cells.as_chunks::<64>();
    let mut padded = [T::zero(); 64];
    padded[..rest.len()].copy_from_slice(rest);
    let (words, last) = words.split_at_mut(whole.len());
    let mut seen = T::zero();
    // Each block is read twice, the second time from the nearest cache.
    let blocks = whole.chunks(64).zip(words.chunks_mut(64));
    dispatch!(Level::new(), simd => {
        let bit = u8x64::splat(simd, 1 << plane);
        for (cells, words) in blocks.chain([(&[padded][..last.len()], last)]) {
            for (cells, word) in cells.iter().zip(words) {
                let mut bytes = [0; 64];
                for (byte, cell) in bytes.iter_mut().zip(cells) {
                    *byte = cell.as_();
                }
                *word = (u8x64::from_slice(simd, &bytes) & bit).simd_eq(bit).to_bitmask();
            }
            seen = cells.as_flattened().iter().fold(seen, |seen, &cell| seen | cell);
        }
    });
    seen
}

/// Sets each cell to its bit of the lowest plane, or adds its bit of a higher one.
fn unpack<T: Cell>(words: &[u64], plane: usize, cells: &mut [T]) {
    let (whole, rest) = cells.as_chunks_mut::<64>();
    dispatch!(Level::new(), simd => {
        let (set, clear) = (u8x64::splat(simd, 1 << plane), u8x64::splat(simd, 0));
        let last = words.get(whole.len()).copied().unwrap_or(0);
        for (cells, &word) in whole.iter_mut().zip(words) {
            put(mask8x64::from_bitmask(simd, word).select(set, clear).into(), plane, cells);
        }
        put(mask8x64::from_bitmask(simd, last).select(set, clear).into(), plane, rest);
    });
}

#[inline(always)]
fn put<T: Cell>(bytes: [u8; 64], plane: usize, cells: &mut [T]) {
    if plane == 0 {
        for (cell, &byte) in cells.iter_mut().zip(&bytes) {
            *cell = T::of_state(byte);
        }
    } else {
        for (cell, &byte) in cells.iter_mut().zip(&bytes) {
            *cell = *cell | T::of_state(byte);
        }
    }
}
