//! Moves a running universe to the engine that suits it, as its character changes.
//!
//! On the plane the choice is between tiles and HashLife, and the [`Ledger`] makes it. On a
//! bounded grid, the tiles give way to the dense engine for good once much of the grid is busy.

mod ledger;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::tiles::Tiles;
use super::{Engine, Progress, choice, hashlife};
use crate::pattern::{Bitmap, Bounds, Pattern};
use crate::{EngineChoice, Grid, Settings, UniverseError};
use ledger::{Activity, Ledger, Work};

/// Rough seconds for one plane of cells, for guesses about an engine that is not running.
const MOVING_A_TILE: f64 = 2e-7;
const MOVING_A_BLOCK: f64 = 1e-6;
/// This is for one generation. Of a block's tiles, few are taken to be awake.
const TILES_ON_A_BLOCK: f64 = 4e-9;

/// The dense engine is faster once the awake tiles cover one part in so many of the grid.
const BUSY: usize = 3;

pub(crate) struct Auto {
    settings: Settings,
    running: Running,
    ledger: Ledger,
    /// Whether a turn has ended. The decision waits until there is more to do.
    is_due: bool,
    /// The nanoseconds spent handing out the whole pattern since the last advance.
    reading: AtomicU64,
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
    ) -> Result<Self, UniverseError> {
        Ok(match engine {
            EngineChoice::Tiles => Self::Tiles(Box::new(Tiles::new(pattern, settings)?)),
            EngineChoice::HashLife => Self::Other(hashlife::start(pattern, settings)?),
            _ => Self::Other(choice::start(pattern, &Settings { engine, ..settings.clone() })?),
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
    /// Starts on tiles or HashLife. If the settings name the tiles, it stays there unless a cell
    /// is set beyond their reach.
    pub(crate) fn new(
        first: EngineChoice,
        pattern: &Pattern,
        settings: &Settings,
    ) -> Result<Self, UniverseError> {
        let running = Running::start(first, pattern, settings)?;
        let (ledger, reading) = (Ledger::new(), AtomicU64::new(0));
        let mut auto = Self { settings: settings.clone(), running, ledger, is_due: false, reading };
        if first == EngineChoice::HashLife {
            auto.reconsider(pattern);
        }
        Ok(auto)
    }

    /// Moves the cells to another engine. If that fails, they stay where they are.
    fn move_to(&mut self, engine: EngineChoice, pattern: &Pattern) -> Result<(), UniverseError> {
        self.running = Running::start(engine, pattern, &self.settings)?;
        Ok(())
    }

    /// Runs the present engine until it is done, or the ledger wants a decision.
    fn run_turn(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let (ledger, on_tiles) = (&mut self.ledger, matches!(self.running, Running::Tiles(_)));
        let (mut time, mut generation, mut left) =
            (Instant::now(), progress.generation().clone(), real(progress.left()));
        let mut is_due = |reached: &BigUint| {
            let (now, generations) = (Instant::now(), real(&(reached - &generation)));
            let work = Work { seconds: (now - time).as_secs_f64(), generations };
            (time, left) = (now, left - generations);
            generation.clone_from(reached);
            if on_tiles { ledger.tiles_ran(work) } else { ledger.hashlife_ran(work, left) }
        };
        progress.until(&mut is_due, |progress| self.running.engine_mut().advance(progress))?;
        self.is_due = is_due(progress.generation()) || !progress.is_done();
        Ok(())
    }

    /// Moves to another engine, if the turn that just ended calls for it.
    fn decide(&mut self, left: f64) {
        let planes = self.settings.rule.planes() as f64;
        let Running::Tiles(tiles) = &self.running else {
            let pattern = self.running.engine().pattern();
            if self.reconsider(&pattern) {
                self.leave_hashlife(&pattern);
            }
            return;
        };
        let moving = MOVING_A_TILE * planes * tiles.len() as f64;
        let (awake, population) = (tiles.awake_cells() as f64, tiles.recent_population() as f64);
        let tries_hashlife = self.ledger.end_turn(Activity { awake, population }, moving, left);
        let other = match self.settings.grid.size() {
            None if tries_hashlife => EngineChoice::HashLife,
            Some((width, height)) if tiles.awake_cells() >= width * height / BUSY => {
                EngineChoice::Dense
            }
            _ => return,
        };
        // Both engines hold the cells during a move. If there is no room, the tiles go on.
        let board = self.settings.grid.size().map_or(0, |(width, height)| width * height / 8);
        if 2.0 * tiles.bytes() as f64 + planes * board as f64 <= self.settings.memory_limit() as f64
        {
            let _ = self.move_to(other, &self.running.engine().pattern());
        }
    }

    /// Tells the ledger what the tiles would make of a pattern, and asks whether to go to them.
    fn reconsider(&mut self, pattern: &Pattern) -> bool {
        let blocks = pattern.block_count() as f64 * self.settings.rule.planes() as f64;
        self.ledger.reconsider(blocks * TILES_ON_A_BLOCK, blocks * MOVING_A_BLOCK)
    }

    /// Returns to the tiles, if they can hold the pattern.
    fn leave_hashlife(&mut self, pattern: &Pattern) -> bool {
        let has_left = self.move_to(EngineChoice::Tiles, pattern).is_ok();
        if has_left {
            self.ledger.end_trial()
        } else {
            self.ledger.extend_trial()
        }
        has_left
    }

    fn run(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        self.ledger.begin_call();
        let reading = std::mem::take(self.reading.get_mut());
        if reading > 0 && self.choice() == EngineChoice::HashLife {
            self.ledger.hashlife_was_read(reading as f64 / 1e9);
        }
        while !progress.is_done() {
            if std::mem::take(&mut self.is_due) {
                self.decide(real(progress.left()));
            }
            let engine = self.choice();
            if engine == EngineChoice::Dense || self.settings.engine != EngineChoice::Auto {
                return self.running.engine_mut().advance(progress);
            }
            let result = self.run_turn(progress);
            self.settings.generation.clone_from(progress.generation());
            // The tiles may hold what HashLife cannot.
            let is_full = matches!(result, Err(UniverseError::OutOfMemory { .. }));
            if !(is_full
                && engine == EngineChoice::HashLife
                && self.leave_hashlife(&self.running.engine().pattern()))
            {
                result?;
            }
        }
        Ok(())
    }
}

/// A count as a finite number, with room to add and multiply.
fn real(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::INFINITY).min(1e200)
}

impl Engine for Auto {
    fn choice(&self) -> EngineChoice {
        self.running.engine().choice()
    }

    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let result = self.run(progress);
        self.settings.generation.clone_from(progress.generation());
        result
    }

    fn pattern(&self) -> Pattern {
        let (start, pattern) = (Instant::now(), self.running.engine().pattern());
        self.reading.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        pattern
    }

    fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), UniverseError> {
        match self.running.engine_mut().set_cell(x, y, state) {
            Err(UniverseError::Engine { .. }) if self.settings.grid == Grid::PLANE => {
                self.move_to(EngineChoice::HashLife, &self.running.engine().pattern())?;
                self.running.engine_mut().set_cell(x, y, state)
            }
            result => result,
        }
    }

    fn population(&self) -> BigUint {
        self.running.engine().population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.running.engine().bounds()
    }

    fn window(&self, x: &BigInt, y: &BigInt, width: usize, height: usize) -> Bitmap {
        self.running.engine().window(x, y, width, height)
    }
}
