//! Chaos on the plane. Times include loading the cells into the engine and compiling the rule.

use std::fs;
use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use tempfile::NamedTempFile;
use zife::{BigUint, Document, EngineChoice, Format, Overrides, Pattern, Settings, Universe};

use crate::peers::{self, Outcome};
use crate::table::{Table, Target, seconds};
use crate::timing::{best, timed};

const ACORN: &str = "bo$3bo$2o2b3o!";
const LIDKA: &str = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!";
const SOUP: &str = "soup:1024x1024";
const LARGE_SOUP: &str = "soup:4096x4096";

/// A name, an input, the rule as lifelib spells it, Golly's algorithm, and the generations.
const WORK: [(&str, &str, &str, &str, u64); 10] = [
    ("acorn", ACORN, "b3s23", "QuickLife", 5206),
    ("Lidka", LIDKA, "b3s23", "QuickLife", 29_056),
    ("1024² Life", SOUP, "b3s23", "QuickLife", 10_000),
    ("4096² Life", LARGE_SOUP, "b3s23", "QuickLife", 10_000),
    ("1024² HighLife", SOUP, "b36s23", "QuickLife", 10_000),
    ("1024² Day & Night", SOUP, "b3678s34678", "QuickLife", 10_000),
    ("1024² B3/S2-i34q", SOUP, "b3s2-i34q", "QuickLife", 10_000),
    ("1024² Brian's Brain", SOUP, "g3b2s", "Generations", 1000),
    ("1024² Star Wars", SOUP, "g4b2s345", "Generations", 1000),
    ("1024² Bosco", SOUP, "r5b34t45s34t58", "Larger than Life", 1000),
];

/// A soup or some RLE, on the plane and one thread.
fn document(input: &str, rule: &str) -> Result<Document> {
    let (rule, grid) = (Some(rule.parse()?), Some("plane".parse()?));
    let overrides = Overrides { rule, grid, threads: NonZeroUsize::new(1), ..Overrides::default() };
    Ok(match input.starts_with("soup:") {
        true => Document::built_in(input, &overrides)?,
        false => Document::parse(input, &overrides)?,
    })
}

/// Our best time for some equal calls to advance.
pub fn ours(start: &Document, settings: Settings, calls: u64, generations: u64) -> Result<Outcome> {
    let mut population = BigUint::ZERO;
    let seconds = best(|| {
        // The tiles remember the last rule that they compiled, so make that another one.
        let other = Settings { rule: "B/S".parse()?, ..Settings::default() };
        Universe::new(Pattern::default(), other)?.advance(1u8)?;
        let mut universe = Universe::new(start.pattern.clone(), settings.clone())?;
        let (seconds, result) =
            timed(|| (0..calls).try_for_each(|_| universe.advance(generations)));
        population = universe.population();
        Ok(result.map(|()| seconds)?)
    })?;
    Ok(Outcome { seconds, population })
}

/// A peer's best time, if it is installed. It must reach our population.
pub fn theirs(ours: &Outcome, peer: impl Fn() -> Result<Option<Outcome>>) -> Result<Option<f64>> {
    let seconds = best(|| {
        let Some(Outcome { seconds, population }) = peer()? else { return Ok(f64::INFINITY) };
        ensure!(population == ours.population, "{population} cells, not {}", ours.population);
        Ok(seconds)
    })?;
    Ok(seconds.is_finite().then_some(seconds))
}

/// The default engine beside the faster of lifelib and Golly.
pub fn chaos(table: &Table) -> Result<()> {
    for (name, input, rule, algorithm, generations) in WORK {
        let work = format!("{name}, {generations}");
        if !table.wants(&work) {
            continue;
        }
        let (start, file) = (document(input, rule)?, NamedTempFile::with_suffix(".rle")?);
        // Debian's Golly knows only the older spelling of Bosco's rule.
        let text = start.to_text(Format::Rle)?;
        fs::write(&file, text.replace("R5,C2,S33-57,B34-45", "R5,C0,M1,S34..58,B34..45,NM"))?;
        let auto = ours(&start, start.settings.clone(), 1, generations)?;
        let lifelib = theirs(&auto, || peers::lifelib(rule, file.path(), generations))?;
        let golly = theirs(&auto, || peers::bgolly(algorithm, file.path(), generations))?;
        let peers = [lifelib.zip(Some("lifelib")), golly.zip(Some("bgolly"))].into_iter().flatten();
        let (time, target) = (seconds(auto.seconds), if rule == "b3s23" { 2.5 } else { 2.0 });
        match peers.min_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((peer, name)) => {
                let yardstick = format!("{name} {}", seconds(peer));
                table.row(&work, &time, &yardstick, peer / auto.seconds, Target::Times(target));
            }
            None => table.row(&work, &time, "no peer is installed", f64::NAN, Target::None),
        }
    }
    Ok(())
}

/// The default engine beside itself, used in other ways.
pub fn uses(table: &Table) -> Result<()> {
    let row = |work: &str, one: Outcome, other: Outcome, what: &str, target| {
        ensure!(one.population == other.population, "{work}: the populations differ");
        let ratio = match target {
            Target::AtMost(_) => one.seconds / other.seconds,
            _ => other.seconds / one.seconds,
        };
        let yardstick = format!("{what} {}", seconds(other.seconds));
        table.row(work, &seconds(one.seconds), &yardstick, ratio, target);
        Ok(())
    };
    for (name, input, rule, _, generations) in WORK {
        let work = format!("auto, {name}");
        if table.wants(&work) {
            let start = document(input, rule)?;
            let run = |engine| {
                ours(&start, Settings { engine, ..start.settings.clone() }, 1, generations)
            };
            row(
                &work,
                run(EngineChoice::Auto)?,
                run(EngineChoice::Tiles)?,
                "tiles",
                Target::AtMost(1.5),
            )?;
        }
    }
    let work = "two threads, 4096² Life";
    if table.wants(work) {
        let start = document(LARGE_SOUP, "life")?;
        let settings =
            |threads| Settings { threads: NonZeroUsize::new(threads), ..start.settings.clone() };
        let run = |threads| ours(&start, settings(threads), 1, 10_000);
        row(work, run(2)?, run(1)?, "one thread", Target::Times(1.6))?;
    }
    for (name, input) in [("acorn", ACORN), ("1024² Life", SOUP)] {
        let work = format!("1,000 calls that advance 1, {name}");
        if table.wants(&work) {
            let start = document(input, "life")?;
            let run = |calls| ours(&start, start.settings.clone(), calls, 1000 / calls);
            row(&work, run(1000)?, run(1)?, "one call", Target::AtMost(3.0))?;
        }
    }
    Ok(())
}
