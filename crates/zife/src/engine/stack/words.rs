//! Between boards as words of cells and a stack's vectors of boards.
//!
//! Each function takes `LANES`, the 64-bit lanes of a vector. Board `b` is bit `b % 64` of lane
//! `b / 64`.

use std::array::from_fn;
use std::ops::Range;

use super::kernel::Layout;
use crate::pattern::bits::{self, low_bits};

/// A word of a board: several rows side by side, or a part of one.
pub(super) struct Word {
    /// The words of a bitmap's plane that it joins, `width` bits from each.
    parts: Range<usize>,
    width: usize,
    /// The cell of each bit.
    cells: Vec<usize>,
}

impl Word {
    pub(super) fn all(layout: &Layout) -> Vec<Self> {
        let &Layout { width, height, .. } = layout;
        let (row_words, together) = (width.div_ceil(64), (64 / width).max(1));
        let word = |top: usize, column: usize| {
            let rows = top..height.min(top + together);
            let columns = 64 * column..width.min(64 * column + 64);
            let first = top * row_words + column;
            let cells = rows.clone().flat_map(|y| columns.clone().map(move |x| layout.cell(x, y)));
            Self { parts: first..first + rows.len(), width: columns.len(), cells: cells.collect() }
        };
        let tops = (0..height).step_by(together);
        tops.flat_map(|top| (0..row_words).map(move |column| word(top, column))).collect()
    }

    /// This word of one plane of a bitmap, whose padding may hold anything.
    #[inline(always)]
    pub(super) fn of(&self, plane: &[u64]) -> u64 {
        let used = low_bits(self.width);
        match plane[self.parts.clone()] {
            [only] => only & used,
            [upper, lower] => upper & used | (lower & used) << self.width,
            ref parts => parts.iter().rfold(0, |word, cells| word << self.width | cells & used),
        }
    }

    #[inline(always)]
    pub(super) fn put(&self, word: u64, plane: &mut [u64]) {
        for (part, cells) in plane[self.parts.clone()].iter_mut().enumerate() {
            *cells = word >> (part * self.width) & low_bits(self.width);
        }
    }

    /// From this word of each board, gives `put` the vector of each of its cells.
    #[inline(always)]
    pub(super) fn to_vectors<const LANES: usize>(
        &self,
        words: impl Iterator<Item = u64>,
        mut put: impl FnMut(usize, [u64; LANES]),
    ) {
        let mut block = [[0; LANES]; 64];
        words.enumerate().for_each(|(board, word)| block[board % 64][board / 64 % LANES] = word);
        bits::transpose(&mut block);
        self.cells.iter().zip(&block).for_each(|(&cell, &vector)| put(cell, vector));
    }

    /// From the vector of each of its cells, gives `put` this word of each of the `boards`.
    #[inline(always)]
    pub(super) fn to_boards<const LANES: usize, T>(
        &self,
        vector: impl Fn(usize) -> [u64; LANES],
        boards: &mut [T],
        put: impl Fn(&mut T, u64),
    ) {
        let mut block = [[0; LANES]; 64];
        self.cells.iter().zip(&mut block).for_each(|(&cell, row)| *row = vector(cell));
        bits::transpose(&mut block);
        for (lane, boards) in (0..LANES).zip(boards.chunks_mut(64)) {
            boards.iter_mut().zip(&block).for_each(|(board, row)| put(board, row[lane]));
        }
    }
}

/// For each board, how many of the `cells` have its bit set in their `vector`.
///
/// The counts are added up a binary digit to a vector, sixteen cells at a time.
#[inline(always)]
pub(super) fn count<const LANES: usize>(
    cells: usize,
    vector: impl Fn(usize) -> [u64; LANES],
) -> Vec<u64> {
    let mut digits = [[0; LANES]; 64];
    let add = |sum: &mut [u64; LANES], one: [u64; LANES], other: [u64; LANES]| {
        let carry = from_fn(|at| one[at] & other[at] | sum[at] & (one[at] ^ other[at]));
        *sum = from_fn(|at| sum[at] ^ one[at] ^ other[at]);
        carry
    };
    for first in (0..cells).step_by(16) {
        let mut carries = [[0; LANES]; 16];
        for (cell, carry) in (first..cells).zip(&mut carries) {
            *carry = vector(cell);
        }
        for (digit, pairs) in digits.iter_mut().zip([8, 4, 2, 1]) {
            for pair in 0..pairs {
                carries[pair] = add(digit, carries[2 * pair], carries[2 * pair + 1]);
            }
        }
        for digit in &mut digits[4..=cells.ilog2().max(4) as usize] {
            carries[0] = add(digit, carries[0], [0; LANES]);
        }
    }
    bits::transpose(&mut digits);
    (0..64 * LANES).map(|board| digits[board % 64][board / 64]).collect()
}
