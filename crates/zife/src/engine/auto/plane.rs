//! On the plane: tiles or HashLife, timed turn by turn for the [`Ledger`](super::Ledger) to judge.

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::ledger::{Activity, Work};
use super::{Auto, Running};
use crate::engine::Progress;
use crate::{EngineChoice, Pattern, UniverseError};

/// Rough seconds for one plane of cells, for guesses about an engine that is not running.
const MOVING_A_TILE: f64 = 2e-7;
const MOVING_A_BLOCK: f64 = 1e-6;
/// This is for one generation. Of a block's tiles, few are taken to be awake.
const TILES_ON_A_BLOCK: f64 = 4e-9;

impl Auto {
    pub(super) fn run_on_plane(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        self.ledger.begin_call();
        let reading = self.reading.take();
        if reading > 0.0 && matches!(self.running, Running::Other(_)) {
            self.ledger.hashlife_was_read(reading);
        }
        while !progress.is_done() {
            if std::mem::take(&mut self.is_due) {
                self.decide(progress)?;
            }
            let result = self.run_turn(progress);
            // The tiles may hold what HashLife cannot.
            let is_full = matches!(result, Err(UniverseError::OutOfMemory { .. }));
            let on_hashlife = matches!(self.running, Running::Other(_));
            if !(is_full && on_hashlife && self.leave_hashlife(progress)?) {
                result?;
            }
        }
        Ok(())
    }

    /// Runs the present engine until it is done, or the ledger wants a decision.
    fn run_turn(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let (ledger, on_tiles) = (&mut self.ledger, matches!(self.running, Running::Tiles(_)));
        let (mut time, mut generation, mut left) =
            (Instant::now(), progress.generation().clone(), real(progress.left()));
        let mut is_due = |reached: &BigUint| {
            let (now, generations) = (Instant::now(), real(&(reached - &generation)));
            let seconds = (now - time).as_secs_f64() + self.counting.take();
            let work = Work { seconds, generations };
            (time, left) = (now, left - generations);
            generation.clone_from(reached);
            if on_tiles { ledger.tiles_ran(work) } else { ledger.hashlife_ran(work, left) }
        };
        progress.until(&mut is_due, |progress| self.running.engine_mut().advance(progress))?;
        self.is_due = is_due(progress.generation()) || !progress.is_done();
        Ok(())
    }

    /// Moves to the other engine, if the turn that just ended calls for it.
    fn decide(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let Running::Tiles(tiles) = &self.running else {
            if self.reconsider(&self.running.engine().pattern()) {
                self.leave_hashlife(progress)?;
            }
            return Ok(());
        };
        let moving = MOVING_A_TILE * (self.settings.rule.planes() * tiles.len()) as f64;
        let (awake, population) = (tiles.awake_cells() as f64, tiles.recent_population() as f64);
        let activity = Activity { awake, population };
        // Both engines hold the cells during a move. If there is no room, the tiles go on.
        let has_room = 2 * tiles.bytes() <= self.settings.memory_limit();
        if self.ledger.end_turn(activity, moving, real(progress.left())) && has_room {
            self.try_to_move(EngineChoice::HashLife, progress)?;
        }
        Ok(())
    }

    /// Tells the ledger what the tiles would make of a pattern, and asks whether to go to them.
    pub(super) fn reconsider(&mut self, pattern: &Pattern) -> bool {
        let blocks = pattern.block_count() as f64 * self.settings.rule.planes() as f64;
        self.ledger.reconsider(blocks * TILES_ON_A_BLOCK, blocks * MOVING_A_BLOCK)
    }

    /// Returns to the tiles, if they can hold the pattern.
    fn leave_hashlife(&mut self, progress: &mut Progress) -> Result<bool, UniverseError> {
        let has_left = self.try_to_move(EngineChoice::Tiles, progress)?;
        if has_left {
            self.ledger.end_trial()
        } else {
            self.ledger.extend_trial()
        }
        Ok(has_left)
    }
}

/// A count as a finite number, with room to add and multiply.
fn real(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::INFINITY).min(1e200)
}
