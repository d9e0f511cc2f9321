//! A rule's states as bit planes: which cells count as neighbours, and what each becomes.
//!
//! The gates are written once, for wires in a [`Block`] and for vectors that are worked on at once.

use std::ops::{Not, Range};

use fearless_simd::{Simd, SimdInt};
use num_traits::PrimInt;

use super::code::Block;
use super::gate::{INPUTS, Wire};
use crate::rule::States;

/// Something that applies gates to the bits of many cells.
pub(crate) trait Bitwise {
    type Bits: Copy + Not<Output = Self::Bits>;

    /// Any function of three bits, given as a formula of bitwise operators.
    fn gate(&mut self, inputs: [Self::Bits; 3], formula: impl Fn(u8, u8, u8) -> u8) -> Self::Bits;

    /// The bits that all have.
    fn all(&mut self, bits: impl IntoIterator<Item = Self::Bits>) -> Self::Bits;
}

impl Bitwise for Block {
    type Bits = Wire;

    fn gate(&mut self, inputs: [Wire; 3], formula: impl Fn(u8, u8, u8) -> u8) -> Wire {
        Block::gate(self, inputs, formula)
    }

    fn all(&mut self, bits: impl IntoIterator<Item = Wire>) -> Wire {
        Block::all(self, &Vec::from_iter(bits))
    }
}

/// Applies gates at once, to vectors like this one of zeros.
pub(crate) struct Direct<S, V>(S, V);

impl<S: Simd, V: SimdInt<S>> Direct<S, V> {
    #[inline(always)]
    pub(crate) fn new(zeros: V) -> Self {
        Self(zeros.token(), zeros)
    }
}

impl<S: Simd, V: SimdInt<S>> Bitwise for Direct<S, V> {
    type Bits = V;

    /// The table is known when this is compiled, which leaves only the gates that it needs.
    #[inline(always)]
    fn gate(&mut self, [first, second, third]: [V; 3], formula: impl Fn(u8, u8, u8) -> u8) -> V {
        let table = formula(INPUTS[0], INPUTS[1], INPUTS[2]);
        let mut outputs = [self.1; 8];
        for (index, output) in outputs.iter_mut().enumerate() {
            *output = if table >> index & 1 == 1 { !self.1 } else { self.1 };
        }
        for (half, input) in [(4, first), (2, second), (1, third)] {
            for low in 0..half {
                outputs[low] = outputs[low] ^ input & (outputs[low] ^ outputs[low + half]);
            }
        }
        outputs[0]
    }

    #[inline(always)]
    fn all(&mut self, bits: impl IntoIterator<Item = V>) -> V {
        let mut all = !self.1;
        for bits in bits {
            all &= bits;
        }
        all
    }
}

/// A set of cells to count, as the planes in which they have a 1 and those where they have a 0.
#[derive(Clone)]
pub(crate) struct Counted {
    ones: Range<usize>,
    zeros: Range<usize>,
}

impl Counted {
    /// History's state 6.
    pub(crate) const SIXES: Self = Self { ones: 1..3, zeros: 0..0 };

    pub(crate) fn alive(states: States) -> Self {
        let zeros = match states {
            // Of three states, only one is odd.
            States::Two | States::History | States::Generations(3) => 0..0,
            States::Generations(states) => 1..(states - 1).ilog2() as usize + 1,
        };
        Self { ones: 0..1, zeros }
    }

    /// The cells of the set, given a wire for each plane.
    pub(super) fn wire(&self, block: &mut Block, planes: &[Wire]) -> Wire {
        let zeros = planes[self.zeros.clone()].iter().rev().map(|&plane| !plane);
        Bitwise::all(block, zeros.chain(planes[self.ones.clone()].iter().copied()))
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

/// Advances the planes of some cells, given which of them live and which are beside a 6.
#[inline(always)]
pub(crate) fn advance<B: Bitwise>(
    gates: &mut B,
    states: States,
    planes: &mut [B::Bits],
    lives: B::Bits,
    beside_six: B::Bits,
) {
    match states {
        States::Two => planes[0] = lives,
        // Two planes and the outcome are one gate's inputs.
        States::Generations(3) => {
            let inputs = [planes[0], planes[1], lives];
            planes[0] = gates.gate(inputs, |_, high, lives| !high & lives);
            planes[1] = gates.gate(inputs, |low, high, lives| !high & low & !lives);
        }
        States::Generations(4) => {
            let inputs = [planes[0], planes[1], lives];
            planes[0] = gates.gate(inputs, |low, high, lives| !high & lives | high & !low);
            planes[1] = gates.gate(inputs, |low, high, lives| !high & low & !lives | high & !low);
        }
        States::Generations(states) => count_up(gates, states, planes, lives),
        States::History => advance_history(gates, planes, lives, beside_six),
    }
}

/// A state of 0 or 1 whose outcome is itself stays; any other counts up, and the last wraps.
#[inline(always)]
fn count_up<B: Bitwise>(gates: &mut B, states: u16, planes: &mut [B::Bits], lives: B::Bits) {
    let young = gates.all(planes[1..].iter().rev().map(
        #[inline(always)]
        |&plane| !plane,
    ));
    let mut carry = gates.gate([young, planes[0], lives], |young, low, lives| !young | low ^ lives);
    // No higher state exists, so only the set bits of the last one need a look.
    let set_bits = (0..planes.len()).filter(|plane| (states - 1) >> plane & 1 == 1);
    let is_last = gates.all(set_bits.map(|plane| planes[plane]));
    let wraps = if states.is_power_of_two() { !gates.all([]) } else { is_last };
    for plane in planes {
        let next =
            gates.gate([*plane, carry, wraps], |plane, carry, wraps| (plane ^ carry) & !wraps);
        (*plane, carry) = (next, gates.all([carry, *plane]));
    }
}

/// 1 and 2 become 1 or 2, as does 0 at its birth; 3 to 5 become 3 or 4, but a surviving 5 stays.
#[inline(always)]
fn advance_history<B: Bitwise>(
    gates: &mut B,
    planes: &mut [B::Bits],
    lives: B::Bits,
    beside_six: B::Bits,
) {
    let [alive, twos, fours] = [planes[0], planes[1], planes[2]];
    let (is_five, is_six) = (gates.all([alive, fours]), gates.all([twos, fours]));
    let spared =
        gates.gate([alive, beside_six, is_six], |alive, beside, six| !six & !(alive & beside));
    let lives = gates.all([lives, spared]);
    let marked = gates.gate([alive, twos, fours], |alive, twos, fours| fours | alive & twos);
    let leaves_trace =
        gates.gate([alive, twos, marked], |alive, twos, marked| (alive | twos) & !marked);
    let dead_twos = !gates.all([!leaves_trace, !is_six]);
    let live_twos = gates.all([marked, !is_five]);
    let select = |lives: u8, live: u8, dead: u8| lives & live | !lives & dead;
    planes[0] = lives;
    planes[1] = gates.gate([lives, live_twos, dead_twos], select);
    planes[2] = gates.gate([lives, is_five, marked], select);
}
