//! Where readers put cells, from left to right.

use std::mem::take;
use std::ops::Range;

use super::text::{eight_bytes, leading_cells};
use crate::pattern::{Blocks, Pattern, bits};

/// Text coordinates stay within this, so that sums of them cannot overflow.
pub(super) const REACH: i64 = 1 << 60;

const RECENT: usize = 512;

/// Which cells a text may hold, in its own coordinates.
///
/// Where a pattern lies is known only once it is all read. So a text is read with the widest
/// fence, and only if it proves not to fit is it read again, to find the line at fault.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fence {
    pub(super) columns: Range<i64>,
    pub(super) rows: Range<i64>,
    pub(super) highest_state: u8,
}

impl Fence {
    pub(super) const WIDEST: Self =
        Self { columns: -REACH..REACH, rows: -REACH..REACH, highest_state: u8::MAX };
}

/// Why cells cannot be put on a [`Canvas`].
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("cells are out of reach: coordinates go up to 2^60, except in macrocell")]
    Fenced,
    #[error("the cells would take more than {} MiB, the limit for this text", .0 >> 20)]
    TooLarge(u64),
}

/// Cells so far, and the place of the next one.
pub(super) struct Canvas {
    blocks: Blocks,
    fence: Fence,
    max_bytes: u64,
    x: i64,
    y: i64,
    /// Each plane of the word that holds the next cell. It is stored when the place leaves it.
    pending: [u64; 8],
    /// By column, the place and number of a block that an earlier row may have used.
    recent: Box<[((i64, i64), usize); RECENT]>,
}

impl Canvas {
    pub(super) fn new(fence: Fence, max_bytes: u64) -> Self {
        let recent = Box::new([((i64::MAX, 0), 0); RECENT]);
        Self { blocks: Blocks::new(1), fence, max_bytes, x: 0, y: 0, pending: [0; 8], recent }
    }

    /// The place of the next cell.
    pub(super) fn place(&self) -> (i64, i64) {
        (self.x, self.y)
    }

    pub(super) fn is_fenced(&self) -> bool {
        self.fence != Fence::WIDEST
    }

    pub(super) fn allows_state(&self, state: u8) -> bool {
        state <= self.fence.highest_state
    }

    #[inline(always)]
    pub(super) fn move_to(&mut self, x: i64, y: i64) -> Result<(), Refusal> {
        if x.unsigned_abs().max(y.unsigned_abs()) > REACH as u64 {
            return Err(Refusal::Fenced);
        }
        if (x >> 6, y) != (self.x >> 6, self.y) {
            self.store()?;
        }
        (self.x, self.y) = (x, y);
        Ok(())
    }

    /// Adds `count` cells in one state.
    #[inline(always)]
    pub(super) fn run(&mut self, state: u8, count: u64) -> Result<(), Refusal> {
        let end = self.x.saturating_add_unsigned(count);
        if state == 0 {
            return self.move_to(end, self.y);
        }
        if count / 64 > self.max_bytes / 512 {
            return Err(Refusal::TooLarge(self.max_bytes));
        }
        if !self.allows(end) || !self.allows_state(state) {
            return Err(Refusal::Fenced);
        }
        let planes = bits::planes_for(state);
        self.widen(planes)?;
        while self.x < end {
            let stop = end.min((self.x | 63) + 1);
            let cells = bits::low_bits((stop - self.x) as usize) << (self.x & 63);
            for (plane, word) in self.pending[..planes].iter_mut().enumerate() {
                *word |= cells * u64::from(state >> plane & 1);
            }
            self.move_to(stop, self.y)?;
        }
        Ok(())
    }

    /// Adds `count` cells, up to 64, from their word in each plane. It ignores the fence.
    #[inline(always)]
    pub(super) fn words<const PLANES: usize>(
        &mut self,
        words: [u64; PLANES],
        count: usize,
    ) -> Result<(), Refusal> {
        if PLANES > 1 {
            self.widen(words.iter().rposition(|&word| word != 0).unwrap_or(0) + 1)?;
        }
        let shifted = words.map(|word| u128::from(word) << (self.x & 63));
        self.pending.iter_mut().zip(shifted).for_each(|(word, cells)| *word |= cells as u64);
        self.move_to(self.x + count as i64, self.y)?;
        self.pending
            .iter_mut()
            .zip(shifted)
            .for_each(|(word, cells)| *word |= (cells >> 64) as u64);
        Ok(())
    }

    /// Adds up to 64 cells in states 0 and 1, unless one might be refused. The caller then goes
    /// on a [`run`](Self::run) at a time, and so learns which.
    #[inline(always)]
    pub(super) fn try_word(&mut self, cells: u64, count: usize) -> bool {
        let (end, shift) = (self.x + count as i64, self.x & 63);
        if !self.allows(end) {
            return false;
        }
        self.pending[0] |= cells << shift;
        if end >> 6 != self.x >> 6 {
            if self.store().is_err() {
                return false;
            }
            self.pending[0] = cells >> 1 >> (63 - shift);
        }
        self.x = end;
        true
    }

    /// Adds the cells that `row` starts with, a sign each, as far as [`try_word`](Self::try_word)
    /// takes them. Returns the rest of the row.
    pub(super) fn try_signs<'a>(&mut self, row: &'a str, dead: u8, live: u8) -> &'a str {
        let mut at = 0;
        loop {
            let (cells, count) = leading_cells(eight_bytes(&row.as_bytes()[at..]), dead, live);
            if !self.try_word(cells, count) {
                return &row[at..];
            }
            if count < 8 {
                return &row[at + count..];
            }
            at += 8;
        }
    }

    /// Whether the cells from the next one up to column `end` are inside the fence.
    #[inline(always)]
    fn allows(&self, end: i64) -> bool {
        let Fence { columns, rows, .. } = &self.fence;
        columns.start <= self.x && end <= columns.end && rows.contains(&self.y)
    }

    /// Makes sure of at least `planes`, and of being within the limit.
    #[inline(always)]
    fn widen(&mut self, planes: usize) -> Result<(), Refusal> {
        if (self.blocks.len() * planes * 512) as u64 > self.max_bytes {
            return Err(Refusal::TooLarge(self.max_bytes));
        }
        self.blocks.widen(planes);
        Ok(())
    }

    #[inline(always)]
    fn store(&mut self) -> Result<(), Refusal> {
        let (planes, place) = (self.blocks.planes(), (self.x >> 6, self.y >> 6));
        let (known, number) = self.recent[place.0 as usize % RECENT];
        if known != place || planes > 1 {
            return self.store_planes(place);
        }
        self.blocks.numbered_mut(number)[(self.y & 63) as usize] |= take(&mut self.pending[0]);
        Ok(())
    }

    fn store_planes(&mut self, place: (i64, i64)) -> Result<(), Refusal> {
        let planes = self.blocks.planes();
        if self.pending[..planes].iter().all(|&word| word == 0) {
            return Ok(());
        }
        self.widen(planes)?;
        let number = self.blocks.number(place.0, place.1);
        self.recent[place.0 as usize % RECENT] = (place, number);
        let block = self.blocks.numbered_mut(number);
        for (rows, word) in block.chunks_exact_mut(64).zip(&mut self.pending) {
            rows[(self.y & 63) as usize] |= take(word);
        }
        Ok(())
    }

    pub(super) fn into_pattern(mut self) -> Pattern {
        self.max_bytes = u64::MAX;
        self.store().expect("there is no limit");
        Pattern::from_blocks(self.blocks)
    }
}
