//! A sparse pattern row by row, for the writers that leave out empty space.

use std::io;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::WriteError;
use crate::pattern::{Bounds, Pattern, Rect};

const MAX_SIDE: u64 = 1 << 48;
const MAX_BLOCKS: u64 = 1 << 24;

/// A pattern that is small enough to be written cell by cell, and its bounds.
pub(super) struct Extent<'a> {
    pattern: &'a Pattern,
    pub(super) x: BigInt,
    pub(super) y: BigInt,
    pub(super) width: i64,
    pub(super) height: i64,
}

/// One row of a strip of blocks.
pub(super) struct Row<'a> {
    columns: &'a [i64],
    words: &'a [u64],
}

impl Row<'_> {
    /// The words with cells in them: the column of each one's first cell, and its planes.
    pub(super) fn words(&self) -> impl Iterator<Item = (i64, &[u64])> {
        let planes = self.words.chunks_exact(self.words.len() / self.columns.len());
        let words = self.columns.iter().copied().zip(planes);
        words.filter(|(_, planes)| planes.iter().any(|&word| word != 0))
    }
}

impl<'a> Extent<'a> {
    pub(super) fn of(pattern: &'a Pattern) -> Result<Self, WriteError> {
        let nothing = || Bounds::from(Rect { x: 0, y: 0, width: 0, height: 0 });
        let Bounds { x, y, width, height } = pattern.bounds().unwrap_or_else(nothing);
        let side = |side: Option<u64>| match side {
            Some(side @ ..=MAX_SIDE) => Ok(side as i64),
            _ => Err(WriteError::TooLarge("it is more than 2^48 cells across")),
        };
        let (width, height) = (side(width.to_u64())?, side(height.to_u64())?);
        if pattern.block_count() > MAX_BLOCKS {
            return Err(WriteError::TooLarge("it fills more than 2^24 squares of 64×64 cells"));
        }
        Ok(Self { pattern, x, y, width, height })
    }

    /// The top left of the bounds, for a format whose coordinates cannot be of any size.
    pub(super) fn corner_within_reach(&self) -> Result<(i64, i64), WriteError> {
        let near = |place: &BigInt| place.to_i64().filter(|place| place.unsigned_abs() < 1 << 59);
        let corner = near(&self.x).zip(near(&self.y));
        corner.ok_or(WriteError::TooLarge("it lies more than 2^59 cells from (0, 0)"))
    }

    /// Visits the rows with cells in them, from the top. Places count from the bounds' top left.
    pub(super) fn for_each_row(
        &self,
        mut visit: impl FnMut(i64, Row) -> io::Result<()>,
    ) -> io::Result<()> {
        let blocks = self.pattern.blocks().expect("the sides were checked");
        let corner = [&blocks.origin.0 - &self.x, &blocks.origin.1 - &self.y];
        let [left, top] = corner.map(|place| place.to_i64().unwrap_or(0));
        let (mut strip, mut columns) = (0, Vec::new());
        let mut rows: [Vec<u64>; 64] = std::array::from_fn(|_| Vec::new());
        let mut finish_strip = |strip: i64, columns: &mut Vec<i64>, rows: &mut [Vec<u64>; 64]| {
            for (y, words) in (top + 64 * strip..).zip(rows) {
                if words.iter().any(|&word| word != 0) {
                    visit(y, Row { columns, words })?;
                }
                words.clear();
            }
            columns.clear();
            io::Result::Ok(())
        };
        blocks.try_for_each(|x, y, words| {
            if y != strip {
                finish_strip(std::mem::replace(&mut strip, y), &mut columns, &mut rows)?;
            }
            columns.push(left + 64 * x);
            for plane in words.chunks_exact(64) {
                rows.iter_mut().zip(plane).for_each(|(row, &word)| row.push(word));
            }
            io::Result::Ok(())
        })?;
        finish_strip(strip, &mut columns, &mut rows)
    }
}
