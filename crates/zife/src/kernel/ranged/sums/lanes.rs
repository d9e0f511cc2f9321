//! The inner loops of the running sums, written once for every size of lane and vector.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};

use super::{GROUP, Look, REACH, STRIP, Sums, taps};
use crate::kernel::ranged::{Counter, Job, VECTOR};

/// The processor's own vector of `u8`, `u16` or `u32`.
trait Lanes<S: Simd>: SimdInt<S, ByteVector = S::u8s> {
    const BITS: usize = 8 * S::u8s::LEN / Self::LEN;

    #[inline(always)]
    fn read(simd: S, bytes: &[u8], at: usize) -> Self {
        Self::from_bytes(S::u8s::from_slice(simd, &bytes[at..at + S::u8s::LEN]))
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8], at: usize) {
        self.to_bytes().store_slice(&mut bytes[at..at + S::u8s::LEN]);
    }

    /// `value` in every lane, which is wide enough for it.
    #[inline(always)]
    fn all(simd: S, value: u32) -> Self {
        let ones = u32::MAX / (u32::MAX >> (32 - Self::BITS));
        Self::from_bytes(S::u32s::splat(simd, value * ones).to_bytes())
    }

    /// For each lane, the sum of it and the lanes before it.
    #[inline(always)]
    fn running_sums(mut self) -> Self {
        let zero = Self::all(self.token(), 0)[0];
        self += self.shift_elements_right::<1>(zero);
        self += self.shift_elements_right::<2>(zero);
        self += self.shift_elements_right::<4>(zero);
        self += self.shift_elements_right::<8>(zero);
        self += self.shift_elements_right::<16>(zero);
        self + self.shift_elements_right::<32>(zero)
    }
}

impl<S: Simd, V: SimdInt<S, ByteVector = S::u8s>> Lanes<S> for V {}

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
        let Job { outcome, sheet, rows, lives } = job;
        let (width, margin) = (lives.len() / rows.len(), Counter::margin(self.range) / 8);
        for left in (0..width).step_by(STRIP) {
            let strip = STRIP.min(width - left);
            let cells = |y| &bytemuck::cast_slice::<u64, u8>(sheet.row(0, y))[left..];
            let mut newest = 0;
            for y in rows.start..rows.end + 2 * self.range {
                newest += self.row_bytes;
                newest = if newest == self.ring_bytes { 0 } else { newest };
                let row = &cells(y)[..(strip + 2 * margin).next_multiple_of(S::u8s::LEN)];
                match taps::spacing(self.shape) {
                    1 => self.add_row::<S, V, 1>(simd, row, tables, newest),
                    _ => self.add_row::<S, V, 2>(simd, row, tables, newest),
                }
                let Some(done) = y.checked_sub(rows.start + 2 * self.range) else { continue };
                let alive = &cells(y - self.range)[margin..];
                let lives = &mut lives[done * width + left..][..strip];
                for at in (0..strip).step_by(S::u8s::LEN) {
                    let [born, survives] = self.test::<S, V>(simd, &outcome.0, tables, newest, at);
                    let next = born ^ (born ^ survives) & V::read(simd, alive, at);
                    if at + S::u8s::LEN <= strip {
                        next.write(lives, at);
                    } else {
                        lives[at..].copy_from_slice(&next.to_bytes().as_slice()[..strip - at]);
                    }
                }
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

    /// For a vector of cells, whether the count lies in each of two lists of runs.
    #[inline(always)]
    fn test<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        lists: &[Vec<(u32, u32)>; 2],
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
            for (result, runs) in results.iter_mut().zip(lists) {
                let mut bits = zero;
                for &(start, length) in runs {
                    // With sign bits flipped, a comparison is one instruction on any processor.
                    let sign = V::all(simd, 1 << (V::BITS - 1));
                    let (start, length) = (V::all(simd, start) ^ sign, V::all(simd, length) ^ sign);
                    for (phase, &count) in counts.iter().enumerate() {
                        let inside = (count - start).cast_signed().simd_lt(length.cast_signed());
                        bits |= inside.select(V::all(simd, 1 << phase), zero);
                    }
                }
                *result |= bits << (group * GROUP) as u32;
            }
        }
        results
    }
}
