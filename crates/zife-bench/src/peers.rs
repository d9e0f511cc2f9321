//! Other engines, run as programs. `peers/install` installs them.

use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use zife::BigUint;

/// Where Debian's `golly` keeps its patterns.
pub const GOLLY_PATTERNS: &str = "/usr/share/golly/Patterns";

/// The seconds that an engine spent advancing, and the population that it reached.
#[derive(Clone)]
pub struct Outcome {
    pub seconds: f64,
    pub population: BigUint,
}

/// A file in the folder that `peers/install` fills.
pub fn installed(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/peers").join(name)
}

/// What a program prints, if it is installed.
pub fn output(command: &mut Command) -> Result<Option<String>> {
    let output = match command.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        output => output?,
    };
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {complaint}");
    Ok(Some(String::from_utf8(output.stdout)?))
}

/// lifelib's tiles on an RLE file, with the rule in lifelib's spelling.
pub fn lifelib(rule: &str, file: &Path, generations: u64) -> Result<Option<Outcome>> {
    let mut command = Command::new(installed(&format!("lifelib-{rule}")));
    let Some(text) = output(command.arg(file).arg(generations.to_string()))? else {
        return Ok(None);
    };
    let (seconds, population) = text.trim().split_once(' ').context("lifelib printed no result")?;
    Ok(Some(Outcome { seconds: seconds.parse()?, population: population.parse()? }))
}

/// One of Golly's algorithms, in one step.
pub fn bgolly(algorithm: &str, file: &Path, generations: u64) -> Result<Option<Outcome>> {
    let (mut command, count) = (Command::new("bgolly"), generations.to_string());
    command.args(["-b", "-M", "8000", "-a", algorithm, "-m", &count, "-i", &count]).arg(file);
    let Some(text) = output(&mut command)? else { return Ok(None) };
    // It ends with a time and "pop N" for the start, then a time for the end, and "pop N".
    let lines: Vec<Vec<_>> = text.lines().rev().map(|line| line.split(' ').collect()).collect();
    let word = |line: usize, word: usize| {
        lines.get(line).and_then(|words| words.get(word)).context("bgolly printed no result")
    };
    let seconds = word(1, 0)?.parse::<f64>()? - word(2, 0)?.parse::<f64>()?;
    Ok(Some(Outcome { seconds, population: word(0, 2)?.replace(',', "").parse()? }))
}

/// gol_engines' HashLife on one thread, for 2 to some power generations.
pub fn gol_engines(file: &Path, power: u32) -> Result<Option<Outcome>> {
    let (program, folder) = (installed("bin/gol_engines_cli"), tempfile::tempdir()?);
    if !program.exists() {
        return Ok(None);
    }
    let mut command = Command::new(program);
    command.arg("update").arg(file).arg("-o").arg(folder.path().join("result.mc"));
    command.args(["-e", "hashlife-st", "-m", "2", "-p", "-g", &power.to_string()]);
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    // It prints times in tenths of a second, so its lines are timed as they come.
    let (mut loaded, mut seconds, mut population) = (Instant::now(), 0.0, None);
    for line in BufReader::new(child.stdout.take().context("no output")?).lines() {
        match line?.split_once(' ') {
            Some(("Loaded", _)) => loaded = Instant::now(),
            Some(("Updated", _)) => seconds = loaded.elapsed().as_secs_f64(),
            Some(("Population:", count)) => population = Some(count.replace('_', "").parse()?),
            _ => {}
        }
    }
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok(Some(Outcome { seconds, population: population.context("gol_engines printed no result")? }))
}
