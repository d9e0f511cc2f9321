//! `zife patterns`: the built-in names.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use zife::format::names;

use crate::output::Output;

/// List the built-in patterns
#[derive(Args)]
#[command(alias = "list")]
#[command(after_help = "Example:\n  zife patterns | grep gun")]
pub struct Patterns;

impl Patterns {
    pub fn execute(self) -> Result<()> {
        let mut output = Output::open(None)?;
        for named in names::ALL {
            writeln!(output, "{:17}{}", named.name, named.description)?;
        }
        Ok(output.finish()?)
    }
}
