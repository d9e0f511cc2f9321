//! SplitMix64: random words that are the same on every machine, in any order of asking.

use fearless_simd::{Simd, u64x8};

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
const MIXERS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

/// Output number `index`, from 0, of the generator that starts in `state`.
#[inline(always)]
pub(crate) fn splitmix(state: u64, index: u64) -> u64 {
    let mut word = state.wrapping_add(index.wrapping_add(1).wrapping_mul(STEP));
    word = (word ^ word >> 30).wrapping_mul(MIXERS[0]);
    word = (word ^ word >> 27).wrapping_mul(MIXERS[1]);
    word ^ word >> 31
}

/// [`splitmix`] for eight indices at once.
#[inline(always)]
pub(crate) fn splitmix_lanes<S: Simd>(state: u64, indices: u64x8<S>) -> u64x8<S> {
    let mut words = indices * STEP + state.wrapping_add(STEP);
    words = (words ^ words >> 30) * MIXERS[0];
    words = (words ^ words >> 27) * MIXERS[1];
    words ^ words >> 31
}

/// A word in which each bit is set with probability `chance`, drawn from the random word `first`.
///
/// At a chance of one half, it is `first` itself.
#[inline(always)]
pub(crate) fn biased_word(first: u64, chance: f64) -> u64 {
    if chance >= 1.0 {
        return !0;
    }
    // Each bit position compares a random binary fraction with the chance, a digit a draw.
    // Every digit settles half of the open positions, so about eight draws are enough.
    let mut digits = (chance * 2f64.powi(64)) as u64;
    let (mut set, mut open, mut random, mut draws) = (0, !0, first, 0);
    while digits != 0 && open != 0 {
        if digits >> 63 == 1 {
            set |= open & random;
            open &= !random;
        } else {
            open &= random;
        }
        digits <<= 1;
        random = splitmix(first, draws);
        draws += 1;
    }
    set
}
