//! Counting in a circle, which has no straight sides for running sums to follow.
//!
//! Going down a row, a circle gains the cells on its lower rim and loses those on its upper rim.
//! The counts of 512 cells are kept as bit planes, so a cell of the rim costs all of them together
//! one shifted load and one full adder.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::lanes::cells_from;
use super::{Counter, Job, VECTOR};

pub(super) struct Rim {
    range: usize,
    /// The bits in a count, or in the end of a run of counts.
    planes: usize,
    gained: Vec<Offset>,
    lost: Vec<Offset>,
}

/// A cell of the rim, from the circle's lowest row and the sheet's left edge. Lists go upwards.
struct Offset {
    rows_up: usize,
    column: usize,
}

impl Rim {
    pub(super) fn new(range: usize, neighbours: u32) -> Self {
        let rim = |rows_up: &dyn Fn(usize) -> usize| {
            let offset = |x: usize| {
                let reach = (range * range + range - x.abs_diff(range).pow(2)).isqrt();
                Offset { rows_up: rows_up(reach), column: Counter::margin(range) + x - range }
            };
            let mut offsets: Vec<_> = (0..=2 * range).map(offset).collect();
            offsets.sort_by_key(|offset| offset.rows_up);
            offsets
        };
        let (gained, lost) = (rim(&|reach| range - reach), rim(&|reach| range + reach + 1));
        Self { range, planes: (neighbours + 2).ilog2() as usize + 1, gained, lost }
    }

    #[inline(always)]
    pub(super) fn run<S: Simd>(&self, simd: S, job: Job) {
        let Job { outcome, sheet, rows, strip, lives } = job;
        let (width, row_bytes) = (lives.len() / rows.len(), 8 * sheet.row_words());
        let bytes = &bytemuck::cast_slice::<u64, u8>(sheet.plane(0))[rows.start * row_bytes..];
        let none = u64x8::splat(simd, 0);
        let mut cells = vec![none; self.gained.len()];
        for left in strip.clone().step_by(VECTOR) {
            let counts = &mut [none; 32][..self.planes];
            // The circle comes in from above the first row, where it holds nothing.
            for lowest in 0..rows.len() + 2 * self.range {
                for rim in [&self.gained, &self.lost] {
                    let rim = &rim[..rim.partition_point(|offset| offset.rows_up <= lowest)];
                    for (cells, offset) in cells.iter_mut().zip(rim) {
                        let row = &bytes[(lowest - offset.rows_up) * row_bytes + left..];
                        *cells = cells_from(simd, row, offset.column);
                    }
                    add(counts, &mut cells[..rim.len()]);
                    // Adding to the complement subtracts.
                    for plane in &mut *counts {
                        *plane = !*plane;
                    }
                }
                let Some(y) = lowest.checked_sub(2 * self.range) else { continue };
                let row = &bytes[(y + self.range) * row_bytes + left..];
                let alive: u64x8<S> = cells_from(simd, row, Counter::margin(self.range));
                let mut next = none;
                for (runs, cells) in outcome.0.iter().zip([!alive, alive]) {
                    for &(start, length) in runs {
                        next |= cells & at_least(counts, start) & !at_least(counts, start + length);
                    }
                }
                let length = VECTOR.min(strip.end - left);
                lives[y * width + left..][..length]
                    .copy_from_slice(&next.to_bytes().as_slice()[..length]);
            }
        }
    }
}

/// Adds one-bit terms to counts. Each plane takes its terms in pairs, and passes on the carries.
#[inline(always)]
fn add<S: Simd>(counts: &mut [u64x8<S>], mut terms: &mut [u64x8<S>]) {
    for plane in counts {
        let (mut sum, pairs) = (*plane, terms.len() / 2);
        for pair in 0..pairs {
            let (first, second) = (terms[2 * pair], terms[2 * pair + 1]);
            terms[pair] = first & second | sum & (first ^ second);
            sum ^= first ^ second;
        }
        if let Some(&odd) = terms.get(2 * pairs) {
            terms[pairs] = sum & odd;
            sum ^= odd;
        }
        *plane = sum;
        terms = terms.split_at_mut(terms.len() - pairs).0;
    }
}

#[inline(always)]
fn at_least<S: Simd>(counts: &[u64x8<S>], least: u32) -> u64x8<S> {
    let mut reached = counts[0] | !0;
    for (bit, &plane) in counts.iter().enumerate() {
        reached = if least >> bit & 1 == 1 { plane & reached } else { plane | reached };
    }
    reached
}
