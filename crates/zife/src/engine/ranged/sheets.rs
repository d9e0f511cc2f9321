//! Runs of slabs, laid side by side on one sheet for the counter.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u32x4};

use super::slabs::{Slabs, WIDTH};
use crate::kernel::ranged::{Counter, Outcome, Piece, Scratch};
use crate::kernel::states::Counted;

/// Slabs side by side.
pub(super) struct Run {
    pub(super) y: i64,
    pub(super) xs: Range<i64>,
}

/// Counts one set of cells.
pub(super) struct Sheets<'a> {
    pub(super) slabs: &'a Slabs,
    pub(super) counter: &'a Counter,
    pub(super) range: i64,
    pub(super) counted: Counted,
    pub(super) outcome: &'a Outcome,
}

impl Sheets<'_> {
    /// Writes a plane of outcomes for each slab of the runs.
    #[inline(always)]
    pub(super) fn count<S: Simd>(
        &self,
        simd: S,
        runs: &[Run],
        planes: &mut [u32],
        scratch: &mut Scratch,
    ) {
        let (height, range) = (self.slabs.height(), self.range);
        // The columns of slabs between two runs, which hold the margins of both.
        let gap = (2 * range as usize).div_ceil(WIDTH as usize);
        let width = (planes.len() / height + gap * (runs.len() - 1)).next_multiple_of(4);
        let margin = Counter::margin(range as usize) / WIDTH as usize;

        // Slabs are columns of words, and a sheet is rows of them.
        let rows = height + 2 * range as usize;
        let stride = rows.next_multiple_of(4);
        let (mut columns, mut spare) = (vec![0; (width + 2 * margin) * stride], vec![0; rows]);
        let mut first = margin as i64;
        for Run { y, xs } in runs {
            let wanted = xs.start * WIDTH - range..xs.end * WIDTH + range;
            for x in wanted.start.div_euclid(WIDTH)..(wanted.end - 1).div_euclid(WIDTH) + 1 {
                let part = wanted.start.max(x * WIDTH)..wanted.end.min((x + 1) * WIDTH);
                let column = &mut columns[(first + x - xs.start) as usize * stride..][..rows];
                self.slabs.read(&self.counted, part, y * height as i64 - range, column, &mut spare);
            }
            first += xs.end - xs.start + gap as i64;
        }
        let mut sheet = self.counter.sheet(width * WIDTH as usize, height + stride - rows);
        let row_length = 2 * sheet.row_words();
        transpose(simd, &columns, stride, bytemuck::cast_slice_mut(sheet.plane_mut(0)), row_length);

        let mut lives = vec![0; width / 2 * height];
        let piece = Piece { rows: 0..height, words: 0..width / 2 };
        self.counter.apply(self.outcome, &sheet, &piece, &mut lives, scratch);
        transpose(simd, bytemuck::cast_slice(&lives), width, &mut columns, height);
        let (mut from, mut to) = (0, 0);
        for run in runs {
            let length = run.xs.clone().count() * height;
            planes[to..to + length].copy_from_slice(&columns[from..from + length]);
            (from, to) = (from + length + gap * height, to + length);
        }
    }
}

/// Copies rows of `length` words to the columns of rows that are `stride` words apart.
///
/// The number of rows and their length are multiples of four.
#[inline(always)]
fn transpose<S: Simd>(simd: S, from: &[u32], length: usize, to: &mut [u32], stride: usize) {
    for (band, rows) in from.chunks_exact(4 * length).enumerate() {
        let rows: [&[[u32; 4]]; 4] =
            std::array::from_fn(|row| rows[row * length..][..length].as_chunks().0);
        let blocks = rows[0].iter().zip(rows[1]).zip(rows[2].iter().zip(rows[3]));
        for (((first, second), (third, fourth)), to) in blocks.zip(to.chunks_exact_mut(4 * stride))
        {
            let even = u32x4::load_array_ref(simd, first).interleave(*third);
            let odd = u32x4::load_array_ref(simd, second).interleave(*fourth);
            let (left, right) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
            for (row, words) in [left.0, left.1, right.0, right.1].into_iter().enumerate() {
                words.store_slice(&mut to[row * stride + 4 * band..][..4]);
            }
        }
    }
}
