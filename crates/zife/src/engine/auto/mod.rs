//! Moves a running universe to the engine that suits it, as its character changes.

mod grid;
mod ledger;
mod plane;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use num_bigint::{BigInt, BigUint};

use super::tiles::Tiles;
use super::{Engine, Poll, Progress, choice};
use crate::pattern::{Bitmap, Bounds, Pattern};
use crate::{EngineChoice, Grid, Settings, UniverseError};
use ledger::Ledger;

pub(crate) struct Auto {
    settings: Settings,
    running: Running,
    /// On a grid, the generations at which the run began and the choice was last looked at.
    began: BigUint,
    looked: BigUint,
    ledger: Ledger,
    /// Whether a turn on the plane has ended. The decision waits until there is more to do.
    is_due: bool,
    /// The time since the last advance spent handing out the pattern, and counting its cells.
    reading: Stopwatch,
    counting: Stopwatch,
}

/// Adds up nanoseconds, from any thread.
#[derive(Default)]
struct Stopwatch(AtomicU64);

impl Stopwatch {
    fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let (start, result) = (Instant::now(), work());
        self.0.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        result
    }

    /// The seconds since they were last taken.
    fn take(&mut self) -> f64 {
        std::mem::take(self.0.get_mut()) as f64 / 1e9
    }
}

enum Running {
    Tiles(Box<Tiles>),
    Other(Box<dyn Engine>),
}

impl Running {
    fn start(
        engine: EngineChoice,
        pattern: &Pattern,
        settings: &Settings,
        poll: Poll,
    ) -> Result<Self, UniverseError> {
        Ok(match engine {
            EngineChoice::Tiles => Self::Tiles(Box::new(Tiles::new(pattern, settings, poll)?)),
            _ => Self::Other(choice::start_on(engine, pattern, settings, poll)?),
        })
    }

    fn engine(&self) -> &dyn Engine {
        match self {
            Self::Tiles(tiles) => tiles.as_ref(),
            Self::Other(engine) => engine.as_ref(),
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Engine {
        match self {
            Self::Tiles(tiles) => tiles.as_mut(),
            Self::Other(engine) => engine.as_mut(),
        }
    }
}

impl Auto {
    /// The rule must be of range 1. If the settings name the tiles, it stays there unless a cell
    /// is set beyond their reach.
    pub(crate) fn new(
        first: EngineChoice,
        pattern: &Pattern,
        settings: &Settings,
        poll: Poll,
    ) -> Result<Self, UniverseError> {
        let mut auto = Self {
            running: Running::start(first, pattern, settings, poll)?,
            settings: settings.clone(),
            began: settings.generation.clone(),
            looked: settings.generation.clone(),
            ledger: Ledger::new(),
            is_due: false,
            reading: Stopwatch::default(),
            counting: Stopwatch::default(),
        };
        if first == EngineChoice::HashLife {
            auto.reconsider(pattern);
        }
        Ok(auto)
    }

    /// Moves the cells to another engine. If that fails, they stay where they are.
    fn move_to(&mut self, engine: EngineChoice, poll: Poll) -> Result<(), UniverseError> {
        self.running =
            Running::start(engine, &self.running.engine().pattern(), &self.settings, poll)?;
        Ok(())
    }

    /// Moves during a run, and tells whether the other engine could take the cells.
    fn try_to_move(
        &mut self,
        engine: EngineChoice,
        progress: &mut Progress,
    ) -> Result<bool, UniverseError> {
        self.settings.generation.clone_from(progress.generation());
        match self.move_to(engine, &mut || progress.poll()) {
            Err(UniverseError::Cancelled) => Err(UniverseError::Cancelled),
            result => Ok(result.is_ok()),
        }
    }
}

impl Engine for Auto {
    fn choice(&self) -> EngineChoice {
        self.running.engine().choice()
    }

    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let result = match (self.settings.engine, self.settings.grid) {
            (EngineChoice::Auto, Grid::PLANE) => self.run_on_plane(progress),
            (EngineChoice::Auto, _) => self.run_on_grid(progress),
            _ => self.running.engine_mut().advance(progress),
        };
        self.settings.generation.clone_from(progress.generation());
        result
    }

    fn pattern(&self) -> Pattern {
        self.reading.time(|| self.running.engine().pattern())
    }

    fn restart(&mut self, pattern: &Pattern, settings: &Settings) -> bool {
        let has_restarted = self.running.engine_mut().restart(pattern, settings);
        if has_restarted {
            self.began.clone_from(&settings.generation);
            self.looked.clone_from(&settings.generation);
        }
        has_restarted
    }

    fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), UniverseError> {
        match self.running.engine_mut().set_cell(x, y, state) {
            Err(UniverseError::Engine { .. }) if self.settings.grid == Grid::PLANE => {
                self.move_to(EngineChoice::HashLife, &mut || Ok(()))?;
                self.running.engine_mut().set_cell(x, y, state)
            }
            result => result,
        }
    }

    fn population(&self) -> BigUint {
        self.counting.time(|| self.running.engine().population())
    }

    fn bounds(&self) -> Option<Bounds> {
        self.counting.time(|| self.running.engine().bounds())
    }

    fn window(&self, x: &BigInt, y: &BigInt, width: usize, height: usize) -> Bitmap {
        self.running.engine().window(x, y, width, height)
    }
}
