//! What an ensemble measured, in a form whose parts add up exactly.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::analysis::AnalysisError;

/// What some runs of an ensemble measured.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The cells of the grid.
    pub cells: u64,
    /// In order of their indices.
    pub runs: Vec<Run>,
    /// One for each generation of the time series, if that was asked for.
    pub totals: Vec<Totals>,
}

/// One run: at its end, or on average after the burn-in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    /// Which run of the ensemble it is.
    pub index: u64,
    /// The seed of its soup and of its order.
    pub seed: u64,
    /// The share of cells that are not in state 0.
    pub density: f64,
    /// The share of cells that a step changed.
    pub activity: f64,
}

/// Sums over the runs, at one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// The generation.
    pub generation: u64,
    /// Of the populations.
    pub population: u128,
    /// Of their squares.
    pub squares: u128,
    /// Of the cells that the step to this generation changed.
    pub changes: u128,
}

/// Means over the runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The share of cells that are not in state 0.
    pub density: f64,
    /// The standard error of `density`, given two runs or more.
    pub error: Option<f64>,
    /// The share of cells that a step changed.
    pub activity: f64,
}

impl Outcome {
    /// The means at the end, or after the burn-in.
    pub fn estimate(&self) -> Estimate {
        let count = self.runs.len() as f64;
        let mean = |of: &dyn Fn(&Run) -> f64| self.runs.iter().map(of).sum::<f64>() / count;
        let density = mean(&|run| run.density);
        let spread = mean(&|run| (run.density - density).powi(2));
        let error = (count > 1.0).then(|| (spread / (count - 1.0)).sqrt());
        Estimate { density, error, activity: mean(&|run| run.activity) }
    }

    /// Each generation of the time series, with its means.
    pub fn series(&self) -> impl Iterator<Item = (u64, Estimate)> {
        let count = self.runs.len();
        let cells = count as f64 * self.cells as f64;
        self.totals.iter().map(move |&Totals { generation, population, squares, changes }| {
            // In floating point this difference would lose most of its digits.
            let spread = BigUint::from(squares) * count - BigUint::from(population).pow(2);
            let spread = spread.to_f64().filter(|_| count > 1);
            let error = spread.map(|spread| (spread / (count - 1) as f64).sqrt() / cells);
            let [density, activity] = [population, changes].map(|sum| sum as f64 / cells);
            (generation, Estimate { density, error, activity })
        })
    }

    /// Joins other runs of the same ensemble, in any order, to give what one call would have.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Result<Self, AnalysisError> {
        let mut parts = parts.into_iter();
        let mut whole = parts.next().unwrap_or_default();
        for part in parts {
            let generation = |totals: &Totals| totals.generation;
            let is_alike =
                whole.totals.iter().map(generation).eq(part.totals.iter().map(generation));
            if whole.cells != part.cells || !is_alike {
                return Err(AnalysisError::Mismatch("grid or time series"));
            }
            whole.runs.extend(part.runs);
            for (all, more) in whole.totals.iter_mut().zip(part.totals) {
                all.population += more.population;
                all.squares += more.squares;
                all.changes += more.changes;
            }
        }
        whole.runs.sort_by_key(|run| run.index);
        match whole.runs.windows(2).find(|pair| pair[0].index == pair[1].index) {
            Some(pair) => Err(AnalysisError::Overlap(pair[0].index)),
            None => Ok(whole),
        }
    }
}
