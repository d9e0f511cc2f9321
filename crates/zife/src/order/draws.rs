//! The random orders' draws, as pure functions of the seed, the generation and the cell.
//!
//! Any thread can compute any part of them, with any instructions, and get the same.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x8};

use crate::pattern::{Bitmap, Rect};
use crate::splitmix::{splitmix, splitmix_lanes};

/// The SplitMix64 state that a generation draws from.
///
/// A soup starts from the seed itself; hashing it twice leaves the two unrelated.
pub(super) fn stream(seed: u64, generation: u64) -> u64 {
    splitmix(splitmix(seed ^ u64::from_le_bytes(*b"an order"), 0), generation)
}

/// Which cells take part in one generation of `alpha=P`.
///
/// Words are counted as in a [`Bitmap`]'s plane: row by row, each row padded to whole words.
#[derive(Clone, Copy)]
pub(crate) struct AlphaMask {
    stream: u64,
    /// P as a binary fraction; `None` for 1.
    digits: Option<u64>,
}

impl AlphaMask {
    pub(crate) fn new(chance: f64, seed: u64, generation: u64) -> Self {
        let digits = (chance < 1.0).then_some((chance * 2f64.powi(64)) as u64);
        Self { stream: stream(seed, generation), digits }
    }

    /// Fills `words` with the mask from word number `first` on. Padding bits are random too.
    pub(crate) fn fill(self, level: Level, first: u64, words: &mut [u64]) {
        dispatch!(level, simd => {
            let mut indices = u64x8::from_fn(simd, |lane| first + lane as u64);
            let (whole, rest) = words.as_chunks_mut::<8>();
            for words in whole {
                self.words(indices).store_array(words);
                indices += 8;
            }
            if !rest.is_empty() {
                rest.copy_from_slice(&self.words(indices).as_slice()[..rest.len()]);
            }
        });
    }

    /// The words with any eight numbers.
    ///
    /// Each cell compares a random binary fraction with P, a digit a draw. A digit settles half
    /// of the open cells, so about ten draws settle all 512, for any P. The draws of a word come
    /// from its own xoroshiro128+, which unlike SplitMix64 needs no 64-bit multiplication.
    #[inline(always)]
    pub(crate) fn words<S: Simd>(self, indices: u64x8<S>) -> u64x8<S> {
        let none = u64x8::splat(indices.token(), 0);
        let Some(mut digits) = self.digits else { return !none };
        let mut low = splitmix_lanes(self.stream, indices << 1);
        let mut high = splitmix_lanes(self.stream, (indices << 1) + 1);
        let (mut set, mut open) = (none, !none);
        loop {
            // Looking for open cells costs as much as a draw, so look only now and then.
            for _ in 0..6 {
                if digits == 0 {
                    return set;
                }
                let (random, digit) = (low + high, (digits as i64 >> 63) as u64);
                set |= open & random & digit;
                open &= random ^ digit;
                digits <<= 1;
                high ^= low;
                low = (low << 24 | low >> 40) ^ high ^ high << 16;
                high = high << 37 | high >> 27;
            }
            if open.simd_eq(none).all_true() {
                return set;
            }
        }
    }
}

/// The turns of `shuffle-once`: cells update in the order of their keys, no two of which are equal.
#[derive(Clone, Copy)]
pub(crate) struct Turns {
    stream: u64,
    width: usize,
    height: usize,
}

impl Turns {
    pub(crate) fn new(seed: u64, width: usize, height: usize) -> Self {
        Self { stream: stream(seed, 0), width, height }
    }

    #[inline(always)]
    pub(crate) fn key(self, x: usize, y: usize) -> u64 {
        splitmix(self.stream, y as u64 * self.width as u64 + x as u64)
    }

    /// Four planes: whether a cell's east, south-west, south or south-east neighbour is earlier.
    ///
    /// The board is a torus if it `wraps`; else it is a box, and no cell outside is earlier.
    pub(crate) fn earlier_neighbours(self, level: Level, wraps: bool, window: Rect) -> Bitmap {
        let Self { width, height, .. } = self;
        let mut earlier = Bitmap::new(window.width, window.height, 4);
        // A row's keys, with one more at each end and room for whole words.
        let length = 64 * earlier.row_words() + 2;
        let (mut row, mut below) = (vec![u64::MAX; length], vec![u64::MAX; length]);
        let on_grid = |place: usize, side: usize| (wraps || place < side).then(|| place % side);
        let west = window.x.checked_sub(1).or(wraps.then_some(width - 1));
        let ends = [(0, west), (window.width + 1, on_grid(window.x + window.width, width))];
        dispatch!(level, simd => for y in 0..=window.height {
            std::mem::swap(&mut row, &mut below);
            if let Some(y) = on_grid(window.y + y, height) {
                for (x, key) in below[1..=window.width].iter_mut().enumerate() {
                    *key = self.key(window.x + x, y);
                }
                for (end, x) in ends {
                    below[end] = x.map_or(u64::MAX, |x| self.key(x, y));
                }
            } else {
                below.fill(u64::MAX);
            }
            let Some(y) = y.checked_sub(1) else { continue };
            for (plane, theirs) in [&row[2..], &below[..], &below[1..], &below[2..]].into_iter().enumerate() {
                let pairs = theirs.as_chunks::<8>().0.iter().zip(row[1..].as_chunks::<8>().0);
                let words = earlier.row_mut(plane, y);
                for (eighth, (theirs, own)) in pairs.enumerate() {
                    let bits = u64x8::load_array_ref(simd, theirs).simd_lt(*own).to_bitmask();
                    words[eighth / 8] |= bits << (eighth % 8 * 8);
                }
            }
        });
        earlier.clear_padding();
        earlier
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Instructions;

    #[test]
    fn any_run_of_a_mask_is_the_same_with_any_instructions() {
        for chance in [0.0, 1e-9, 0.3, 0.5, 0.999, 1.0] {
            let (mask, mut whole) = (AlphaMask::new(chance, 7, 3), [0; 100]);
            mask.fill(Level::new(), 0, &mut whole);
            for (set, first) in Instructions::available().flat_map(|set| [(set, 1), (set, 93)]) {
                let mut part = vec![0; 100 - first];
                mask.fill(set.level(), first as u64, &mut part);
                assert_eq!(part, whole[first..]);
            }
        }
    }

    #[test]
    fn earlier_neighbours_have_lower_keys() {
        for (width, height) in [(1, 1), (2, 3), (63, 4), (64, 2), (130, 5)] {
            for grid in [crate::Grid::boxed(width, height), crate::Grid::torus(width, height)] {
                let turns = Turns::new(5, width, height);
                let (wraps, left, top) = (grid.cell_at(-1, 0).is_some(), width % 3 / 2, height / 5);
                let window = Rect { x: left, y: top, width: width - left, height: height - top };
                let earlier = turns.earlier_neighbours(Level::new(), wraps, window);
                for (x, y) in (top..height).flat_map(|y| (left..width).map(move |x| (x, y))) {
                    for (plane, (dx, dy)) in
                        [(1, 0), (-1, 1), (0, 1), (1, 1)].into_iter().enumerate()
                    {
                        let other = grid.cell_at(x as i64 + dx, y as i64 + dy);
                        let is_earlier =
                            other.is_some_and(|(a, b)| turns.key(a, b) < turns.key(x, y));
                        assert_eq!(earlier.get(x - left, y - top) >> plane & 1 == 1, is_earlier);
                    }
                }
            }
        }
    }
}
