//! `zife convert`: a pattern in another format.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use zife::Format;

use crate::options::{self, Model, Resources};
use crate::output::{self, Output};
use crate::{input, interrupt};

/// Write a pattern in another format
#[derive(Args)]
#[command(after_help = "Example:\n  zife convert gun.rle gun.mc.gz")]
pub struct Convert {
    #[arg(help = input::HELP)]
    input: PathBuf,

    /// A file, which may be the input, or - for standard output
    output: PathBuf,

    #[arg(long, value_name = "FORMAT", help = output::FORMAT_HELP)]
    to: Option<Format>,

    #[command(flatten)]
    model: Model,
}

impl Convert {
    pub fn execute(self) -> Result<()> {
        let format = output::asked_format(self.to, Some(&self.output))?;
        let mut output = Output::open(Some(&self.output))?;
        let overrides = options::overrides(&self.model, &Resources::default());
        let document = input::open(Some(&self.input), &overrides)?;
        let format = format.unwrap_or(document.format);
        interrupt::catch()?;
        output.write_document(&document, format)?;
        output.finish()?;
        output::warn_of_losses(&document, format);
        Ok(())
    }
}
