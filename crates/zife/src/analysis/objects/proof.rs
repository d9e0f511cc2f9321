//! Tries to prove, on the cells, what a pattern's populations suggest.

use num_integer::Integer;

use super::ash::{Ash, Unsettled};
use super::law::Law;
use super::{Watch, growth};
use crate::{BigInt, Universe, UniverseError};

/// The most cells times neighbours times generations to spend on one proof.
const WORK: u64 = 1 << 27;
/// What proofs may spend before the run has earned them more.
const FIRST_WORK: u64 = 1 << 23;
/// About how much slower a list of cells is stepped than an engine's.
const LIST_SLOWNESS: u64 = 32;
/// How many multiples of the population's period are tried as that of a source of growth.
const MULTIPLES: u64 = 8;

/// In each period the source moves by `shift`, and the pattern gains some cells.
pub(crate) struct Growth {
    pub(crate) period: u64,
    pub(crate) shift: [i64; 2],
    pub(crate) gain: u64,
}

/// Follows one universe on the plane.
pub(crate) struct Prover {
    pub(crate) law: Law,
    /// How often in a row the cells were still changing although the population repeated.
    doubts: u32,
    /// The multiple at which the next proof of growth starts.
    multiple: u64,
}

impl Prover {
    pub(crate) fn new(mut law: Law) -> Self {
        law.work = 0;
        Self { law, doubts: 0, multiple: 1 }
    }

    /// Whether the proofs that failed have cost little enough, beside the run, to try another.
    pub(crate) fn can_afford(&self, cells_run: u64) -> bool {
        let earned = (cells_run / LIST_SLOWNESS).saturating_mul(self.law.cost() as u64);
        self.law.work <= FIRST_WORK.saturating_add(earned)
    }

    fn longest_horizon(&self, universe: &Universe) -> u64 {
        let population = universe.population().try_into().unwrap_or(u64::MAX);
        WORK / self.law.cost() as u64 / population.max(1)
    }

    /// The ash of cells whose objects all repeat within `horizon`, if a proof is affordable.
    pub(crate) fn ash_within(
        &mut self,
        universe: &Universe,
        horizon: u64,
        watch: Watch,
    ) -> Result<Option<Ash>, UniverseError> {
        let is_affordable = horizon <= self.longest_horizon(universe);
        let cells = is_affordable.then(|| self.law.cells(universe, &corner(universe)));
        let Some(cells) = cells.flatten() else { return Ok(None) };
        let ash = Ash::of(&mut self.law, &cells, horizon as usize, watch);
        self.doubts = if matches!(ash, Err(Unsettled::Changing)) { self.doubts + 1 } else { 0 };
        match ash {
            Err(Unsettled::Cancelled) => Err(UniverseError::Cancelled),
            ash => Ok(ash.ok()),
        }
    }

    /// The ash of cells whose population has a period, after `age` generations.
    pub(crate) fn ash(
        &mut self,
        universe: &Universe,
        period: u64,
        age: u64,
        watch: Watch,
    ) -> Result<Option<Ash>, UniverseError> {
        // An object's period may be a multiple of its population's, as a glider's is.
        let hidden = (period.lcm(&4) << self.doubts.min(20)).min(age / 4);
        self.ash_within(universe, hidden.min(self.longest_horizon(universe)).max(period), watch)
    }

    /// The growth of cells whose population gains the same in every `step` generations.
    ///
    /// Once it has spent what `cells_run` affords, it leaves the other multiples to the next call.
    pub(crate) fn growth(
        &mut self,
        universe: &Universe,
        step: u64,
        cells_run: u64,
        watch: Watch,
    ) -> Result<Option<Growth>, UniverseError> {
        let (longest, origin) = (self.longest_horizon(universe), corner(universe));
        let before = (longest >= 4).then(|| self.law.cells(universe, &origin));
        let Some(before) = before.flatten() else { return Ok(None) };
        let mut later = universe.clone();
        advance(&mut later, (self.multiple - 1) * step, watch)?;
        for multiple in self.multiple..=MULTIPLES {
            let period = multiple * step;
            self.multiple = multiple % MULTIPLES + 1;
            advance(&mut later, step, watch)?;
            let Some(after) = self.law.cells(&later, &origin) else { break };
            let gain = after.len().saturating_sub(before.len()) as u64;
            let shift =
                growth::source_shift(&mut self.law, [&before, &after], period, longest, watch)?;
            if let Some(shift) = shift.filter(|_| gain > 0) {
                return Ok(Some(Growth { period, shift, gain }));
            } else if !self.can_afford(cells_run) {
                break;
            }
        }
        Ok(None)
    }
}

fn corner(universe: &Universe) -> (BigInt, BigInt) {
    universe.bounds().map(|bounds| (bounds.x, bounds.y)).unwrap_or_default()
}

/// Advances, and asks `watch` even if that is done in one step.
pub(crate) fn advance(
    universe: &mut Universe,
    generations: u64,
    watch: Watch,
) -> Result<(), UniverseError> {
    if watch().is_break() {
        return Err(UniverseError::Cancelled);
    }
    universe.advance_watched(generations, &mut |_| watch())
}
