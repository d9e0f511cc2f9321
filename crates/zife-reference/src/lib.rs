//! Cellular automata cell by cell: the truth that zife is tested against.
//!
//! It shares no code with zife and has no tricks. It reads rules and grids only in the one
//! spelling that zife prints, and panics on anything else.
//!
//! ```
//! use zife_reference::{Board, Grid, Rule};
//!
//! let mut board = Board::new(Grid::parse(":P3,3"), vec![0, 1, 0, 0, 1, 0, 0, 1, 0]);
//! board.step(&Rule::parse("B3/S23"));
//! assert_eq!(board.cells, [0, 0, 0, 1, 1, 1, 0, 0, 0]);
//! ```

mod board;
mod grid;
mod rule;
mod sparse;

pub use board::Board;
pub use grid::Grid;
pub use rule::Rule;
pub use sparse::Sparse;
