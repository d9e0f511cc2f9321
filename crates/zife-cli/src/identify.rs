//! `zife identify`: what each input is.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;
use zife::analysis::{self, Budget, Identity, Kind, common_name};

use crate::options::{self, Model, Resources};
use crate::output::{self, Output, shown};
use crate::progress::Progress;
use crate::{input, number};

/// Say what a pattern is: its period and speed, or when it settles and what it leaves
#[derive(Args)]
#[command(after_help = "Examples:
  zife identify r-pentomino
  zife identify *.rle --json
  zife identify soup:32x32 --grid torus --order zigzag")]
pub struct Identify {
    #[arg(value_name = "INPUT", help = input::HELP)]
    inputs: Vec<PathBuf>,

    /// Answer "unknown" after this many generations [default: a million, or fewer for a large pattern]
    #[arg(short, long, value_name = "N")]
    #[arg(value_parser = number::small_count, allow_negative_numbers = true)]
    generations: Option<u64>,

    /// Answer "unknown" after this time on one input
    #[arg(long, value_name = "TIME", value_parser = number::duration)]
    time_limit: Option<Duration>,

    /// Print a line of JSON for each input
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    model: Model,

    #[command(flatten)]
    resources: Resources,
}

impl Identify {
    pub fn execute(self) -> Result<()> {
        let mut output = Output::open(None)?;
        let mut inputs: Vec<_> = self.inputs.iter().map(|path| Some(path.as_path())).collect();
        inputs.resize(inputs.len().max(1), None);
        let name = |path: Option<&Path>| path.map_or("-".into(), |it| it.display().to_string());
        let width = inputs.iter().map(|&path| shown(&name(path)).chars().count()).max();
        let mut failures = 0;
        for &path in &inputs {
            match self.identify(path) {
                Ok(identity) if self.json => writeln!(output, "{}", json(&name(path), &identity))?,
                Ok(identity) => row(&mut output, &shown(&name(path)), width, &identity)?,
                Err(error) if inputs.len() == 1 => return Err(error),
                Err(error) => {
                    output::tell(format_args!("{error:#}"));
                    failures += 1;
                }
            }
            output.flush()?;
        }
        ensure!(failures == 0, "{failures} of the {} inputs failed", inputs.len());
        Ok(())
    }

    fn identify(&self, path: Option<&Path>) -> Result<Identity> {
        let document = input::open(path, &options::overrides(&self.model, &self.resources))?;
        let name = || path.map_or(input::STDIN.into(), |path| shown(&path.to_string_lossy()));
        let mut progress =
            Progress::new(self.generations.unwrap_or(1_000_000) as f64, "generations");
        let mut watch = |generation| {
            progress.update(generation as f64);
            ControlFlow::Continue(())
        };
        let budget = Budget { generations: self.generations, time: self.time_limit };
        let universe = document.to_universe().with_context(name)?;
        analysis::identify_watched(&universe, budget, &mut watch).with_context(name)
    }
}

fn row(output: &mut Output, name: &str, width: Option<usize>, identity: &Identity) -> Result<()> {
    let width = width.unwrap_or(0);
    write!(output, "{name:width$}  {identity}")?;
    if let Some(code) = &identity.apgcode {
        write!(output, ", {code}")?;
    } else if identity.kind == Kind::Unknown {
        write!(output, "; give more --generations to look further")?;
    }
    for (code, count) in &identity.objects {
        write!(output, "\n{:width$}  {count:>5} {}", "", common_name(code).unwrap_or(code))?;
    }
    Ok(writeln!(output)?)
}

/// Only the fields that the kind has.
fn json(input: &str, identity: &Identity) -> serde_json::Value {
    let object = |(code, count): &(String, u64)| json!({"apgcode": code, "count": count, "name": common_name(code)});
    let objects: Vec<_> = identity.objects.iter().map(object).collect();
    let mut fields = json!({
        "input": input,
        "kind": identity.kind.to_string(),
        "name": identity.name(),
        "period": identity.period,
        "displacement": identity.displacement,
        "speed": identity.speed(),
        "apgcode": identity.apgcode,
        "settles_at": identity.settles_at,
        "final_population": identity.final_population,
        "cycle_start": identity.cycle_start,
        "growth": identity.growth,
        "trend": identity.trend.map(|trend| trend.to_string()),
        "objects": (!objects.is_empty()).then_some(objects),
        "generations": identity.generations,
    });
    fields.as_object_mut().expect("it is an object").retain(|_, value| !value.is_null());
    fields
}
