//! What every engine for a whole bounded board shares: coordinates, and skipping cycles.

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Engine, Progress};
use crate::pattern::{Body, Pattern, Raster};
use crate::{EngineChoice, Order, Settings, UniverseError};

/// The generations between two looks for a cycle: a multiple of the common periods.
const STRIDE: u64 = 120;
/// The time between two chances to cancel.
const STEP_TIME: Duration = Duration::from_millis(50);
/// A coarse clock may measure a short step as nothing.
const TICK: Duration = Duration::from_micros(1);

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
    /// The generations that take about [`STEP_TIME`], as last measured.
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

    /// Advances by `generations`, or by what is left if that is less.
    fn run(&mut self, generations: u64, progress: &mut Progress) -> Result<(), UniverseError> {
        let mut left = generations.min(progress.left_u64());
        while left > 0 {
            let generation = progress.generation().iter_u64_digits().next().unwrap_or(0);
            let (board, start) = (Arc::make_mut(&mut self.board), Instant::now());
            let done = self.stepper.step(board, generation, left.min(self.pace));
            self.pace =
                1.max((done as f64 * STEP_TIME.div_duration_f64(start.elapsed().max(TICK))) as u64);
            left -= done;
            progress.advanced(done)?;
        }
        Ok(())
    }

    /// Brent's method: compare with a saved board, which is renewed at doubling intervals.
    ///
    /// It stops where a cycle could save less than the copy of the board would cost.
    fn skip_cycles(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let mut strides = 1;
        while progress.left_u64() > 8 * STRIDE {
            let saved = self.board.clone();
            for stride in 1..=strides {
                self.run(STRIDE, progress)?;
                if progress.is_done() || self.board == saved {
                    let whole_cycles = progress.left() - progress.left() % (stride * STRIDE);
                    return progress.advanced(whole_cycles);
                }
            }
            strides *= 2;
        }
        Ok(())
    }
}

impl<S: Stepper> Engine for Bounded<S> {
    fn choice(&self) -> EngineChoice {
        EngineChoice::Dense
    }

    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        if self.skips_cycles {
            // Few runs that end this soon have cycled, and they are spared the copy.
            self.run(8 * STRIDE, progress)?;
            self.skip_cycles(progress)?;
        }
        while !progress.is_done() {
            self.run(u64::MAX, progress)?;
        }
        Ok(())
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
