//! How dense do soups end up, under this rule and in this order?

mod outcome;

use std::num::NonZeroU64;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

pub use outcome::{Estimate, Outcome, Run, Totals};

use super::AnalysisError;
use crate::batch::{Batching, run_seed};
use crate::crew::{self, Tick};
use crate::engine::stack::Work;
use crate::pattern::Soup;
use crate::{Order, Pattern, Settings};

/// The most runs, and the most generations in a series, for one call. Each is kept in memory.
const MOST_ROWS: u64 = 10_000_000;
/// The most orders that a range may stand for.
const MOST_ORDERS: f64 = 10_000.0;

/// Many soups, run under one model.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    /// The soups' size and density. They lie in the middle of the grid, and their seed is the run's.
    pub soup: Soup,
    /// The rule, a bounded grid and the order. Run `i` has [`run_seed`]`(settings.seed, i)`.
    pub settings: Settings,
    /// The length of each run.
    pub generations: u64,
    /// Which runs. Parts of a range can be run anywhere, and joined by [`Outcome::merge`].
    pub runs: Range<u64>,
    /// Average over all generations after this one, in place of measuring only the last.
    pub burn_in: Option<u64>,
    /// Also keep a time series: the start, each multiple of this, and the end.
    pub every: Option<NonZeroU64>,
}

/// Runs some ensembles, which share the threads of the first, and gives an outcome for each.
///
/// `watch` is told the generations run so far, summed over all runs. If it breaks, the result is
/// [`UniverseError::Cancelled`](crate::UniverseError::Cancelled).
pub fn ensemble(
    ensembles: &[Ensemble],
    watch: &mut dyn FnMut(u64) -> ControlFlow<()>,
) -> Result<Vec<Outcome>, AnalysisError> {
    let all = ensembles.iter().fold(0, |all: u64, one| all.saturating_add(one.count()));
    let points = ensembles.iter().fold(0, |all: u64, one| all.saturating_add(one.points()));
    if all.max(points) > MOST_ROWS {
        let what = if all > points { "runs" } else { "generations in the time series" };
        return Err(AnalysisError::TooMany { what, limit: MOST_ROWS });
    }
    let batchings = ensembles.iter().map(|one| one.batching(all)).collect::<Result<Vec<_>, _>>()?;
    let outcomes: Vec<_> = ensembles.iter().map(|one| Mutex::new(one.empty_outcome())).collect();
    let batches = Mutex::new(ensembles.iter().enumerate().flat_map(|(index, one)| {
        let size = batchings[index].size();
        let firsts = one.runs.clone().step_by(size);
        firsts.map(move |first| (index, first..one.runs.end.min(first.saturating_add(size as u64))))
    }));
    let next = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
    let threads = ensembles.first().map_or(1, |one| one.settings.thread_limit().min(all as usize));
    let results = crew::together(threads, watch, |tick| {
        while let Some((index, runs)) = next() {
            ensembles[index].measure(&batchings[index], runs, &outcomes[index], tick)?;
        }
        Ok(())
    });
    results.into_iter().collect::<Result<(), AnalysisError>>()?;
    let sorted = |outcome: Mutex<_>| Outcome::merge(outcome.into_inner());
    outcomes.into_iter().map(sorted).collect()
}

impl Ensemble {
    fn count(&self) -> u64 {
        self.runs.end.saturating_sub(self.runs.start)
    }

    /// The length of the time series.
    fn points(&self) -> u64 {
        self.every.map_or(0, |every| self.generations.div_ceil(every.get()).saturating_add(1))
    }

    fn pattern(&self, seed: u64) -> Pattern {
        let [left, top] = [self.soup.width, self.soup.height].map(|side| -(side as i64 / 2));
        Pattern::from_raster(Soup { seed, ..self.soup }).translated(left, top)
    }

    /// Refuses what cannot be run.
    fn batching(&self, all: u64) -> Result<Batching, AnalysisError> {
        let grid = self.settings.grid.size().ok_or(AnalysisError::NeedsBounds)?;
        if self.soup.width > grid.0 || self.soup.height > grid.1 {
            return Err(AnalysisError::SoupSize {
                soup: (self.soup.width, self.soup.height),
                grid,
            });
        } else if self.burn_in.is_some_and(|burn_in| burn_in >= self.generations) {
            return Err(AnalysisError::BurnIn(self.generations));
        }
        // Counting changes takes two copies of a board, besides the engine's.
        let (bytes, limit) = (self.cells() / 8 * self.settings.rule.planes() as u64, 1 << 24);
        if bytes > limit && bytes > self.settings.memory_limit() / 3 {
            let (generation, limit) = (0u8.into(), self.settings.memory_limit());
            return Err(crate::UniverseError::OutOfMemory { generation, limit }.into());
        }
        let looks = self.burn_in.map_or(1, |burn_in| self.generations - burn_in).max(self.points());
        let work = Work { boards: self.count(), generations: self.generations, looks };
        Ok(Batching::new(&self.settings, work, all)?)
    }

