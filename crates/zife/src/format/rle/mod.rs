//! RLE: rows of counted runs, with Golly's extensions for states, position and generation.

mod read;
mod short_runs;
mod write;

pub(super) use read::{is_header, read};
pub(super) use write::write;
