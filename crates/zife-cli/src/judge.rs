//! `zife judge`: the zig-zag sweep, in the format of Jutge.org's problem X13387.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use zife::Universe;
use zife::format::judge::{self, Boards};

use crate::input;
use crate::options::{self, Model, Resources};
use crate::output::Output;

/// Solve Jutge.org's problem X13387: a zig-zag sweep under B3/S2345678
///
/// The input is a side n, a number of rounds, and then a row and a column for each occupied cell.
/// It prints the first board and the board after each round, and stops after a round that changes
/// nothing.
#[derive(Args)]
#[command(after_help = "Example:\n  echo '3 1  0 1  1 1  2 1' | zife judge")]
pub struct Judge {
    /// The problem's input [default: standard input]
    file: Option<PathBuf>,

    #[command(flatten)]
    resources: Resources,
}

impl Judge {
    pub fn execute(self) -> Result<()> {
        let overrides = options::overrides(&Model::default(), &self.resources);
        let example = "a file with n, the rounds, and row column pairs";
        let (document, rounds) = match input::path_of(self.file.as_deref(), example)? {
            Some(path) => {
                let name = path.display().to_string();
                let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
                judge::read(&name, file, &overrides)?
            }
            None => judge::read(input::STDIN, io::stdin().lock(), &overrides)?,
        };
        let grid = document.settings.grid;
        let ((left, top), (width, height)) = (grid.top_left(), grid.size().expect("it is a box"));
        let mut universe = Universe::new(document.pattern, document.settings)?;

        let mut output = Output::open(None)?;
        let mut boards = Boards::new(&mut output);
        let mut last = universe.window(left, top, width, height);
        boards.write(&last)?;
        for _ in 0..rounds {
            universe.advance(1u8)?;
            let board = universe.window(left, top, width, height);
            boards.write(&board)?;
            if board == last {
                break;
            }
            last = board;
        }
        boards.finish()?;
        Ok(output.finish()?)
    }
}
