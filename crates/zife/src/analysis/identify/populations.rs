//! The population of every generation so far, and the periods that it suggests.

use crate::Universe;

/// The fewest generations for which a population must have repeated to suggest anything.
const CONVINCING: usize = 32;

pub(super) struct Populations(Vec<u64>);

impl Populations {
    pub(super) fn new(start: &Universe) -> Self {
        let mut populations = Self(Vec::new());
        populations.push(start);
        populations
    }

    pub(super) fn push(&mut self, universe: &Universe) {
        self.0.push(universe.population().try_into().unwrap_or(u64::MAX));
    }

    /// The latest generation.
    pub(super) fn age(&self) -> u64 {
        self.0.len() as u64 - 1
    }

    pub(super) fn at(&self, generation: u64) -> u64 {
        self.0[generation as usize]
    }

    pub(super) fn last(&self) -> u64 {
        self.at(self.age())
    }

    /// What each generation gained over the one a period before, latest first.
    fn gains(&self, period: usize) -> impl Iterator<Item = i128> {
        let pairs = self.0.iter().rev().zip(self.0.iter().rev().skip(period));
        pairs.map(|(&late, &early)| i128::from(late) - i128::from(early))
    }

    /// The shortest period that the latest generations have had three times over.
    pub(super) fn recent_period(&self) -> Option<u64> {
        let repeats = |&period: &usize| {
            self.gains(period).take(CONVINCING.max(2 * period)).all(|gain| gain == 0)
        };
        (1..=self.0.len() / 3).find(repeats).map(|period| period as u64)
    }

    /// The shortest period with one same gain all through the later half of the run.
    pub(super) fn period_of_growth(&self) -> Option<u64> {
        let is_steady = |&period: &usize| {
            let mut gains = self.gains(period).take(self.0.len() / 2);
            gains.next().is_some_and(|latest| latest > 0 && gains.all(|gain| gain == latest))
        };
        (1..=self.0.len() / 8).find(is_steady).map(|period| period as u64)
    }

    /// The first generation from which the population has had a period.
    pub(super) fn repeats_from(&self, period: u64) -> u64 {
        let repeated = self.gains(period as usize).take_while(|&gain| gain == 0).count();
        self.0.len() as u64 - period - repeated as u64
    }

    /// The first generation from which the population has been as a formula says.
    pub(super) fn follows_from(&self, formula: impl Fn(i64) -> u64) -> u64 {
        let strays = |&generation: &u64| self.at(generation) != formula(generation as i64);
        (0..=self.age()).rfind(strays).map_or(0, |generation| generation + 1)
    }
}
