//! The inner loops of the running sums, which take a sheet row by row.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};

use super::{Look, REACH, Sums, taps};
use crate::kernel::ranged::lanes::{GROUP, Lanes};
use crate::kernel::ranged::{Counter, Job, Outcome, VECTOR};

impl Sums {
    #[inline(always)]
    pub(in super::super) fn run<S: Simd>(&self, simd: S, job: Job, scratch: &mut Vec<u8>) {
        scratch.resize(self.scratch_bytes(), 0);
        let aligned = scratch.as_ptr().align_offset(VECTOR).min(VECTOR);
        let tables = &mut scratch[aligned..];
        match self.phases {
            8 => self.run_in::<S, S::u8s>(simd, job, tables),
            16 => self.run_in::<S, S::u16s>(simd, job, tables),
            _ => self.run_in::<S, S::u32s>(simd, job, tables),
        }
    }

    #[inline(always)]
    fn run_in<S: Simd, V: Lanes<S>>(&self, simd: S, job: Job, tables: &mut [u8]) {
        let Job { outcome, sheet, rows, strip, lives } = job;
        let (width, margin) = (lives.len() / rows.len(), Counter::margin(self.range) / 8);
        let cells = |y| &bytemuck::cast_slice::<u64, u8>(sheet.row(0, y))[strip.start..];
        let mut newest = 0;
        for y in rows.start..rows.end + 2 * self.range {
            newest += self.row_bytes;
            newest = if newest == self.ring_bytes { 0 } else { newest };
            let row = &cells(y)[..(strip.len() + 2 * margin).next_multiple_of(S::u8s::LEN)];
            match taps::spacing(self.shape) {
                1 => self.add_row::<S, V, 1>(simd, row, tables, newest),
                _ => self.add_row::<S, V, 2>(simd, row, tables, newest),
            }
            let Some(done) = y.checked_sub(rows.start + 2 * self.range) else { continue };
            let alive = &cells(y - self.range)[margin..];
            let lives = &mut lives[done * width..][strip.clone()];
            for at in (0..strip.len()).step_by(S::u8s::LEN) {
                let results = self.test::<S, V>(simd, outcome, tables, newest, at);
                V::write_outcome(results, V::read(simd, alive, at), lives, at);
            }
        }
    }

    /// The bytes that a look can reach from `at`, given where in the ring the newest row starts.
    #[inline(always)]
    fn reach(&self, look: &Look, newest: usize, at: usize) -> Range<usize> {
        let newest = newest + if look.back > newest { self.ring_bytes } else { 0 };
        let start = look.table + newest - look.back + at;
        start..start + REACH
    }

    /// Extends every table by a row of cells.
    #[inline(always)]
    fn add_row<S: Simd, V: Lanes<S>, const SPACING: usize>(
        &self,
        simd: S,
        row: &[u8],
        tables: &mut [u8],
        newest: usize,
    ) {
        let (zero, one) = (V::all(simd, 0), V::all(simd, 1));
        let spaced = (u32::MAX >> (32 - V::BITS)) / ((1 << SPACING) - 1);
        let mut totals = [zero; SPACING];
        for at in (0..row.len()).step_by(S::u8s::LEN) {
            let mut cells = V::read(simd, row, at);
            // H just before each lane's first cell.
            let mut sums = totals;
            for first in 0..SPACING {
                let in_lane = (cells & V::all(simd, spaced << first)).count_ones();
                let through_lane = in_lane.running_sums();
                sums[first] += through_lane - in_lane;
                totals[first] += through_lane[V::LEN - 1];
            }
            for group in 0..V::BITS / GROUP {
                let mut h = [zero; GROUP];
                for phase in 0..GROUP {
                    sums[phase % SPACING] += cells >> phase as u32 & one;
                    h[phase] = sums[phase % SPACING];
                }
                cells >>= (GROUP % V::BITS) as u32;
                for (entry, term_before) in &self.tables {
                    let mut entries = h;
                    if let Some(look) = term_before {
                        let before = &tables[self.reach(look, newest, at)];
                        for (sum, offset) in entries.iter_mut().zip(look.offsets[group]) {
                            *sum += V::read(simd, before, offset.into());
                        }
                    }
                    let row = &mut tables[self.reach(entry, newest, at)];
                    for (sum, offset) in entries.iter().zip(entry.offsets[group]) {
                        sum.write(row, offset.into());
                    }
                }
            }
        }
    }

    /// For a vector of cells, which would be alive next if dead, and which if alive.
    #[inline(always)]
    fn test<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        outcome: &Outcome,
        tables: &[u8],
        newest: usize,
        at: usize,
    ) -> [V; 2] {
        let zero = V::all(simd, 0);
        let mut results = [zero; 2];
        for group in 0..V::BITS / GROUP {
            let mut counts = [zero; GROUP];
            for look in &self.added {
                let row = &tables[self.reach(look, newest, at)];
                for (count, offset) in counts.iter_mut().zip(look.offsets[group]) {
                    *count += V::read(simd, row, offset.into());
                }
            }
            for look in &self.subtracted {
                let row = &tables[self.reach(look, newest, at)];
                for (count, offset) in counts.iter_mut().zip(look.offsets[group]) {
                    *count -= V::read(simd, row, offset.into());
                }
            }
            V::test(&counts, zero, outcome, group, &mut results);
        }
        results
    }
}