    fn cells(&self) -> u64 {
        self.settings.grid.size().map_or(0, |(width, height)| width as u64 * height as u64)
    }

    fn empty_outcome(&self) -> Outcome {
        let every = self.every.map_or(0, NonZeroU64::get);
        let generations =
            (0..self.points()).map(|at| at.saturating_mul(every).min(self.generations));
        let totals = generations.map(|generation| Totals { generation, ..Totals::default() });
        Outcome { cells: self.cells(), runs: Vec::new(), totals: totals.collect() }
    }

    /// Runs one batch, and adds it to the outcome.
    fn measure(
        &self,
        batching: &Batching,
        runs: Range<u64>,
        outcome: &Mutex<Outcome>,
        tick: Tick,
    ) -> Result<(), AnalysisError> {
        let outcome = || outcome.lock().unwrap_or_else(PoisonError::into_inner);
        let seeds: Vec<_> = runs.clone().map(|run| run_seed(self.settings.seed, run)).collect();
        let mut batch = batching.start_from(seeds.clone(), |seed| self.pattern(seed))?;
        let first_averaged = self.burn_in.map_or(self.generations, |burn_in| burn_in + 1);
        let every = self.every.map_or(u64::MAX, NonZeroU64::get);
        let (mut sums, mut changes) = (vec![[0u128; 2]; seeds.len()], vec![0; seeds.len()]);
        let mut generation = 0;
        loop {
            let is_last = generation == self.generations;
            let is_point = self.every.is_some() && (is_last || generation % every == 0);
            let is_averaged = generation >= first_averaged;
            let populations =
                if is_point || is_averaged { batch.populations() } else { Vec::new() };
            let counts = populations.iter().zip(&changes).map(|(&a, &b)| [a, b].map(u128::from));
            if is_point {
                let totals = &mut outcome().totals[generation.div_ceil(every) as usize];
                for [population, changes] in counts.clone() {
                    totals.population += population;
                    totals.squares += population * population;
                    totals.changes += changes;
                }
            }
            for (sums, counts) in sums.iter_mut().zip(counts).filter(|_| is_averaged) {
                *sums = [sums[0] + counts[0], sums[1] + counts[1]];
            }
            if is_last {
                break;
            }
            let next_point = (generation / every + 1).saturating_mul(every);
            let next = next_point.min(first_averaged.max(generation + 1));
            batch.advance(next - generation - 1, tick)?;
            (changes, generation) = (batch.step_counting(tick)?, next);
        }
        let looks = (self.generations - first_averaged + 1) as f64 * self.cells() as f64;
        outcome().runs.extend(runs.zip(seeds).zip(sums).map(|((index, seed), sums)| {
            let [density, activity] = sums.map(|sum| sum as f64 / looks);
            Run { index, seed, density, activity }
        }));
        Ok(())
    }
}

/// Reads one order, or a range of them such as `alpha=0.80..1.00:0.01`, which includes both ends.
pub fn orders(text: &str) -> Result<Vec<Order>, AnalysisError> {
    let Some((first, rest)) = text.split_once("..") else { return Ok(vec![text.parse()?]) };
    let wrong = || AnalysisError::OrderRange(text.into());
    let Order::Alpha(first) = first.parse()? else { return Err(wrong()) };
    let (last, step) = rest.split_once(':').ok_or_else(wrong)?;
    let number = |text: &str| text.trim().parse().ok().filter(|it| (0.0..=1.0).contains(it));
    let (last, step): (f64, f64) = number(last).zip(number(step)).ok_or_else(wrong)?;
    let steps = ((last - first).abs() / step + 1e-9).floor();
    if !(..MOST_ORDERS).contains(&steps) {
        return Err(wrong());
    }
    // Rounding gives the number that a user would have typed, and so the same draws.
    let chance = |index| first + step.copysign(last - first) * f64::from(index);
    let rounded = |index| Order::Alpha((chance(index) * 1e12).round().abs() / 1e12);
    Ok((0..=steps as u32).map(rounded).collect())
}
