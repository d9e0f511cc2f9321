//! Regular patterns from Golly's collection, on one core. Loading is left out of every time.

use std::fs::File;
use std::io::BufWriter;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;
use zife::{Document, EngineChoice, Format, Overrides, Settings};

use crate::plane::{ours, theirs};
use crate::table::{Table, Target, seconds};
use crate::{command, peers};

/// A file, and the power of two that it runs for.
const WORK: [(&str, u32); 14] = [
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 30),
    ("HashLife/metapixel-galaxy.mc.gz", 24),
    ("HashLife/metacatacryst.mc", 30),
    ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 20),
    ("HashLife/broken-lines.mc", 20),
    ("HashLife/catacryst.mc", 24),
    ("HashLife/gotts-dots.mc", 40),
    ("HashLife/jagged.mc", 22),
    ("HashLife/linear-propagator-p237228340.mc.gz", 22),
    ("HashLife/loafer-gun-p8388608-linear.mc.gz", 19),
    ("HashLife/metapixel-p216-gun.mc.gz", 20),
    ("HashLife/mosquito5.mc", 30),
    ("HashLife/ruler.mc", 28),
    ("HashLife/unlimited-novelty.mc", 18),
];

/// The default engine beside gol_engines, bgolly and our own HashLife.
pub fn regular(table: &Table) -> Result<()> {
    let (zife, mut ratios) = (command::build()?, Vec::new());
    for (file, power) in WORK {
        let (path, generations) = (Path::new(peers::GOLLY_PATTERNS).join(file), 1 << power);
        let name = file.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(file);
        let work = format!("{name}, 2^{power}");
        if !table.wants(&work) {
            continue;
        }
        if !path.exists() {
            table.row(&work, "", "Golly's patterns are not installed", f64::NAN, Target::None);
            continue;
        }
        let overrides = Overrides { threads: NonZeroUsize::new(1), ..Overrides::default() };
        let start = Document::load(&path, &overrides)?;
        // gol_engines cannot read every one of the originals.
        let copy = NamedTempFile::with_suffix(".mc")?;
        start.write(Format::Macrocell, &mut BufWriter::new(File::create(&copy)?))?;

        let run =
            |engine| ours(&start, Settings { engine, ..start.settings.clone() }, 1, generations);
        let (auto, forced) = (run(EngineChoice::Auto)?, run(EngineChoice::HashLife)?);
        let time = seconds(auto.seconds);
        let gol_engines = theirs(&auto, || peers::gol_engines(copy.path(), power))?;
        let golly = theirs(&auto, || peers::bgolly("HashLife", copy.path(), generations))?;
        for (peer, name) in
            [gol_engines.zip(Some("gol_engines")), golly.zip(Some("bgolly"))].into_iter().flatten()
        {
            let yardstick = format!("{name} {}", seconds(peer));
            table.row(&work, &time, &yardstick, peer / auto.seconds, Target::Times(2.0));
        }
        ratios.extend(gol_engines.map(|peer| peer / auto.seconds));
        let yardstick = format!("--engine hashlife {}", seconds(forced.seconds));
        table.row(&work, &time, &yardstick, auto.seconds / forced.seconds, Target::AtMost(1.5));
        if golly.is_some() {
            memory(table, &work, &zife, copy.path(), generations)?;
        }
    }
    if !ratios.is_empty() {
        let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
        table.row("geometric mean", "", "gol_engines", mean, Target::Times(3.5));
    }
    Ok(())
}

fn memory(table: &Table, work: &str, zife: &Path, file: &Path, generations: u64) -> Result<()> {
    let megabytes = |program: &Path, options: String| -> Result<Option<f64>> {
        // GNU time adds the peak, in KiB, to the output.
        let mut command = Command::new("time");
        command.args(["--format=%M", "--append", "--output=/dev/stdout"]).arg(program);
        let text = peers::output(command.args(options.split(' ')).arg(file))?;
        let peak =
            |text: String| Ok(text.lines().last().context("no peak")?.parse::<f64>()? * 1024e-6);
        text.map(peak).transpose()
    };
    let ours = megabytes(zife, format!("run --json --threads 1 -g {generations}"))?;
    let golly = megabytes("bgolly".as_ref(), format!("-q -q -M 8000 -h -m {generations}"))?;
    if let Some((ours, golly)) = ours.zip(golly) {
        let (peak, yardstick) = (format!("{ours:.0} MB"), format!("bgolly {golly:.0} MB"));
        table.row(work, &peak, &yardstick, ours / golly, Target::AtMost(1.0));
    }
    Ok(())
}
