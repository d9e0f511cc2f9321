//! Between an integer a cell and a bit a cell and plane, 64 cells at a time.
//!
//! The last word of a row reads on into the rows after it, or writes on into them before their
//! turn. So only the very end of the cells needs care, however narrow the rows are.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::Cell;
use crate::pattern::{Bitmap, Raster};

impl Bitmap {
    /// Takes every cell from `cells`, row after row, each in one of `states` states.
    ///
    /// The error is the index of the first cell that is in none, and the bitmap is then junk.
    pub fn set_states<T: Cell>(&mut self, cells: &[T], states: u16) -> Result<(), usize> {
        assert_eq!(cells.len(), self.width() * self.height(), "a state for each cell");
        let highest = num_traits::cast::<_, T>(states - 1).unwrap_or(T::max_value());
        let is_wrong = |&cell: &T| (cell < T::zero()) | (cell > highest);
        let width = self.width();
        dispatch!(Level::new(), simd => {
            let mut seen = [T::zero(); 64];
            for (plane, words) in self.planes_mut().enumerate() {
                for_each_word(words, width, #[inline(always)] |word, start| {
                    let mut padded;
                    let cells = match cells[start..].first_chunk::<64>() {
                        Some(cells) => cells,
                        None => {
                            padded = [T::zero(); 64];
                            padded[..cells.len() - start].copy_from_slice(&cells[start..]);
                            &padded
                        }
                    };
                    let mut bytes = [0; 64];
                    for lane in 0..64 {
                        (seen[lane], bytes[lane]) = (seen[lane] | cells[lane], cells[lane].as_());
                    }
                    let bit = 1u8 << plane;
                    *word = (u8x64::from_slice(simd, &bytes) & bit).simd_eq(bit).to_bitmask();
                });
            }
            self.clear_padding();
            // A search cannot be vectorised, so first see whether there is anything to find.
            let any_wrong = |cells: &[T]| cells.iter().fold(false, |any, cell| any | is_wrong(cell));
            match any_wrong(&seen) && any_wrong(cells) {
                true => cells.iter().position(is_wrong).map_or(Ok(()), Err),
                false => Ok(()),
            }
        })
    }

    /// Writes the state of every cell into `cells`, row after row.
    pub fn get_states<T: Cell>(&self, cells: &mut [T]) {
        assert_eq!(cells.len(), self.width() * self.height(), "a place for each cell");
        let (lowest, planes) = (self.plane(0), self.planes());
        dispatch!(Level::new(), simd => {
            for_each_word(lowest.iter().enumerate(), self.width(), #[inline(always)] |(index, &word), start| {
                let spread = |word, plane: usize| {
                    mask8x64::from_bitmask(simd, word)
                        .select(u8x64::splat(simd, 1 << plane), u8x64::splat(simd, 0))
                };
                let mut states = spread(word, 0);
                for plane in 1..planes {
                    states |= spread(self.plane(plane)[index], plane);
                }
                let states: [u8; 64] = states.into();
                match cells[start..].first_chunk_mut::<64>() {
                    Some(cells) => widen(&states, cells),
                    None => widen(&states, &mut cells[start..]),
                }
            });
        });
    }
}

/// Tells `visit` each word of a plane, and the index of its first cell.
#[inline(always)]
fn for_each_word<W>(
    words: impl IntoIterator<Item = W>,
    width: usize,
    mut visit: impl FnMut(W, usize),
) {
    let (mut start, mut row_end) = (0, width);
    for word in words {
        visit(word, start);
        start += 64;
        if start >= row_end {
            (start, row_end) = (row_end, row_end + width);
        }
    }
}

#[inline(always)]
fn widen<T: Cell>(states: &[u8], cells: &mut [T]) {
    for (cell, &state) in cells.iter_mut().zip(states) {
        *cell = T::of_state(state);
    }
}
