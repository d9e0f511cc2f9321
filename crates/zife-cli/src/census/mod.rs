//! `zife census`: what random soups leave behind.

mod file;

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use zife::RuleAndGrid;
use zife::analysis::{self, AnalysisError};
use zife::format::{Format, Target};

use self::file::Part;
use crate::options::{self, Model, Resources};
use crate::output::{self, Output};
use crate::progress::Progress;
use crate::{Usage, interrupt, number};

/// Run random 16×16 soups, and count the objects that they leave
#[derive(Args)]
#[command(after_help = "Examples:
  zife census --soups 100,000
  zife census --soups 1e9 --seed mine --shard 3/100 -o part3.json
  zife census --merge part*.json")]
pub struct Census {
    /// How many soups
    #[arg(long, value_name = "N", default_value = "10,000")]
    #[arg(value_parser = number::small_count, allow_negative_numbers = true)]
    soups: u64,

    /// Any text; the same seed gives the same soups as in apgsearch
    #[arg(long, value_name = "TEXT", default_value = "1")]
    seed: String,

    /// The index of the first soup
    #[arg(long, value_name = "INDEX", default_value = "0", value_parser = number::small_count)]
    from: u64,

    /// Run only part I of N. Parts may be numbered from 0 or from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(u64, NonZeroU64)>,

    /// Any rule with two states and without B0 [default: B3/S23]
    #[arg(short, long)]
    rule: Option<RuleAndGrid>,

    /// Join the JSON results of other searches, in place of searching
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["soups", "seed", "from", "shard", "rule"])]
    merge: Vec<PathBuf>,

    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,

    /// Write JSON to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    resources: Resources,
}

/// Reads `I/N` as a part from 0, and the parts. Part 0 is part N, so both numberings cover all.
fn shard(text: &str) -> Result<(u64, NonZeroU64), String> {
    let (part, parts) = text.split_once('/').ok_or("write it as I/N, such as 3/100")?;
    let (part, parts) = (number::small_count(part)?, number::small_positive_count(parts)?);
    if part > parts.get() {
        return Err(format!("there is no part {part} of {parts}"));
    }
    Ok((part.checked_sub(1).unwrap_or(parts.get() - 1), parts))
}

impl Census {
    pub fn execute(self) -> Result<()> {
        let path = self.output.as_deref().filter(|path| path.as_os_str() != "-");
        output::check_table(path, Format::Json)?;
        drop(Output::open(path.filter(|path| !Target::is_stream(path)))?);
        let part = if self.merge.is_empty() { self.search()? } else { file::merge(&self.merge)? };
        let census = &part.census;
        let text =
            if self.json || self.output.is_some() { file::json(&part) } else { table(census) };
        // `Output` would refuse this after Ctrl-C.
        match path {
            None => io::stdout().write_all(text.as_bytes())?,
            Some(path) => file::save(path, &text)?,
        }
        if interrupt::is_requested() {
            bail!("interrupted; the result holds the {} soups that were finished", census.soups());
        } else if !self.merge.is_empty()
            && let missing @ [first, ..] = &part.missing()[..]
        {
            let (from, soups) = (first.start, first.end - first.start);
            let all: u64 = missing.iter().map(|range| range.end - range.start).sum();
            bail!(
                "the result lacks {all} of the soups that were planned. Soups {from} to {} are in \
                 none of the parts: add their file, or count them with --from {from} --soups {soups}",
                first.end - 1
            );
        } else if let [first, second, ..] = &census.ranges[..] {
            let (from, to) = (first.end, second.start - 1);
            output::tell(format_args!("note: soups {from} to {to} are in none of the parts"));
        }
        Ok(())
    }

    fn search(&self) -> Result<Part> {
        let end = self.from.checked_add(self.soups);
        let all = self.from..end.ok_or_else(|| Usage("a soup's index is below 2^64".into()))?;
        let soups = self
            .shard
            .map_or(all.clone(), |(part, parts)| analysis::shard(all.clone(), part, parts));
        let model = Model { rule: self.rule.clone(), ..Model::default() };
        let settings = options::overrides(&model, &self.resources).settings();
        let mut progress = Progress::new((soups.end - soups.start) as f64, "soups");
        interrupt::catch()?;
        let census = analysis::census(&settings, &self.seed, soups, &mut |done| {
            progress.update(done as f64);
            if interrupt::is_requested() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let census = census.map_err(|error| match error {
            AnalysisError::CensusModel => Usage(error.to_string()).into(),
            error => anyhow::Error::from(error),
        })?;
        Ok(Part { census, planned: vec![all] })
    }
}

fn table(census: &analysis::Census) -> String {
    let mut rows = vec![["count", "name", "sample", "apgcode"].map(String::from)];
    for tally in &census.objects {
        let sample = tally.samples.first().map(|&index| census.input(index)).unwrap_or_default();
        let name = tally.name().unwrap_or_default().into();
        let row = [tally.count.to_string(), name, sample, tally.apgcode.clone()];
        rows.push(row.map(|text| output::shown(&text)));
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let [counts, names, samples] = [0, 1, 2].map(|column| width(column).unwrap_or(0));
    let line = |[count, name, sample, code]: &[String; 4]| {
        format!("{count:>counts$}  {name:names$}  {sample:samples$}  {code}\n")
    };
    let lines: String = rows.iter().map(line).collect();
    format!("{} soups under {}\n\n{lines}", census.soups(), census.rule)
}
