//! Matrices of numbers and boards of `B` and `.`: every cell of a rectangle, row by row.

mod read;
mod row;
mod write;

pub(super) use read::{is_matrix, read};
pub(super) use write::{write, write_bitmap};
