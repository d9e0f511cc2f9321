//! Tries to prove, on the cells, what a pattern's populations suggest.

use std::ops::ControlFlow;

use num_integer::Integer;

use super::ash::{Ash, Unsettled};
use super::cells::listed;
use super::growth;
use super::law::Law;
use crate::{Universe, UniverseError};

/// The most cells times neighbours times generations to spend on one proof.
const WORK: u64 = 1 << 27;
/// How many multiples of the population's period are tried as that of a source of growth.
const MULTIPLES: u64 = 8;

/// In each period the source moves by `shift`, and the pattern gains some cells.
pub(crate) struct Growth {
    pub(crate) period: u64,
    pub(crate) shift: [i32; 2],
    pub(crate) gain: u64,
}

/// Follows one universe on the plane.
pub(crate) struct Prover {
    pub(crate) law: Law,
    /// How often in a row the cells were still changing although the population repeated.
    doubts: u32,
}

impl Prover {
    pub(crate) fn new(law: Law) -> Self {
        Self { law, doubts: 0 }
    }

    fn longest_horizon(&self, universe: &Universe) -> u64 {
        let population = universe.population().try_into().unwrap_or(u64::MAX);
        WORK / self.law.cost() as u64 / population.max(1)
    }

    /// The ash of cells whose objects all repeat within `horizon`, if a proof is affordable.
    pub(crate) fn ash_within(&mut self, universe: &Universe, horizon: u64) -> Option<Ash> {
        if horizon > self.longest_horizon(universe) {
            return None;
        }
        let ash = Ash::of(&mut self.law, &listed(&universe.pattern())?.0, horizon as usize);
        self.doubts = if matches!(ash, Err(Unsettled::Changing)) { self.doubts + 1 } else { 0 };
        ash.ok()
    }

    /// The ash of cells whose population has a period, after `age` generations.
    pub(crate) fn ash(&mut self, universe: &Universe, period: u64, age: u64) -> Option<Ash> {
        // An object's period may be a multiple of its population's, as a glider's is.
        let hidden = (period.lcm(&4) << self.doubts.min(20)).min(age / 4);
        self.ash_within(universe, hidden.min(self.longest_horizon(universe)).max(period))
    }

    /// The growth of cells whose population gains the same in every `step` generations.
    pub(crate) fn growth(
        &mut self,
        universe: &Universe,
        step: u64,
        watch: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Growth>, UniverseError> {
        let longest = self.longest_horizon(universe);
        let (before, mut later) = (universe.pattern(), universe.clone());
        for period in (1..=MULTIPLES).map(|times| times * step).filter(|_| longest >= 4) {
            advance(&mut later, step, watch)?;
            let shift =
                growth::source_shift(&mut self.law, &before, &later.pattern(), period, longest);
            let [old, new] =
                [universe, &later].map(|it| it.population().try_into().unwrap_or(0u64));
            if let Some(shift) = shift.filter(|_| new > old) {
                return Ok(Some(Growth { period, shift, gain: new - old }));
            }
        }
        Ok(None)
    }
}

/// Advances, and asks `watch` even if that is done in one step.
pub(crate) fn advance(
    universe: &mut Universe,
    generations: u64,
    watch: &mut dyn FnMut() -> ControlFlow<()>,
) -> Result<(), UniverseError> {
    if watch().is_break() {
        return Err(UniverseError::Cancelled);
    }
    universe.advance_watched(generations, &mut |_| watch())
}
