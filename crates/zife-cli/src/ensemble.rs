//! `zife ensemble`: the density that soups reach, for each rule and order.

use std::io::Write;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};
use zife::analysis::{self, AnalysisError, Estimate, Outcome};
use zife::pattern::Soup;
use zife::render::Plot;
use zife::{Format, Grid, GridChoice, Order, RuleAndGrid, Settings};

use crate::options::{self, Model, Resources};
use crate::output::{self, Output};
use crate::progress::Progress;
use crate::{Usage, number};

/// Run many soups under each rule and order, and print their mean density as CSV
#[derive(Args)]
#[command(after_help = "Examples:
  zife ensemble soup:128x128 -g 3000 --order alpha=0.5 --order zigzag
  zife ensemble soup:128x128 -g 3000 --burn-in 2000 --order alpha=0.80..1.00:0.01
  zife ensemble soup:32x32 --runs 1000 --rule life --rule highlife --series --every 10")]
pub struct Ensemble {
    /// The soups: soup:WxH or soup:WxH:DENSITY
    soup: Soup,

    /// The length of each run
    #[arg(short, long, value_name = "N", default_value = "1000")]
    #[arg(value_parser = number::small_count, allow_negative_numbers = true)]
    generations: u64,

    /// How many soups for each rule and order
    #[arg(long, value_name = "N", default_value = "32", value_parser = number::small_positive_count)]
    runs: NonZeroU64,

    /// Average over all generations after the Nth, in place of measuring only the last
    #[arg(long, value_name = "N", value_parser = number::small_count, conflicts_with = "series")]
    burn_in: Option<u64>,

    /// Print a row for each run, with the seed that repeats it in `zife run`
    #[arg(long, conflicts_with = "series")]
    per_run: bool,

    /// Print a row for each generation
    #[arg(long)]
    series: bool,

    /// Print the series at the start, at every Kth generation and at the last
    #[arg(long, value_name = "K", value_parser = number::small_positive_count)]
    #[arg(conflicts_with_all = ["per_run", "burn_in"])]
    every: Option<NonZeroU64>,

    /// Print each row as a line of JSON
    #[arg(long)]
    json: bool,

    /// Write to a file, which is replaced only when all runs are complete; .svg makes a plot
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// A rule; give it again for more
    #[arg(short, long, default_value = "B3/S23", help_heading = "Model")]
    rule: Vec<RuleAndGrid>,

    /// box, torus, klein, cross or sphere, with an optional :WxH [default: torus]
    #[arg(long, help_heading = "Model")]
    grid: Option<GridChoice>,

    /// An order, or a range such as alpha=0.80..1.00:0.01; give it again for more
    #[arg(long, default_value = "sync", value_parser = orders, help_heading = "Model")]
    order: Vec<Orders>,

    /// What the runs' own seeds are drawn from
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Model")]
    #[arg(value_parser = number::small_count, allow_negative_numbers = true)]
    seed: u64,

    #[command(flatten)]
    resources: Resources,
}

#[derive(Clone)]
struct Orders(Vec<Order>);

fn orders(text: &str) -> Result<Orders, AnalysisError> {
    analysis::orders(text).map(Orders)
}

impl Ensemble {
    pub fn execute(self) -> Result<()> {
        output::check_table(
            self.output.as_deref(),
            if self.json { Format::Json } else { Format::Csv },
        )?;
        let mut output = Output::open(self.output.as_deref())?;
        let ensembles = self.ensembles()?;
        let total = ensembles.len() as f64 * self.runs.get() as f64 * self.generations as f64;
        let mut progress = Progress::new(total, "generations");
        let outcomes = analysis::ensemble(&ensembles, &mut |done| {
            progress.update(done as f64);
            ControlFlow::Continue(())
        });
        progress.hide();
        let outcomes = outcomes.map_err(|error| match error {
            AnalysisError::Universe(error) => anyhow::Error::from(error),
            error => Usage(error.to_string()).into(),
        })?;
        if output::is_plot(self.output.as_deref()) {
            Plot::of_ensembles(&ensembles, &outcomes).write_svg(&mut output)?;
            return Ok(output.finish()?);
        }
        let rows = ensembles.iter().zip(&outcomes).flat_map(|(one, it)| self.rows(one, it));
        for (index, row) in rows.enumerate() {
            if self.json {
                writeln!(output, "{row}")?;
            } else {
                write_csv(&mut output, &row, index == 0)?;
            }
        }
        Ok(output.finish()?)
    }

    /// Each order under each rule.
    fn ensembles(&self) -> Result<Vec<analysis::Ensemble>> {
        let Self { soup, generations, burn_in, seed, .. } = *self;
        let every = self.every.or(self.series.then_some(NonZeroU64::MIN));
        let defaults = options::overrides(&Model::default(), &self.resources).settings();
        let chosen = self.grid.map(|grid| grid.resolve(soup.width as u64, soup.height as u64));
        let (chosen, mut ensembles) = (chosen.transpose()?, Vec::new());
        for RuleAndGrid { rule, grid } in &self.rule {
            let grid = chosen.or(*grid).unwrap_or(Grid::torus(soup.width, soup.height));
            for &order in self.order.iter().flat_map(|orders| &orders.0) {
                let settings =
                    Settings { rule: rule.clone(), grid, order, seed, ..defaults.clone() };
                let runs = 0..self.runs.get();
                ensembles.push(analysis::Ensemble {
                    soup,
                    settings,
                    generations,
                    runs,
                    burn_in,
                    every,
                });
            }
        }
        Ok(ensembles)
    }

    fn rows<'a>(
        &self,
        ensemble: &analysis::Ensemble,
        outcome: &'a Outcome,
    ) -> Box<dyn Iterator<Item = Value> + 'a> {
        let Settings { rule, grid, order, .. } = &ensemble.settings;
        // Rules that bring their own grids may differ in nothing else.
        let has_suffixes = self.grid.is_none() && self.rule.iter().any(|rule| rule.grid.is_some());
        let rule = RuleAndGrid { rule: rule.clone(), grid: has_suffixes.then_some(*grid) };
        let (rule, order) = (rule.to_string(), order.to_string());
        if self.per_run {
            Box::new(outcome.runs.iter().map(move |run| {
                json!({"rule": rule, "order": order, "run": run.index, "seed": run.seed,
                       "density": run.density, "activity": run.activity})
            }))
        } else if ensemble.every.is_some() {
            Box::new(outcome.series().map(move |(generation, at)| {
                json!({"rule": rule, "order": order, "generation": generation,
                       "density": at.density, "standard_error": at.error, "activity": at.activity})
            }))
        } else {
            let Estimate { density, error, activity } = outcome.estimate();
            Box::new(std::iter::once(json!({"rule": rule, "order": order, "density": density,
                                            "standard_error": error, "activity": activity})))
        }
    }
}

/// The only texts are rules and orders as we spell them, which hold no quote and start no formula.
fn write_csv(output: &mut Output, row: &Value, is_first: bool) -> Result<()> {
    let row = row.as_object().expect("a row is an object");
    if is_first {
        writeln!(output, "{}", row.keys().cloned().collect::<Vec<_>>().join(","))?;
    }
    let field = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) if !text.contains(',') => text.clone(),
        value => value.to_string(),
    };
    Ok(writeln!(output, "{}", row.values().map(field).collect::<Vec<_>>().join(","))?)
}
