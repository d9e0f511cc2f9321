//! `zife completions` and `zife man`, both made from the command's own definition.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Command;
use crate::output::Output;

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(zife completions bash)")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<()> {
        // The generator panics if it cannot write, as into a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "zife", &mut script);
        let mut output = Output::open(None)?;
        output.write_all(&script)?;
        Ok(output.finish()?)
    }
}

/// Write the man pages into a folder
#[derive(Args)]
#[command(after_help = "Example:\n  zife man ~/.local/share/man/man1")]
pub struct Man {
    /// Where to put zife.1 and a page for each subcommand
    folder: PathBuf,
}

impl Man {
    pub fn execute(self) -> Result<()> {
        std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Command::command(), &self.folder))
            .with_context(|| format!("cannot write into {}", self.folder.display()))
    }
}
