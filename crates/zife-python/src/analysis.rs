//! Identify, census and ensemble.
//!
//! The parts of a census or an ensemble are tuples, which any executor can pickle.

use std::num::NonZeroU64;
use std::time::Duration;

use pyo3::prelude::*;
use zife::analysis::{self, Budget, Census, Ensemble, Estimate, Outcome, Run, Tally, Totals};
use zife::pattern::Soup;

use crate::detached::detached;
use crate::error::{Error, Result, parse};
use crate::overrides::Overrides;
use crate::universe::Universe;

#[derive(IntoPyObject)]
pub struct Identity {
    kind: String,
    name: Option<&'static str>,
    period: Option<u64>,
    displacement: Option<(i64, i64)>,
    speed: Option<String>,
    apgcode: Option<String>,
    settles_at: Option<u64>,
    final_population: Option<u64>,
    cycle_start: Option<u64>,
    growth: Option<u64>,
    trend: Option<String>,
    objects: Vec<Object>,
    generations: u64,
}

#[derive(IntoPyObject)]
struct Object {
    apgcode: String,
    count: u64,
    name: Option<&'static str>,
}

#[pyfunction]
pub fn identify(
    py: Python,
    universe: &Universe,
    generations: Option<u64>,
    seconds: Option<f64>,
) -> Result<Identity> {
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).ok());
    let budget = Budget { generations, time };
    let found = detached(py, |signals| {
        Ok(analysis::identify_watched(&universe.universe, budget, &mut |_| signals.poll())?)
    })?;
    let object = |(apgcode, count): (String, u64)| Object {
        name: analysis::common_name(&apgcode),
        apgcode,
        count,
    };
    Ok(Identity {
        kind: found.kind.to_string(),
        name: found.name(),
        period: found.period,
        displacement: found.displacement.map(Into::into),
        speed: found.speed(),
        apgcode: found.apgcode,
        settles_at: found.settles_at,
        final_population: found.final_population,
        cycle_start: found.cycle_start,
        growth: found.growth,
        trend: found.trend.map(|trend| trend.to_string()),
        objects: found.objects.into_iter().map(object).collect(),
        generations: found.generations,
    })
}

/// The ranges of soups, and each object's apgcode, count and samples.
type CensusPart = (Vec<(u64, u64)>, Vec<(String, u64, Vec<u64>)>);

#[derive(IntoPyObject)]
pub struct CensusRow {
    apgcode: String,
    count: u64,
    name: Option<&'static str>,
    samples: Vec<String>,
}

#[pyfunction]
pub fn census(
    py: Python,
    overrides: &Overrides,
    seed: &str,
    soups: (u64, u64),
) -> Result<CensusPart> {
    let (settings, soups) = (overrides.0.settings(), soups.0..soups.1);
    let Census { ranges, objects, .. } = detached(py, |signals| {
        Ok(analysis::census(&settings, seed, soups, &mut |_| signals.poll())?)
    })?;
    let ranges = ranges.into_iter().map(|range| (range.start, range.end));
    let objects = objects.into_iter().map(|tally| (tally.apgcode, tally.count, tally.samples));
    Ok((ranges.collect(), objects.collect()))
}

#[pyfunction]
pub fn join_census(
    overrides: &Overrides,
    seed: &str,
    parts: Vec<CensusPart>,
) -> Result<Vec<CensusRow>> {
    let rule = overrides.0.settings().rule;
    let tally = |(apgcode, count, samples)| Tally { apgcode, count, samples };
    let whole = Census::merge(parts.into_iter().map(|(ranges, objects)| Census {
        rule: rule.clone(),
        seed: seed.into(),
        ranges: ranges.into_iter().map(|(start, end)| start..end).collect(),
        objects: objects.into_iter().map(tally).collect(),
    }))?;
    let row = |tally: &Tally| CensusRow {
        apgcode: tally.apgcode.clone(),
        count: tally.count,
        name: tally.name(),
        samples: tally.samples.iter().map(|&index| whole.input(index)).collect(),
    };
    Ok(whole.objects.iter().map(row).collect())
}

/// The grid's cells, the fields of each [`Run`], and those of each [`Totals`].
type EnsemblePart = (u64, Vec<(u64, u64, f64, f64)>, Vec<(u64, u128, u128, u128)>);
/// Density, its standard error, and activity.
type Means = (f64, Option<f64>, f64);
/// The means at the end, each run's fields, and the means at each generation of the series.
type EnsembleResult = (Means, Vec<(u64, u64, f64, f64)>, Vec<(u64, Means)>);

/// Runs the same runs under each model.
#[pyfunction]
pub fn ensemble(
    py: Python,
    soup: &str,
    models: Vec<PyRef<Overrides>>,
    runs: (u64, u64),
    generations: u64,
    burn_in: Option<u64>,
    every: Option<NonZeroU64>,
) -> Result<Vec<EnsemblePart>> {
    let soup: Soup = parse(soup)?;
    let ensemble = |model: &PyRef<Overrides>| {
        let settings = model.0.settings_for(soup.width, soup.height).map_err(Error::value)?;
        Ok(Ensemble { soup, settings, generations, runs: runs.0..runs.1, burn_in, every })
    };
    let ensembles = models.iter().map(ensemble).collect::<Result<Vec<_>>>()?;
    let outcomes =
        detached(py, |signals| Ok(analysis::ensemble(&ensembles, &mut |_| signals.poll())?))?;
    let totals = |it: &Totals| (it.generation, it.population, it.squares, it.changes);
    let part = |it: Outcome| (it.cells, runs_of(&it), it.totals.iter().map(totals).collect());
    Ok(outcomes.into_iter().map(part).collect())
}

#[pyfunction]
pub fn join_ensemble(parts: Vec<EnsemblePart>) -> Result<EnsembleResult> {
    let run = |(index, seed, density, activity)| Run { index, seed, density, activity };
    let sums = |(generation, population, squares, changes)| Totals {
        generation,
        population,
        squares,
        changes,
    };
    let whole = Outcome::merge(parts.into_iter().map(|(cells, runs, totals)| Outcome {
        cells,
        runs: runs.into_iter().map(run).collect(),
        totals: totals.into_iter().map(sums).collect(),
    }))?;
    let means = |Estimate { density, error, activity }| (density, error, activity);
    let series = whole.series().map(|(generation, estimate)| (generation, means(estimate)));
    Ok((means(whole.estimate()), runs_of(&whole), series.collect()))
}

fn runs_of(outcome: &Outcome) -> Vec<(u64, u64, f64, f64)> {
    outcome.runs.iter().map(|run| (run.index, run.seed, run.density, run.activity)).collect()
}

/// The orders that one text stands for.
#[pyfunction]
pub fn orders(text: &str) -> Result<Vec<String>> {
    Ok(analysis::orders(text)?.iter().map(ToString::to_string).collect())
}

#[pyfunction]
pub fn cells_in(soup: &str) -> Result<u128> {
    parse(soup).map(|Soup { width, height, .. }| width as u128 * height as u128)
}
