//! What every engine for a whole bounded board in the processor's memory shares.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::paced::{self, Paced};
use super::{Engine, Progress};
use crate::pattern::{Bitmap, Body, Pattern, Raster};
use crate::{EngineChoice, Order, Settings, UniverseError};

/// Every cell of a bounded grid. Boards are equal when their cells are.
pub(crate) trait Board: Raster + Clone + PartialEq + 'static {
    /// Takes every cell from a pattern in which the top left one is at (0, 0).
    fn load(&mut self, pattern: &Pattern, progress: &mut Progress) -> Result<(), UniverseError>;

    fn set(&mut self, x: usize, y: usize, state: u8);
}

impl Board for Bitmap {
    fn load(&mut self, pattern: &Pattern, _: &mut Progress) -> Result<(), UniverseError> {
        *self = pattern.window(0, 0, self.width(), self.height()).with_planes(self.planes());
        Ok(())
    }

    fn set(&mut self, x: usize, y: usize, state: u8) {
        Bitmap::set(self, x, y, state);
    }
}

/// One way of advancing a board.
pub(crate) trait Updater: Send + Sync + 'static {
    type Board: Board;

    /// As [`Paced::step`].
    fn step(
        &mut self,
        board: &mut Self::Board,
        most: u64,
        progress: &mut Progress,
    ) -> Result<u64, UniverseError>;

    /// As [`Paced::grain`].
    fn grain(&self) -> u64 {
        1
    }

    /// Makes a random order draw from another seed.
    fn reseed(&mut self, _seed: u64) {}
}

/// A board and its updater, as an engine.
pub(crate) struct Bounded<U: Updater> {
    /// The cells, until they are on the board. Loading waits for a run, which can cancel it.
    unloaded: Option<Pattern>,
    /// Shared with the patterns that were handed out, and copied if one of them still lives.
    board: Arc<U::Board>,
    updater: U,
    top_left: (i64, i64),
    skips_cycles: bool,
    pace: u64,
}

impl<U: Updater> Bounded<U> {
    /// Makes an empty board and its updater, unless the `bytes` that they need are past the limit.
    pub(crate) fn start(
        pattern: &Pattern,
        settings: &Settings,
        bytes: u128,
        make: impl FnOnce() -> (U::Board, U),
    ) -> Result<Box<dyn Engine>, UniverseError> {
        let limit = settings.memory_limit();
        if bytes > limit.into() {
            let generation = settings.generation.clone();
            return Err(UniverseError::OutOfMemory { generation, limit });
        }
        let (board, updater) = make();
        let repeats = matches!(settings.order, Order::Sync | Order::Sweep(_) | Order::ShuffleOnce);
        Ok(Box::new(Self {
            unloaded: Some(pattern.clone()),
            board: Arc::new(board),
            updater,
            pace: 1,
            top_left: settings.grid.top_left(),
            skips_cycles: repeats && 2 * bytes <= limit.into(),
        }))
    }
}

impl<U: Updater> Paced for Bounded<U> {
    const STRIDE: u64 = paced::PERIODS;

    type Saved = Arc<U::Board>;

    fn step(&mut self, most: u64, progress: &mut Progress) -> Result<u64, UniverseError> {
        self.updater.step(Arc::make_mut(&mut self.board), most, progress)
    }

    fn grain(&self) -> u64 {
        self.updater.grain()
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

impl<U: Updater> Engine for Bounded<U> {
    fn choice(&self) -> EngineChoice {
        EngineChoice::Dense
    }

    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        if let Some(pattern) = &self.unloaded {
            let pattern = pattern.clone().translated(-self.top_left.0, -self.top_left.1);
            Arc::make_mut(&mut self.board).load(&pattern, progress)?;
            self.unloaded = None;
        }
        paced::advance(self, progress)
    }

    fn pattern(&self) -> Pattern {
        let (left, top) = self.top_left;
        let loaded = || Pattern::from_body(Body::Raster(self.board.clone())).translated(left, top);
        self.unloaded.clone().unwrap_or_else(loaded)
    }

    fn restart(&mut self, pattern: &Pattern, settings: &Settings) -> bool {
        self.unloaded = Some(pattern.clone());
        self.updater.reseed(settings.seed);
        true
    }

    fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), UniverseError> {
        let index = |place: &BigInt, first: i64| (place - first).to_usize().expect("on the grid");
        match &mut self.unloaded {
            Some(pattern) => pattern.set_cell(x.clone(), y.clone(), state),
            None => {
                let (x, y) = (index(x, self.top_left.0), index(y, self.top_left.1));
                Arc::make_mut(&mut self.board).set(x, y, state);
            }
        }
        Ok(())
    }
}
