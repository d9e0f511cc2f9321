//! Sparse cells, in blocks of 64×64.

use hashbrown::HashMap;

use super::bits;
use super::{Bitmap, Bounds};

/// Sparse cells, in blocks of 64×64.
///
/// Block (x, y) starts at cell (64x, 64y), which must fit an `i64`. Its word `64 * plane + row`
/// is one plane of one row. A stored block may be empty.
#[derive(Clone, Debug)]
pub(crate) struct Blocks {
    planes: usize,
    indices: HashMap<(i64, i64), usize>,
    places: Vec<(i64, i64)>,
    words: Vec<u64>,
}

impl Blocks {
    pub(crate) fn new(planes: usize) -> Self {
        Self { planes, indices: HashMap::new(), places: Vec::new(), words: Vec::new() }
    }

    pub(crate) fn planes(&self) -> usize {
        self.planes
    }

    /// The number of stored blocks.
    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    /// The words of a block, which is added if it is new.
    #[inline]
    pub(crate) fn block_mut(&mut self, x: i64, y: i64) -> &mut [u64] {
        let number = self.number(x, y);
        self.numbered_mut(number)
    }

    /// The lasting number of a block, which is added if it is new.
    #[inline]
    pub(crate) fn number(&mut self, x: i64, y: i64) -> usize {
        *self.indices.entry((x, y)).or_insert_with(|| {
            self.places.push((x, y));
            self.words.resize(self.words.len() + 64 * self.planes, 0);
            self.places.len() - 1
        })
    }

    #[inline]
    pub(crate) fn numbered_mut(&mut self, number: usize) -> &mut [u64] {
        &mut self.words[number * 64 * self.planes..][..64 * self.planes]
    }

    /// Adds to one plane of the 64 cells from cell (`x`, `y`) on.
    #[inline]
    pub(crate) fn or_word_at(&mut self, plane: usize, x: i64, y: i64, cells: u64) {
        let shifted = u128::from(cells) << (x & 63);
        for (column, cells) in [(x >> 6, shifted as u64), ((x >> 6) + 1, (shifted >> 64) as u64)] {
            if cells != 0 {
                self.block_mut(column, y >> 6)[64 * plane + (y & 63) as usize] |= cells;
            }
        }
    }

    /// Adds a block's words, with their top left at any cell (`x`, `y`).
    pub(crate) fn or_block_at(&mut self, x: i64, y: i64, words: &[u64]) {
        let (right, down) = (x & 63, (y & 63) as usize);
        for (south, rows, first) in [(0, 0..64 - down, down), (1, 64 - down..64, 0)] {
            for east in 0..2 {
                let part =
                    |word: &u64| if east == 0 { word << right } else { word >> 1 >> (63 - right) };
                let planes = || words.chunks_exact(64).map(|plane| &plane[rows.clone()]);
                if planes().flatten().any(|word| part(word) != 0) {
                    let block = self.block_mut((x >> 6) + east, (y >> 6) + south);
                    for (to, from) in block.chunks_exact_mut(64).zip(planes()) {
                        to[first..].iter_mut().zip(from).for_each(|(to, word)| *to |= part(word));
                    }
                }
            }
        }
    }

    /// Sets a cell, adding planes if its state needs them.
    pub(crate) fn set(&mut self, x: i64, y: i64, state: u8) {
        self.widen(bits::planes_for(state));
        for (plane, rows) in self.block_mut(x >> 6, y >> 6).chunks_exact_mut(64).enumerate() {
            let word = &mut rows[(y & 63) as usize];
            *word = *word & !(1 << (x & 63)) | u64::from(state >> plane & 1) << (x & 63);
        }
    }

    /// Adds empty planes until there are at least `planes`.
    pub(crate) fn widen(&mut self, planes: usize) {
        if planes > self.planes {
            self.words = bits::padded(&self.words, 64 * self.planes, 64 * planes);
            self.planes = planes;
        }
    }

    /// Each block's coordinates and words, in the order in which they were added.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (i64, i64, &[u64])> {
        let words = self.words.chunks_exact(64 * self.planes);
        self.places.iter().zip(words).map(|(&(x, y), words)| (x, y, words))
    }

    pub(super) fn population(&self) -> u64 {
        self.iter().map(|(_, _, words)| bits::count_ones(occupied(words).into_iter())).sum()
    }

    pub(super) fn bounds(&self) -> Option<Bounds> {
        let edges = self.iter().filter_map(|(x, y, words)| {
            let rows = occupied(words);
            let top = rows.iter().position(|&row| row != 0)? as i64;
            let bottom = rows.iter().rposition(|&row| row != 0)? as i64;
            let columns = rows.iter().fold(0, |columns, row| columns | row);
            let (left, right) = (i64::from(columns.trailing_zeros()), i64::from(columns.ilog2()));
            Some([64 * x + left, 64 * y + top, 64 * x + right, 64 * y + bottom])
        });
        let outermost = |one: [i64; 4], other: [i64; 4]| {
            [0, 1, 2, 3].map(|i| if i < 2 { one[i].min(other[i]) } else { one[i].max(other[i]) })
        };
        edges.reduce(outermost).map(|edges| Bounds::from_edges(edges.map(Into::into)))
    }

    /// Fills `window`, whose top left is at cell (`left`, `top`).
    pub(super) fn paint(&self, window: &mut Bitmap, left: i128, top: i128) {
        let columns = left >> 6..=(left + window.width() as i128) >> 6;
        let rows = top >> 6..=(top + window.height() as i128) >> 6;
        let covered = (columns.end() - columns.start() + 1) * (rows.end() - rows.start() + 1);
        let mut paint = |x: i128, y: i128, words: &[u64]| {
            let (x, y) = ((64 * x - left) as i64, (64 * y - top) as i64);
            for (index, &cells) in words.iter().enumerate() {
                window.or_word_at(index / 64, x, y + index as i64 % 64, cells);
            }
        };
        if covered < self.len() as i128 {
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                if let Some(words) = self.block(x, y) {
                    paint(x, y, words);
                }
            }
        } else {
            for (x, y, words) in self.iter() {
                if columns.contains(&x.into()) && rows.contains(&y.into()) {
                    paint(x.into(), y.into(), words);
                }
            }
        }
    }

    fn block(&self, x: i128, y: i128) -> Option<&[u64]> {
        let index = self.indices.get(&(x.try_into().ok()?, y.try_into().ok()?))?;
        Some(&self.words[index * 64 * self.planes..][..64 * self.planes])
    }
}

/// Which cells of a block are not in state 0.
pub(crate) fn occupied(words: &[u64]) -> [u64; 64] {
    let mut rows = [0; 64];
    for plane in words.chunks_exact(64) {
        rows.iter_mut().zip(plane).for_each(|(row, word)| *row |= word);
    }
    rows
}
