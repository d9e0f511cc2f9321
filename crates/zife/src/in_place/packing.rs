//! Between a board with an integer a cell and a bitmap.

use fearless_simd::{Level, dispatch};

use super::Cell;
use super::words::{all_bits, pack, unpack};
use crate::pattern::{Bitmap, Raster};

/// Cells are read more than once, so many at a time as stay in the nearest cache.
const CACHED_BYTES: usize = 1 << 12;

impl Bitmap {
    /// Takes every cell from `cells`, row after row, each in one of `states` states.
    ///
    /// The error is the index of the first cell that is in none, and the bitmap is then junk.
    pub fn set_states<T: Cell>(&mut self, cells: &[T], states: u16) -> Result<(), usize> {
        assert_eq!(cells.len(), self.width() * self.height(), "a state for each cell");
        let (mut seen, (length, words)) = (T::zero(), self.runs());
        let together = (CACHED_BYTES / size_of::<T>() / length).max(1);
        dispatch!(Level::new(), simd => for (group, cells) in cells.chunks(together * length).enumerate() {
            for plane in 0..self.planes() {
                let words = self.plane_mut(plane)[group * together * words..].chunks_mut(words);
                for (cells, words) in cells.chunks(length).zip(words) {
                    pack(simd, cells, plane, words);
                }
            }
            seen = seen | all_bits(cells);
        });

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
        let (length, words) = self.runs();
        dispatch!(Level::new(), simd => for plane in 0..self.planes() {
            for (cells, words) in cells.chunks_mut(length).zip(self.plane(plane).chunks(words)) {
                match plane {
                    0 => unpack(simd, words, cells, |_, bit| T::of_state(bit)),
                    _ => unpack(simd, words, cells, |cell, bit| cell | T::of_state(bit << plane)),
                }
            }
        });
    }

    /// The cells and the words in a run with no padding inside it: a row, unless rows have none.
    fn runs(&self) -> (usize, usize) {
        match self.width() % 64 {
            0 => (64 * 64, 64),
            _ => (self.width(), self.row_words()),
        }
    }
}
