//! `zife run`: advance a pattern and print it.

mod report;
mod runner;
mod save;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;
use zife::{BigUint, Document, Format, Universe, UniverseError};

use self::report::Report;
use self::runner::{Runner, Stop};
use self::save::Checkpoint;
use crate::options::{self, Model, Resources};
use crate::{Usage, input, interrupt, number, output};

/// The most generations that a plot samples, unless --every says otherwise.
/// They are a power of 2 apart, which is the step that HashLife takes best.
const PLOTTED: u32 = 20_000;

/// Advance a pattern and print the result
#[derive(Args)]
#[command(after_help = "Examples:
  zife run gosper-gun -g 2^40 --json
  zife run soup:1024x1024 --grid torus -g 10,000 -o ash.rle
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | zife run")]
pub struct Run {
    #[arg(help = input::HELP)]
    input: Option<PathBuf>,

    /// How many more generations: 1000, 1,000, 1e3, 2^40, 10^100
    #[arg(short, long, value_name = "N", default_value = "1")]
    #[arg(value_parser = number::count, allow_negative_numbers = true)]
    generations: BigUint,

    /// Run up to this generation, wherever the input starts
    #[arg(long, value_name = "N", value_parser = number::count, conflicts_with = "generations")]
    until: Option<BigUint>,

    /// Write to a file, which is replaced only when the run is complete; .svg plots the population
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[arg(long, value_name = "FORMAT", help = output::FORMAT_HELP)]
    to: Option<Format>,

    /// Print the start, every Kth generation and the last
    #[arg(long, value_name = "K", value_parser = number::positive_count)]
    every: Option<BigUint>,

    /// Print generation, population, bounds and more as JSON, in place of the pattern
    #[arg(long)]
    json: bool,

    /// Print the population of each generation, or of every Kth, as CSV
    #[arg(long, conflicts_with_all = ["json", "to"])]
    series: bool,

    /// Stop after a time such as 30s or 2h, and keep the generation reached
    #[arg(long, value_name = "TIME", value_parser = number::duration)]
    time_limit: Option<Duration>,

    /// Save the run to this RLE or macrocell file at intervals
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between checkpoints
    #[arg(long, value_name = "TIME", default_value = "60s", requires = "checkpoint")]
    #[arg(value_parser = number::duration)]
    checkpoint_every: Duration,

    #[command(flatten)]
    model: Model,

    #[command(flatten)]
    resources: Resources,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        let mut report = Report::open(&self)?;
        let checkpoint = Checkpoint::open(&self)?;
        let overrides = options::overrides(&self.model, &self.resources);
        let document = input::open(self.input.as_deref(), &overrides)?;
        let start = document.settings.generation.clone();
        let end = self.until.clone().unwrap_or_else(|| &start + &self.generations);
        if end < start {
            return Err(Usage(format!("the input is at generation {start}, past --until")).into());
        }
        report.prepare(&document, &end)?;
        let Document { pattern, settings, notes, .. } = document;
        let universe = Universe::new(pattern, settings)?;

        interrupt::catch()?;
        let mut runner = Runner::new(universe, notes, &end, self.time_limit, checkpoint);
        let plotted = output::is_plot(self.output.as_deref())
            .then(|| BigUint::from(1u8) << ((&end - &start) / PLOTTED).bits());
        let every = self.every.clone().or(plotted).or(self.series.then(|| 1u8.into()));
        if every.is_some() && report.is_on_terminal() {
            runner.hide_progress();
        }
        let finished = run_and_report(&mut runner, &mut report, every, &end);
        let Err(error) = finished.and_then(|()| report.finish()) else { return Ok(()) };
        if *runner.universe().generation() == start || !is_worth_keeping(&error, &runner) {
            return Err(error);
        }
        match save::keep_unfinished(&self, &runner, report, &end) {
            Ok(advice) => Err(anyhow!("{error:#}\n{advice}")),
            Err(failure) => Err(anyhow!("{error:#}\nThe run could not be kept: {failure:#}")),
        }
    }
}

fn run_and_report(
    runner: &mut Runner,
    report: &mut Report,
    every: Option<BigUint>,
    end: &BigUint,
) -> Result<()> {
    if let Some(every) = every {
        while runner.universe().generation() < end {
            report.add(runner)?;
            let next = runner.universe().generation() + &every;
            runner.advance_to(end.min(&next))?;
        }
    }
    runner.advance_to(end)?;
    runner.hide_progress();
    report.add(runner)
}

/// A run that was stopped is kept. So is a long one whose result could not be written.
fn is_worth_keeping(error: &anyhow::Error, runner: &Runner) -> bool {
    interrupt::is_requested()
        || error.is::<Stop>()
        || matches!(error.downcast_ref(), Some(UniverseError::OutOfMemory { .. }))
        || runner.time_advancing() > Duration::from_secs(2) && !crate::is_closed_pipe(error)
}
