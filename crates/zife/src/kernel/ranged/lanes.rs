//! Counts in vectors, in the narrowest lanes that hold them: 8, 16 or 32 bits.
//!
//! A row of bits is loaded into lanes of the same size, so a lane holds that many cells, and
//! shifting it gives them up one *phase* at a time. Neither bits nor counts are ever shuffled.

use fearless_simd::{Simd, prelude::*};

use super::Outcome;

/// The phases that are worked on together, in registers.
pub(super) const GROUP: usize = 8;

/// The bits in a lane. It holds the length of a run of all counts, with the cell itself.
pub(super) fn phases(neighbours: u32) -> usize {
    [8, 16].into_iter().find(|bits| neighbours + 2 < 1 << bits).unwrap_or(32)
}

/// A vector of the cells in a row from `column` on.
#[inline(always)]
pub(super) fn cells_from<S: Simd, V: SimdInt<S>>(simd: S, row: &[u8], column: usize) -> V {
    let length = V::ByteVector::LEN;
    let (bytes, shift) = (&row[column / 8..][..length + 1], column as u32 % 8);
    let low = V::from_bytes(V::ByteVector::from_slice(simd, &bytes[..length]));
    let high = V::from_bytes(V::ByteVector::from_slice(simd, &bytes[1..]));
    low >> shift | high << (8 - shift)
}

/// The processor's own vector of `u8`, `u16` or `u32`.
pub(super) trait Lanes<S: Simd>: SimdInt<S, ByteVector = S::u8s> {
    const BITS: usize = 8 * S::u8s::LEN / Self::LEN;

    #[inline(always)]
    fn read(simd: S, bytes: &[u8], at: usize) -> Self {
        Self::from_bytes(S::u8s::from_slice(simd, &bytes[at..at + S::u8s::LEN]))
    }

    /// Notes in `results` which counts of a group let a dead cell and a live one be alive next.
    /// `base` is added to each count.
    #[inline(always)]
    fn test(
        counts: &[Self; GROUP],
        base: Self,
        outcome: &Outcome,
        group: usize,
        results: &mut [Self; 2],
    ) {
        let simd = base.token();
        // With sign bits flipped, a comparison is one instruction on any processor.
        let (zero, sign) = (Self::all(simd, 0), Self::all(simd, 1 << (Self::BITS - 1)));
        for (result, runs) in results.iter_mut().zip(&outcome.0) {
            let mut bits = zero;
            for &(start, length) in runs {
                let start = (Self::all(simd, start) ^ sign) - base;
                let length = (Self::all(simd, length) ^ sign).cast_signed();
                for (phase, &count) in counts.iter().enumerate() {
                    let inside = (count - start).cast_signed().simd_lt(length);
                    bits |= inside.select(Self::all(simd, 1 << phase), zero);
                }
            }
            *result |= bits << (group * GROUP) as u32;
        }
    }

    /// Writes which cells are alive next, as far as `lives` goes.
    #[inline(always)]
    fn write_outcome([born, survives]: [Self; 2], alive: Self, lives: &mut [u8], at: usize) {
        let next = born ^ (born ^ survives) & alive;
        match lives.len() - at {
            room if room >= S::u8s::LEN => next.write(lives, at),
            room => lives[at..].copy_from_slice(&next.to_bytes().as_slice()[..room]),
        }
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
