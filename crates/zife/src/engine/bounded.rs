//! What every engine for a whole bounded board in the processor's memory shares.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::paced::{self, Paced};
use super::{Engine, Progress};
use crate::pattern::{Body, Pattern, Raster};
use crate::{EngineChoice, Order, Settings, UniverseError};

/// Every cell of a bounded grid. Boards are equal when their cells are.
pub(crate) trait Board: Raster + Clone + PartialEq + 'static {
    fn set(&mut self, x: usize, y: usize, state: u8);
}

/// One way of advancing a board.
pub(crate) trait Stepper: Send + Sync + 'static {
    type Board: Board;

    /// Advances by at least one generation and at most `most`, and returns how many.
    ///
    /// `most` is kept small enough for a run to be cancelled.
    /// `generation` is the board's own, modulo 2^64: random orders draw from it.
    fn step(&mut self, board: &mut Self::Board, generation: u64, most: u64) -> u64;

    /// As [`Engine::restart`].
    fn restart(&mut self, _: &mut Self::Board, _: &Pattern, _: &Settings) -> bool {
        false
    }
}

/// A board and its stepper, as an engine.
pub(crate) struct Bounded<S: Stepper> {
    /// Shared with the patterns that were handed out, and copied if one of them still lives.
    board: Arc<S::Board>,
    stepper: S,
    top_left: (i64, i64),
    skips_cycles: bool,
    pace: u64,
}

impl<S: Stepper> Bounded<S> {
    /// Makes the board and its stepper, unless the `bytes` that they need are past the limit.
    pub(crate) fn start(
        settings: &Settings,
        bytes: u128,
        make: impl FnOnce() -> (S::Board, S),
    ) -> Result<Box<dyn Engine>, UniverseError> {
        let limit = settings.memory_limit();
        if bytes > limit.into() {
            let generation = settings.generation.clone();
            return Err(UniverseError::OutOfMemory { generation, limit });
        }
        let (board, stepper) = make();
        let repeats = matches!(settings.order, Order::Sync | Order::Sweep(_) | Order::ShuffleOnce);
        Ok(Box::new(Self {
            board: Arc::new(board),
            stepper,
            pace: 1,
            top_left: settings.grid.top_left(),
            skips_cycles: repeats && 2 * bytes <= limit.into(),
        }))
    }
}

impl<S: Stepper> Paced for Bounded<S> {
    const STRIDE: u64 = paced::PERIODS;

    type Saved = Arc<S::Board>;

    fn step(&mut self, generation: u64, most: u64) -> Result<u64, UniverseError> {
        Ok(self.stepper.step(Arc::make_mut(&mut self.board), generation, most))
    }

    fn pace(&mut self) -> &mut u64 {
        &mut self.pace
    }

    fn save(&mut self) -> Option<Self::Saved> {
        self.skips_cycles.then(|| self.board.clone())
    }

    fn equals(&mut self, saved: &Self::Saved) -> Result<bool, UniverseError> {
        Ok(self.board == *saved)
    }
}

impl<S: Stepper> Engine for Bounded<S> {
    fn choice(&self) -> EngineChoice {
        EngineChoice::Dense
    }

    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        paced::advance(self, progress)
    }

    fn pattern(&self) -> Pattern {
        let (left, top) = self.top_left;
        Pattern::from_body(Body::Raster(self.board.clone())).translated(left, top)
    }

    fn restart(&mut self, pattern: &Pattern, settings: &Settings) -> bool {
        self.stepper.restart(Arc::make_mut(&mut self.board), pattern, settings)
    }

    fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), UniverseError> {
        let index = |place: &BigInt, first: i64| (place - first).to_usize().expect("on the grid");
        let (x, y) = (index(x, self.top_left.0), index(y, self.top_left.1));
        Arc::make_mut(&mut self.board).set(x, y, state);
        Ok(())
    }
}
