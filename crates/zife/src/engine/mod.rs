//! Who keeps cells where, and what to recompute.

mod auto;
pub(crate) mod bounded;
pub(crate) mod choice;
mod dense;
pub(crate) mod general;
#[cfg(feature = "gpu")]
mod gpu;
pub(crate) mod hashlife;
mod paced;
mod progress;
mod ranged;
pub(crate) mod stack;
pub(crate) mod threads;
pub(crate) mod tiles;

use num_bigint::{BigInt, BigUint};

pub(crate) use progress::{Poll, Progress};

use crate::pattern::{Bitmap, Bounds, Pattern};
use crate::{EngineChoice, Settings, UniverseError};

/// Keeps a universe's cells and advances them. Coordinates are the universe's own.
pub(crate) trait Engine: Send + Sync {
    /// Which engine is at work now: never `Auto`.
    fn choice(&self) -> EngineChoice;

    /// Advances until `progress` has no generations left, reporting to it at least every 50 ms.
    ///
    /// After an error, the cells are those of the last generation that was reported.
    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError>;

    /// The cells as they are now.
    fn pattern(&self) -> Pattern;

    /// Sets a cell of the grid to a state of the rule.
    fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), UniverseError>;

    /// Starts again from other cells and another seed, keeping the compiled code.
    ///
    /// An engine that returns `false` has nothing worth keeping, and has not changed.
    fn restart(&mut self, _pattern: &Pattern, _settings: &Settings) -> bool {
        false
    }

    fn population(&self) -> BigUint {
        self.pattern().population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.pattern().bounds()
    }

    fn window(&self, x: &BigInt, y: &BigInt, width: usize, height: usize) -> Bitmap {
        self.pattern().window(x.clone(), y.clone(), width, height)
    }
}
