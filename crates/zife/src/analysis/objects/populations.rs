//! The population of every generation so far, and the periods that it suggests.

use crate::Universe;

/// The fewest generations for which a population must have repeated to suggest anything.
const CONVINCING: usize = 32;

/// A larger population counts as this much work, as it is most likely on HashLife.
const HEAVIEST: u64 = 1 << 24;

pub(crate) struct Populations {
    counts: Vec<u64>,
    next_proof: u64,
    /// Their sum, which measures the work of the run.
    pub(crate) cells: u64,
}

impl Populations {
    pub(crate) fn new(start: &Universe) -> Self {
        let mut populations = Self { counts: Vec::new(), next_proof: 40, cells: 0 };
        populations.push(start);
        populations
    }

    /// Adds the next population. Ever more rarely, it says that it is time to try a proof.
    pub(crate) fn push(&mut self, universe: &Universe) -> bool {
        self.counts.push(universe.population().try_into().unwrap_or(u64::MAX));
        self.cells = self.cells.saturating_add(self.last().min(HEAVIEST));
        let is_time = self.age() == self.next_proof;
        if is_time {
            // An odd step meets the objects in another phase.
            self.next_proof += (self.age() / 8).max(16) | 1;
        }
        is_time
    }

    /// The latest generation.
    pub(crate) fn age(&self) -> u64 {
        self.counts.len() as u64 - 1
    }

    pub(crate) fn at(&self, generation: u64) -> u64 {
        self.counts[generation as usize]
    }

    pub(crate) fn last(&self) -> u64 {
        self.at(self.age())
    }

    /// What each generation gained over the one a period before, latest first.
    fn gains(&self, period: usize) -> impl Iterator<Item = i128> {
        let pairs = self.counts.iter().rev().zip(self.counts.iter().rev().skip(period));
        pairs.map(|(&late, &early)| i128::from(late) - i128::from(early))
    }

    /// The shortest period that the latest generations have had three times over.
    pub(crate) fn recent_period(&self) -> Option<u64> {
        let repeats = |&period: &usize| {
            self.gains(period).take(CONVINCING.max(2 * period)).all(|gain| gain == 0)
        };
        (1..=self.counts.len() / 3).find(repeats).map(|period| period as u64)
    }

    /// The shortest period with one same gain all through the later half of the run.
    pub(crate) fn period_of_growth(&self) -> Option<u64> {
        let is_steady = |&period: &usize| {
            let mut gains = self.gains(period).take(self.counts.len() / 2);
            gains.next().is_some_and(|latest| latest > 0 && gains.all(|gain| gain == latest))
        };
        (1..=self.counts.len() / 8).find(is_steady).map(|period| period as u64)
    }

    /// The shortest period in which the gain has risen by the same all through the later half.
    pub(crate) fn period_of_acceleration(&self) -> Option<u64> {
        let is_steady = |&period: &usize| {
            let rise = |at: usize| {
                let [late, middle, early] =
                    [0, 1, 2].map(|back| i128::from(self.counts[at - back * period]));
                late - 2 * middle + early
            };
            let mut later_half = (self.counts.len() / 2..self.counts.len()).rev();
            later_half.all(|at| rise(at) > 0 && rise(at) == rise(at - period))
        };
        (1..=self.counts.len() / 10).find(is_steady).map(|period| period as u64)
    }

    /// The first generation from which the population has had a period.
    pub(crate) fn repeats_from(&self, period: u64) -> u64 {
        let repeated = self.gains(period as usize).take_while(|&gain| gain == 0).count();
        self.counts.len() as u64 - period - repeated as u64
    }

    /// The first generation from which the population has been as a formula says.
    pub(crate) fn follows_from(&self, formula: impl Fn(i64) -> u64) -> u64 {
        let strays = |&generation: &u64| self.at(generation) != formula(generation as i64);
        (0..=self.age()).rfind(strays).map_or(0, |generation| generation + 1)
    }
}
