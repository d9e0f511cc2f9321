//! Many boards that lie one after another in a slice.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::stepper::unfolded_for;
use super::{Cell, StepError, Stepper};
use crate::analysis::{AnalysisError, advance_boards};
use crate::engine::threads;
use crate::pattern::Bitmap;

/// Fewer cells are packed before another thread would have woken.
const CELLS_PER_THREAD: usize = 1 << 19;

impl Stepper {
    /// Advances boards that each fill the grid row after row, as [`advance_boards`] does.
    pub fn advance_stack<T: Cell + Send + Sync>(
        &mut self,
        cells: &mut [T],
        generations: u64,
        watch: &mut dyn FnMut(u64) -> ControlFlow<()>,
    ) -> Result<(), StepError> {
        let (width, height) = self.size_for::<T>()?;
        if !cells.len().is_multiple_of(width * height) {
            return Err(StepError::Size(cells.len()));
        }
        let (rule, threads) = (&self.settings().rule, self.settings().thread_limit());
        let is_large = threads > 1 && cells.len() >= 2 * CELLS_PER_THREAD;
        let (pool, size) = (is_large.then(|| threads::pool(threads)).flatten(), width * height);
        let pack = |(index, cells)| {
            let (mut board, states) = (Bitmap::new(width, height, rule.planes()), rule.states());
            let packed = board.set_states(cells, states).map(|()| board);
            packed.map_err(|cell| StepError::State {
                board: Some(index),
                row: cell / width,
                column: cell % width,
                states,
            })
        };
        let boards: Vec<_> = match pool {
            Some(pool) => pool.install(|| cells.par_chunks(size).enumerate().map(pack).collect()),
            None => cells.chunks(size).enumerate().map(pack).collect(),
        };
        let mut boards = boards.into_iter().collect::<Result<Vec<_>, _>>()?;

        if let Some(unfolded) = unfolded_for(&mut self.unfolded, &self.settings, generations) {
            boards.iter_mut().for_each(|board| unfolded.advance(board, generations));
        } else {
            advance_boards(&mut boards, self.settings(), generations, watch).map_err(|error| {
                match error {
                    AnalysisError::Universe(error) => error,
                    error => unreachable!("the boards were made to fit, yet {error}"),
                }
            })?;
        }
        self.settings.generation += generations;

        let unpack = |(cells, board): (&mut [T], Bitmap)| board.get_states(cells);
        match pool {
            Some(pool) => pool.install(|| cells.par_chunks_mut(size).zip(boards).for_each(unpack)),
            None => cells.chunks_mut(size).zip(boards).for_each(unpack),
        }
        Ok(())
    }
}
