//! What every engine for a whole bounded board shares.

use crate::pattern::Raster;

/// Every cell of a bounded grid. Boards are equal when their cells are.
pub(crate) trait Board: Raster + Clone + PartialEq + 'static {
    fn set(&mut self, x: usize, y: usize, state: u8);
}

/// One way of advancing a board.
pub(crate) trait Stepper: Send + 'static {
    type Board: Board;

    /// Advances by at least one generation and at most `most`, and returns how many.
    ///
    /// It returns within about 50 ms if a single generation allows, so that a run can be
    /// cancelled. `generation` is the board's own, modulo 2^64: random orders draw from it.
    fn step(&mut self, board: &mut Self::Board, generation: u64, most: u64) -> u64;
}
