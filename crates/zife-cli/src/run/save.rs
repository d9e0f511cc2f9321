//! Keeping a run that has not finished: at intervals, and when it stops early.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use zife::format::{Target, WriteError};
use zife::{BigUint, Document, EngineChoice, Format};

use super::Run;
use super::report::Report;
use super::runner::Runner;
use crate::output::Output;
use crate::{Usage, number};

pub struct Checkpoint {
    path: PathBuf,
    format: Option<Format>,
    interval: Duration,
    last: Instant,
}

impl Checkpoint {
    /// The run's checkpoint, if it has one, once it is known to be writable.
    pub fn open(run: &Run) -> Result<Option<Self>> {
        let Some(path) = &run.checkpoint else { return Ok(None) };
        let refuse =
            |reason| Err(Usage(format!("--checkpoint {}: {reason}", path.display())).into());
        let whole_path = |path: &PathBuf| path.canonicalize().or(std::path::absolute(path)).ok();
        let format = match Format::of_path(path) {
            _ if number::duration(&path.to_string_lossy()).is_ok() => {
                return refuse("give a file here, and the time with --checkpoint-every");
            }
            Ok(format) if format.is_none_or(Format::holds_settings) => format,
            _ => return refuse("give a name that ends in .rle or .mc"),
        };
        if run.output.as_ref().is_some_and(|output| whole_path(output) == whole_path(path)) {
            return refuse("it could be mistaken for the result; give it another name than -o");
        }
        if Output::open(Some(path))?.file().is_none() {
            return refuse("give a file, not a stream");
        }
        let (interval, last) = (run.checkpoint_every, Instant::now());
        Ok(Some(Self { path: path.clone(), format, interval, last }))
    }

    pub fn is_due(&self) -> bool {
        self.last.elapsed() >= self.interval
    }

    pub fn save(&mut self, document: &Document, engine: EngineChoice) -> Result<()> {
        save(document, self.format.unwrap_or(best_format(engine)), &self.path)?;
        self.last = Instant::now();
        Ok(())
    }
}

/// What HashLife holds may be far too large to spell out.
fn best_format(engine: EngineChoice) -> Format {
    if engine == EngineChoice::HashLife { Format::Macrocell } else { Format::Rle }
}

/// Saves as macrocell what is too large for `format`: readers go by content, not by name.
fn save(document: &Document, format: Format, path: &Path) -> Result<()> {
    let attempt = || {
        let mut target = Target::create(path)?;
        match document.write(format, &mut target) {
            Err(WriteError::TooLarge(_)) => document.write(Format::Macrocell, &mut target)?,
            result => result?,
        }
        Ok::<(), WriteError>(target.finish()?)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Saves the generation reached and any results so far, and says how to go on.
pub fn keep_unfinished(
    run: &Run,
    runner: &Runner,
    report: Report,
    end: &BigUint,
) -> Result<String> {
    let (document, format) = (runner.document(), best_format(runner.universe().engine()));
    let result_format = report.format();
    let result =
        run.output.as_deref().filter(|path| !Target::is_stream(path) && path.as_os_str() != "-");
    let save_beside = |name: &Path| {
        let path = unused_name(name, "unfinished", format.name());
        save(&document, format, &path).map(|()| path)
    };
    let path = match runner.checkpoint() {
        Some(Checkpoint { path, format: asked, .. }) => {
            save(&document, asked.unwrap_or(format), path).map(|()| path.clone())
        }
        None => save_beside(result.unwrap_or(Path::new("zife"))),
    };
    // The folder may be the very thing that failed.
    let path = path.or_else(|_| save_beside(&std::env::temp_dir().join("zife")))?;

    let reached = &document.settings.generation;
    let mut advice = format!("Generation {reached} of {end} is kept in {}.\n", path.display());
    if let Some(result) = result.filter(|_| run.every.is_some() || run.series)
        && let Ok(Some(frames)) = keep_results(report, result)
    {
        advice += &format!("The results so far are in {}.\n", frames.display());
    }
    Ok(advice + "To go on: " + &command_to_go_on(run, &path, result_format, end))
}

fn keep_results(report: Report, result: &Path) -> io::Result<Option<PathBuf>> {
    let path =
        unused_name(result, "so-far", &result.extension().unwrap_or_default().to_string_lossy());
    report.into_started().map(|output| output.finish_as(&path).map(|()| path)).transpose()
}

/// `name` with a mark and an extension in place of its own, and a number if that is taken.
fn unused_name(name: &Path, mark: &str, extension: &str) -> PathBuf {
    let numbers = std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
    let ending = |number| format!("{mark}{number}.{extension}").trim_end_matches('.').to_string();
    let mut names = numbers.map(|number| name.with_extension(ending(number)));
    names.find(|name| !name.exists()).expect("the numbers are endless")
}

fn command_to_go_on(run: &Run, kept: &Path, format: Option<Format>, end: &BigUint) -> String {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let by_extension = run.output.as_deref().and_then(|path| Format::of_path(path).ok()?);
    let implied = by_extension.or(Format::of_path(kept).ok().flatten());
    let options = [
        ("--until", Some(end.to_string())),
        ("-o", run.output.as_deref().map(text)),
        ("--to", format.filter(|&format| Some(format) != implied).map(|to| to.to_string())),
        ("--every", run.every.as_ref().map(BigUint::to_string)),
        ("--checkpoint", run.checkpoint.as_deref().map(text)),
    ];
    let mut words = vec!["zife".to_string(), "run".into(), text(kept)];
    for (option, value) in options {
        words.extend(value.into_iter().flat_map(|value| [option.to_string(), value]));
    }
    words.extend(run.json.then(|| "--json".into()));
    words.extend(run.series.then(|| "--series".into()));
    shlex::try_join(words.iter().map(String::as_str)).expect("an argument holds no NUL")
}
