//! How the generations of a step are shared among the levels.

use num_bigint::BigUint;

use super::base::GENERATIONS;

/// The generations of one step.
pub(super) struct Span {
    /// One less than their number. A bit says whether a level's first phase takes any.
    last: BigUint,
    /// Up to this level, what is left of the span is a node's full time.
    pub(super) full_level: u32,
    /// What is left for the base case, and the parity of the generation that it starts at.
    pub(super) base: (usize, usize),
    /// What tells this span's questions from those of any other.
    pub(super) name: u32,
}

impl Span {
    pub(super) fn new(generations: &BigUint, parity: usize, name: u32) -> Self {
        let last = generations - 1u8;
        let base = last.iter_u32_digits().next().unwrap_or(0) as usize % GENERATIONS + 1;
        Self { full_level: last.trailing_ones() as u32 + 2, last, base: (base, parity), name }
    }

    /// Whether the first phase of a node of some level takes any of it.
    pub(super) fn has_first_phase(&self, level: u32) -> bool {
        self.last.bit(u64::from(level) - 3)
    }
}
