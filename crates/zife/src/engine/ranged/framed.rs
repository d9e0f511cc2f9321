//! A sheet for a whole bounded grid: the cells that count, framed by what shows around them.

use fearless_simd::{Level, dispatch};

use crate::Grid;
use crate::engine::threads;
use crate::grid::Ghosts;
use crate::kernel::ranged::Counter;
use crate::kernel::states::Counted;
use crate::pattern::{Bitmap, bits};

pub(super) struct Framed {
    pub(super) cells: Bitmap,
    frame: Vec<Stretch>,
    range: usize,
}

/// Bits of the sheet to copy into its frame.
struct Stretch {
    from: usize,
    to: usize,
    length: usize,
}

impl Framed {
    pub(super) fn new(counter: &Counter, grid: &Grid, range: usize) -> Self {
        let (width, height) = grid.size().expect("the grid is bounded");
        let cells = counter.sheet(width, height);
        let row_bits = 64 * cells.row_words() as i64;
        let first = range as i64 * row_bits + Counter::margin(range) as i64;
        let bit = |x: i64, y: i64| (first + y * row_bits + x) as usize;
        let stretch = |Ghosts { place, cell, length }| Stretch {
            from: bit(cell.0 as i64, cell.1 as i64),
            to: bit(place.0, place.1),
            length,
        };
        let mut frame: Vec<_> = grid.margin(range).into_iter().map(stretch).collect();
        frame.dedup_by(|next, last| {
            let goes_on = (next.from, next.to) == (last.from + last.length, last.to + last.length);
            last.length += if goes_on { next.length } else { 0 };
            goes_on
        });
        frame.shrink_to_fit();
        Self { cells, frame, range }
    }

    /// Threads take bands of this height.
    pub(super) fn fill(
        &mut self,
        board: &Bitmap,
        counted: &Counted,
        band_height: usize,
        level: Level,
    ) {
        let (left, row_words) = (Counter::margin(self.range), self.cells.row_words());
        let words = self.cells.plane_mut(0);
        let rows = &mut words[self.range * row_words..][..board.height() * row_words];
        let bands = rows.chunks_mut(band_height * row_words).enumerate().collect();
        threads::each(bands, |(band, rows): (usize, &mut [u64])| {
            dispatch!(level, _ => for (y, row) in (band * band_height..).zip(rows.chunks_mut(row_words)) {
                let cells = &mut row[left / 64..][..board.row_words()];
                counted.select(cells, |plane| board.row(plane, y));
            });
        });
        self.frame.iter().for_each(|stretch| stretch.copy(words));
    }
}

impl Stretch {
    fn copy(&self, words: &mut [u64]) {
        let (end, distance) = (self.to + self.length, self.from as i64 - self.to as i64);
        let mut copy = |word: usize, mask: u64| {
            let cells = bits::word_at(words, 64 * word as i64 + distance);
            words[word] = words[word] & !mask | cells & mask;
        };
        let (first, last) = (self.to / 64, (end - 1) / 64);
        copy(first, !bits::low_bits(self.to % 64) & bits::low_bits(end - 64 * first));
        (first + 1..last).for_each(|word| copy(word, !0));
        if last > first {
            copy(last, bits::low_bits(end - 64 * last));
        }
    }
}
