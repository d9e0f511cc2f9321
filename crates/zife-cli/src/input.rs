//! The INPUT argument.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::Result;
use zife::{Document, Overrides};

use crate::Usage;

pub const HELP: &str = "A file in any format, - for standard input, a name from `zife patterns`, \
                        an apgcode, soup:WxH[:DENSITY] or census:SEED:INDEX";

/// What messages call standard input.
pub const STDIN: &str = "<stdin>";

pub fn open(input: Option<&Path>, overrides: &Overrides) -> Result<Document> {
    let example = "a file, a name such as glider, or a soup such as soup:64x64";
    Ok(match path_of(input, example)? {
        Some(path) => Document::open(path, overrides)?,
        None => Document::read(STDIN, io::stdin().lock(), overrides)?,
    })
}

/// The argument, or `None` for standard input. It will not wait on a terminal unless told to by `-`.
pub fn path_of<'a>(input: Option<&'a Path>, example: &str) -> Result<Option<&'a Path>, Usage> {
    if input.is_none() && io::stdin().is_terminal() {
        return Err(Usage(format!("the input is missing: give {example}, or pipe one in")));
    }
    Ok(input.filter(|path| path.as_os_str() != "-"))
}
