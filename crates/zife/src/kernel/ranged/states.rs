//! A rule's states as bit planes: which cells count as neighbours, and what each becomes.

use std::ops::Range;

use fearless_simd::{Simd, SimdInt};
use num_traits::PrimInt;

use crate::rule::States;

/// A set of cells to count, as the planes in which they have a 1 and those where they have a 0.
#[derive(Clone)]
pub(crate) struct Counted {
    pub(crate) ones: Range<usize>,
    pub(crate) zeros: Range<usize>,
}

impl Counted {
    /// History's state 6.
    pub(crate) const SIXES: Self = Self { ones: 1..3, zeros: 0..0 };

    pub(crate) fn alive(states: States, planes: usize) -> Self {
        Self { ones: 0..1, zeros: 1..if states == States::History { 1 } else { planes } }
    }

    /// Writes the cells of the set, given the same words of each plane.
    #[inline(always)]
    pub(crate) fn select<'a, W: PrimInt + 'a>(
        &self,
        cells: &mut [W],
        plane: impl Fn(usize) -> &'a [W],
    ) {
        cells.copy_from_slice(plane(self.ones.start));
        for (planes, flip) in
            [(self.ones.start + 1..self.ones.end, W::zero()), (self.zeros.clone(), !W::zero())]
        {
            for index in planes {
                for (cell, &word) in cells.iter_mut().zip(plane(index)) {
                    *cell = *cell & (word ^ flip);
                }
            }
        }
    }
}

/// Advances the planes of a vector of cells, given which of them live and which are beside a 6.
#[inline(always)]
pub(crate) fn advance<S: Simd, V: SimdInt<S>>(
    states: States,
    planes: &mut [V],
    lives: V,
    beside_six: V,
) {
    match states {
        States::Two => planes[0] = lives,
        States::Generations(states) => {
            // Every cell counts up, except a 0 that is not born and a 1 that survives.
            let mut carry = planes[0] ^ lives;
            for &plane in &planes[1..] {
                carry |= plane;
            }
            let mut past_last = carry;
            for (bit, plane) in planes.iter_mut().enumerate() {
                (*plane, carry) = (*plane ^ carry, *plane & carry);
                past_last &= if states >> bit & 1 == 1 { *plane } else { !*plane };
            }
            for plane in planes {
                *plane &= !past_last;
            }
        }
        States::History => {
            let [alive, two, four] = [planes[0], planes[1], planes[2]];
            let born = !alive & lives & !(two & four);
            let dies = alive & (!lives | beside_six);
            let (changes, marked) = (born | dies, four | two & alive);
            planes[0] = alive ^ changes;
            planes[1] = two & !changes | born & marked | dies & !marked;
            planes[2] = four & !changes | dies & marked;
        }
    }
}
