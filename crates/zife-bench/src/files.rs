//! Reading and writing an 8192² soup in each format, as whole processes.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use zife::Format;

use crate::command::{self, seconds};
use crate::peers;
use crate::table::{self, Table, Target};
use crate::timing::{best, timed};

const SOUP: &str = "soup:8192x8192";
const POPULATION: &str = "33560802";

/// The formats that Golly both reads and writes, its algorithm for each, and the targets for
/// reading and writing. A target is twice the fastest peer, which in reading is 1.4 to 1.55 times
/// as fast as Golly, and in writing RLE 1.2 times.
const GOLLY: [(Format, &str, [f64; 2]); 2] =
    [(Format::Rle, "QuickLife", [3.1, 2.4]), (Format::Macrocell, "HashLife", [2.8, 2.0])];

const OTHERS: [Format; 7] = [
    Format::Cells,
    Format::Life105,
    Format::Life106,
    Format::Matrix,
    Format::Csv,
    Format::Json,
    Format::Board,
];

pub fn files(table: &Table) -> Result<()> {
    let (zife, folder) = (command::build()?, tempfile::tempdir()?);
    let file = |format: Format| folder.path().join(format!("soup.{format}"));
    let rle = measure(&zife, Format::Rle, &file(Format::Rle))?;
    for (format, algorithm, targets) in GOLLY {
        if table.wants(format.name()) {
            let ours = measure(&zife, format, &file(format))?;
            let golly = bgolly(algorithm, &file(format))?;
            for (index, ours_seconds) in ours.seconds.into_iter().enumerate() {
                let (yardstick, ratio, target) = match golly.map(|golly| golly[index]) {
                    Some(golly) => {
                        let yardstick = format!("bgolly {}", table::seconds(golly));
                        (yardstick, golly / ours_seconds, Target::Times(targets[index]))
                    }
                    None => ("bgolly is not installed".into(), f64::NAN, Target::None),
                };
                table.row(
                    &ours.work(index),
                    &table::seconds(ours_seconds),
                    &yardstick,
                    ratio,
                    target,
                );
            }
        }
    }
    for format in OTHERS.into_iter().filter(|format| table.wants(format.name())) {
        let ours = measure(&zife, format, &file(format))?;
        std::fs::remove_file(file(format))?;
        for (index, ours_seconds) in ours.seconds.into_iter().enumerate() {
            let as_rle = rle.seconds[index] * ours.bytes / rle.bytes;
            let yardstick = format!("as many bytes of RLE: {}", table::seconds(as_rle));
            let ratio = as_rle / ours_seconds;
            table.row(
                &ours.work(index),
                &table::seconds(ours_seconds),
                &yardstick,
                ratio,
                Target::None,
            );
        }
    }
    Ok(())
}

struct Measured {
    format: Format,
    bytes: f64,
    /// Reading and writing.
    seconds: [f64; 2],
}

impl Measured {
    fn work(&self, index: usize) -> String {
        format!("{} {}, {:.0} MB", ["read", "write"][index], self.format, self.bytes / 1e6)
    }
}

/// Writing includes making the soup and, for macrocell, its tree.
fn measure(zife: &Path, format: Format, file: &Path) -> Result<Measured> {
    let mut write = Command::new(zife);
    write.args(["convert", SOUP]).arg(file);
    // Each attempt makes a new file, as Golly does. Replacing one also waits for the disk.
    let writing = best(|| {
        let (seconds, output) = timed(|| peers::output(&mut write));
        std::fs::rename(file, file.with_extension("kept"))?;
        output.map(|_| seconds)
    })?;
    std::fs::rename(file.with_extension("kept"), file)?;
    let mut read = Command::new(zife);
    let summary = peers::output(read.arg("run").arg(file).args(["-g", "0", "--json"]))?;
    ensure!(summary.is_some_and(|summary| summary.contains(POPULATION)), "{format} lost cells");
    let bytes = file.metadata()?.len() as f64;
    Ok(Measured { format, bytes, seconds: [seconds(&mut read)?, writing] })
}

/// Golly's seconds for reading the file, and the further seconds for writing it again.
fn bgolly(algorithm: &str, file: &Path) -> Result<Option<[f64; 2]>> {
    let command = |options: &[&str]| {
        let mut command = Command::new("bgolly");
        command.args(["-M", "8000", "-a", algorithm, "-m", "0"]).args(options);
        command
    };
    let Some(text) = peers::output(command(&[]).arg(file))? else { return Ok(None) };
    ensure!(text.replace(',', "").contains(POPULATION), "bgolly reads other cells");
    let reading = seconds(command(&["-q", "-q"]).arg(file))?;
    let copy = file.with_file_name("copy").with_extension(file.extension().unwrap_or_default());
    let both = seconds(command(&["-q", "-q", "-o"]).arg(copy).arg(file))?;
    Ok(Some([reading, both - reading]))
}
