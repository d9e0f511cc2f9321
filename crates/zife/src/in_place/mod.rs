//! Stepping the caller's own board of integers.
//!
//! [`step`] and [`step_flat`] make one generation of Life, dead beyond the edges, with no
//! allocation. A [`Stepper`] takes any rule, grid, order and number of generations.
//!
//! ```
//! let mut board = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
//! zife::in_place::step(&mut board)?;
//! assert_eq!(board, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
//! # Ok::<(), zife::in_place::BoardError>(())
//! ```

mod life;
mod narrow;
mod packing;
mod stack;
mod stepper;
mod unfolded;
mod words;

use num_traits::{AsPrimitive, PrimInt};

pub use life::{step, step_flat};
pub use stepper::{Layout, StepError, Stepper};

/// An integer type that can hold a cell.
pub trait Cell: PrimInt + From<bool> + AsPrimitive<u8> + 'static {
    /// A state as this type, wrapping round if it does not fit.
    fn of_state(state: u8) -> Self;
}

impl<T: PrimInt + From<bool> + AsPrimitive<u8>> Cell for T
where
    u8: AsPrimitive<T>,
{
    #[inline(always)]
    fn of_state(state: u8) -> Self {
        state.as_()
    }
}

/// Why a board cannot be stepped. The board is as it was. Rows and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    /// The rows differ in length.
    #[error("row {row} has {length} cells, but the board is {width} wide")]
    Ragged {
        /// The first row of another length.
        row: usize,
        /// Its length.
        length: usize,
        /// The board's width.
        width: usize,
    },
    /// A cell is neither 0 nor 1.
    #[error("the cell in row {row}, column {column} is neither 0 nor 1")]
    Value {
        /// The first such cell's row.
        row: usize,
        /// Its column.
        column: usize,
    },
}
