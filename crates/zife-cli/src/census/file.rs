//! A census as JSON, written and read back.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zife::analysis::{Census, Tally};
use zife::format::Target;

const DAMAGED: &str = "this is not the whole output of `zife census --json`";

/// A census, and the indices of all the soups of the searches that it is a part of.
pub struct Part {
    pub census: Census,
    pub planned: Vec<Range<u64>>,
}

impl Part {
    /// The planned soups that were not counted.
    pub fn missing(&self) -> Vec<Range<u64>> {
        let mut missing = Vec::new();
        for &Range { mut start, end } in &self.planned {
            for counted in self.census.ranges.iter().filter(|counted| counted.start < end) {
                missing.push(start..counted.start);
                start = start.max(counted.end);
            }
            missing.push(start..end);
        }
        missing.retain(|range| !range.is_empty());
        missing
    }

    fn merge(self, other: Self) -> Result<Self> {
        let mut planned = [self.planned, other.planned].concat();
        planned.sort_by_key(|range| range.start);
        planned.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            if touches {
                earlier.end = earlier.end.max(later.end);
            }
            touches
        });
        Ok(Self { census: Census::merge([self.census, other.census])?, planned })
    }
}

pub fn json(Part { census, planned }: &Part) -> String {
    let pairs =
        |ranges: &[Range<u64>]| -> Vec<_> { ranges.iter().map(|it| [it.start, it.end]).collect() };
    let object = |tally: &Tally| {
        let samples: Vec<_> = tally.samples.iter().map(|&index| census.input(index)).collect();
        json!({"apgcode": tally.apgcode, "count": tally.count, "name": tally.name(), "samples": samples})
    };
    let whole = json!({
        "soups": census.soups(),
        "rule": census.rule.to_string(),
        "seed": census.seed,
        "ranges": pairs(&census.ranges),
        "planned": pairs(planned),
        "total": total(census),
        "objects": census.objects.iter().map(object).collect::<Vec<_>>(),
    });
    format!("{whole}\n")
}

/// How many objects were counted.
fn total(census: &Census) -> u64 {
    census.objects.iter().fold(0, |total, tally| total.saturating_add(tally.count))
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    let saved = Target::create(path).and_then(|mut target| {
        target.write_all(text.as_bytes())?;
        target.finish()
    });
    saved.with_context(|| format!("cannot write {}", path.display()))
}

/// Joins the censuses in some files, each of which may hold several. `-` is standard input.
pub fn merge(paths: &[PathBuf]) -> Result<Part> {
    let mut whole = None;
    for path in paths {
        whole = Some(merge_file(whole, path).with_context(|| path.display().to_string())?);
    }
    whole.context("there is nothing to merge")
}

fn merge_file(mut whole: Option<Part>, path: &Path) -> Result<Part> {
    let mut bytes = Vec::new();
    match path.to_str() {
        Some("-") => drop(std::io::copy(&mut std::io::stdin(), &mut bytes)?),
        _ if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) => {
            std::io::copy(
                &mut flate2::read::MultiGzDecoder::new(std::fs::File::open(path)?),
                &mut bytes,
            )?;
        }
        _ => bytes = std::fs::read(path)?,
    }
    // PowerShell's `>` writes UTF-16.
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let values = values.collect::<Result<Vec<_>, _>>().ok().filter(|values| !values.is_empty());
    for value in values.context(DAMAGED)? {
        let part = checked(&value)?;
        whole = Some(match whole {
            Some(whole) => whole.merge(part)?,
            None => part,
        });
    }
    whole.context(DAMAGED)
}

/// A part whose totals are those of its lists.
fn checked(value: &Value) -> Result<Part> {
    let Part { census, planned } = part_of(value).context(DAMAGED)?;
    let census = Census::merge([census])?;
    for (key, list, sum) in
        [("soups", "ranges", census.soups()), ("total", "objects", total(&census))]
    {
        let stated = value[key].as_u64().context(DAMAGED)?;
        ensure!(
            stated == sum,
            "it is damaged: \"{key}\" is {stated}, but its {list} add up to {sum}"
        );
    }
    Ok(Part { census, planned })
}

fn part_of(value: &Value) -> Option<Part> {
    fn list<T>(value: &Value, item: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
        value.as_array()?.iter().map(item).collect()
    }
    let index = |sample: &Value| sample.as_str()?.rsplit(':').next()?.parse().ok();
    let tally = |object: &Value| {
        let (apgcode, count) = (object["apgcode"].as_str()?.into(), object["count"].as_u64()?);
        Some(Tally { apgcode, count, samples: list(&object["samples"], index)? })
    };
    let range = |range: &Value| Some(range[0].as_u64()?..range[1].as_u64()?);
    let census = Census {
        rule: value["rule"].as_str()?.parse().ok()?,
        seed: value["seed"].as_str()?.into(),
        ranges: list(&value["ranges"], range)?,
        objects: list(&value["objects"], tally)?,
    };
    Some(Part { census, planned: list(&value["planned"], range)? })
}
