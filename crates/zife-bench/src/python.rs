//! The Python package, installed as a user would and timed by `python.py`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::peers;
use crate::table::{Table, Target, seconds};

pub fn python(table: &Table) -> Result<()> {
    let (here, environment) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir()?);
    let mut create = Command::new("python3");
    peers::output(create.args(["-m", "venv"]).arg(environment.path()))?.context("no python3")?;
    let python = || Command::new(environment.path().join("bin/python"));
    peers::output(python().args(["-m", "pip", "install"]).arg(here.join("../..")))?;
    let rows = peers::output(python().arg(here.join("python.py")).arg(table.filter()))?;
    for line in rows.unwrap_or_default().lines() {
        let [work, ours, name, theirs, target] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("python.py printed {line:?}");
        };
        let (ours, theirs, target) = (ours.parse()?, theirs.parse()?, target.parse()?);
        let yardstick = format!("{name}, {}", seconds(theirs));
        table.row(work, &seconds(ours), &yardstick, theirs / ours, Target::Times(target));
    }
    Ok(())
}
