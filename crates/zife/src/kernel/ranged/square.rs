//! Counting in a square, the usual neighbourhood, with the same work at any range and no tables.
//!
//! A cell's *slope* is its count less that of the cell on its left. Going down a row changes it by
//! just the four cells at the square's corners, so the running sum of those changes along the row
//! takes one row's counts to the next's.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};

use super::lanes::{self, Lanes, cells_from};
use super::{Counter, Job};
use crate::pattern::bits;

pub(super) struct Square {
    range: usize,
    phases: usize,
}

impl Square {
    pub(super) fn new(range: usize, neighbours: u32) -> Self {
        Self { range, phases: lanes::phases(neighbours) }
    }

    pub(super) fn cost(&self) -> usize {
        self.phases / 8
    }

    #[inline(always)]
    pub(super) fn run<S: Simd>(&self, simd: S, job: Job) {
        match self.phases {
            8 => self.run_in::<S, S::u8s>(simd, job),
            16 => self.run_in::<S, S::u16s>(simd, job),
            _ => self.run_in::<S, S::u32s>(simd, job),
        }
    }

    #[inline(always)]
    fn run_in<S: Simd, V: Lanes<S>>(&self, simd: S, job: Job) {
        let Job { outcome, sheet, rows, strip, lives } = job;
        let (range, margin, length) = (self.range, Counter::margin(self.range), S::u8s::LEN);
        let (width, zero) = (lives.len() / rows.len(), V::all(simd, 0));
        // The columns that a square loses and gains as it moves on to the strip's first cell.
        let (left, right) = (margin - range - 1, margin + range);
        let words = (strip.len().next_multiple_of(length) + margin / 4) / 8 + 1;
        let row = |y| &sheet.row(0, y)[strip.start / 8..][..words];
        let nothing = vec![0; words];
        // Each cell's count less that of the cell before its lane, and the count of that one.
        let vectors = strip.len().div_ceil(length);
        let (mut in_lanes, mut before_lanes) = (vec![zero; vectors * V::BITS], vec![zero; vectors]);
        let mut before_strip = 0;
        // The square comes in from above the first row, where it holds nothing.
        for lowest in 0..rows.len() + 2 * range {
            let gained = row(rows.start + lowest);
            let lost =
                lowest.checked_sub(2 * range + 1).map_or(&nothing[..], |y| row(rows.start + y));
            before_strip = before_strip + ones(gained, left..right) - ones(lost, left..right);
            let [gained, lost] = [gained, lost].map(bytemuck::cast_slice::<u64, u8>);
            for (index, counts) in in_lanes.chunks_exact_mut(V::BITS).enumerate() {
                let (left, right) = (8 * length * index + left, 8 * length * index + right);
                let changes = add_in_nibbles::<S>([
                    cells_from(simd, gained, right),
                    cells_from(simd, lost, left),
                    !cells_from::<S, S::u32s>(simd, gained, left),
                    !cells_from::<S, S::u32s>(simd, lost, right),
                ]);
                let mut sum = zero;
                for phase in 0..V::BITS {
                    let change =
                        V::from_bytes((changes[phase % 4] >> (phase as u32 & !3)).to_bytes());
                    // Each of the two inverted corners added one too many.
                    sum += (change & V::all(simd, 15)) - V::all(simd, 2);
                    counts[phase] += sum;
                }
            }
            let Some(y) = lowest.checked_sub(2 * range) else { continue };
            // Sums across lanes are slow to arrive. In a loop of their own, several overlap.
            let mut before_vector = V::all(simd, before_strip);
            for (before, counts) in before_lanes.iter_mut().zip(in_lanes.chunks_exact(V::BITS)) {
                let through_lane = counts[V::BITS - 1].running_sums();
                *before = before_vector + through_lane - counts[V::BITS - 1];
                before_vector += through_lane[V::LEN - 1];
            }
            let alive = &bytemuck::cast_slice(row(rows.start + y + range))[margin / 8..];
            let lives = &mut lives[y * width..][strip.clone()];
            for (index, counts) in in_lanes.chunks_exact(V::BITS).enumerate() {
                let (mut results, at) = ([zero; 2], index * length);
                for (group, counts) in counts.as_chunks().0.iter().enumerate() {
                    V::test(counts, before_lanes[index], outcome, group, &mut results);
                }
                V::write_outcome(results, V::read(simd, alive, at), lives, at);
            }
        }
    }
}

/// The live cells among some columns of a row.
#[inline(always)]
fn ones(row: &[u64], columns: Range<usize>) -> u32 {
    let word = |x| bits::word_at(row, x as i64) & bits::low_bits(64.min(columns.end - x));
    columns.clone().step_by(64).map(|x| word(x).count_ones()).sum()
}

/// Adds four rows of cells. The sum for cell `4 * i + j` is in nibble `i` of vector `j`.
#[inline(always)]
fn add_in_nibbles<S: Simd>([first, second, third, fourth]: [S::u32s; 4]) -> [S::u32s; 4] {
    let (bits, pairs) = (0x5555_5555, 0x3333_3333);
    let even = [(first & bits) + (second & bits), (third & bits) + (fourth & bits)];
    let odd =
        [(first >> 1 & bits) + (second >> 1 & bits), (third >> 1 & bits) + (fourth >> 1 & bits)];
    [
        (even[0] & pairs) + (even[1] & pairs),
        (odd[0] & pairs) + (odd[1] & pairs),
        (even[0] >> 2 & pairs) + (even[1] >> 2 & pairs),
        (odd[0] >> 2 & pairs) + (odd[1] >> 2 & pairs),
    ]
}
