//! A census as JSON, written and read back.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use zife::analysis::{Census, Tally};
use zife::format::Target;

pub fn json(census: &Census) -> String {
    let object = |tally: &Tally| {
        let samples: Vec<_> = tally.samples.iter().map(|&index| census.input(index)).collect();
        json!({"apgcode": tally.apgcode, "count": tally.count, "name": tally.name(), "samples": samples})
    };
    let whole = json!({
        "soups": census.soups(),
        "rule": census.rule.to_string(),
        "seed": census.seed,
        "ranges": census.ranges.iter().map(|range| [range.start, range.end]).collect::<Vec<_>>(),
        "objects": census.objects.iter().map(object).collect::<Vec<_>>(),
    });
    format!("{whole}\n")
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    let saved = Target::create(path).and_then(|mut target| {
        target.write_all(text.as_bytes())?;
        target.finish()
    });
    saved.with_context(|| format!("cannot write {}", path.display()))
}

/// Joins the censuses in some files, each of which may hold several. `-` is standard input.
pub fn merge(paths: &[PathBuf]) -> Result<Census> {
    let mut whole = None;
    for path in paths {
        whole = Some(merge_file(whole, path).with_context(|| path.display().to_string())?);
    }
    whole.context("there is nothing to merge")
}

fn merge_file(whole: Option<Census>, path: &Path) -> Result<Census> {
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
    let parts: Option<Vec<_>> = values.map(|value| census_of(&value.ok()?)).collect();
    let parts = parts.filter(|parts| !parts.is_empty());
    let parts = parts.context("this is not the whole output of `zife census --json`")?;
    Ok(Census::merge(whole.into_iter().chain(parts))?)
}

fn census_of(value: &Value) -> Option<Census> {
    fn list<T>(value: &Value, item: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
        value.as_array()?.iter().map(item).collect()
    }
    let index = |sample: &Value| sample.as_str()?.rsplit(':').next()?.parse().ok();
    let tally = |object: &Value| {
        let (apgcode, count) = (object["apgcode"].as_str()?.into(), object["count"].as_u64()?);
        Some(Tally { apgcode, count, samples: list(&object["samples"], index)? })
    };
    Some(Census {
        rule: value["rule"].as_str()?.parse().ok()?,
        seed: value["seed"].as_str()?.into(),
        ranges: list(&value["ranges"], |range| Some(range[0].as_u64()?..range[1].as_u64()?))?,
        objects: list(&value["objects"], tally)?,
    })
}
