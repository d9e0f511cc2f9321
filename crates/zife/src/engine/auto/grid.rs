//! On a bounded grid: the dense engine while much of it is busy, and tiles while little is.

use num_bigint::{BigInt, BigUint};

use super::{Auto, Running};
use crate::engine::Progress;
use crate::engine::tiles::{self, Tiles};
use crate::pattern::Bitmap;
use crate::{EngineChoice, UniverseError};

/// The engines are about level when three tenths of the tiles are awake. Between these two
/// shares, the cells stay where they are.
const QUIET: f64 = 0.2;
const BUSY: f64 = 0.35;
/// The least generations between two looks. A move takes about 200 on the dense engine.
const TILES_TURN: u32 = 16;
const DENSE_TURN: u32 = 2048;
/// On a thinner grid, many tiles would lie at an edge, where they cost several times as much.
const THIN: usize = 256;
/// The windows along each side of a dense board that stand for all of it.
const SAMPLES: usize = 8;

impl Auto {
    pub(super) fn run_on_grid(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let (width, height) = self.settings.grid.size().expect("the grid is bounded");
        while !progress.is_done() {
            let on_tiles = matches!(self.running, Running::Tiles(_));
            // The dense engine's turns grow with the run, which gives it time to find a long cycle.
            let dense_turn = ((&self.looked - &self.began) / 4u8).max(DENSE_TURN.into());
            let due = &self.looked + if on_tiles { TILES_TURN.into() } else { dense_turn };
            if *progress.generation() < due {
                let engine = self.running.engine_mut();
                progress
                    .until(&mut |reached| *reached >= due, |progress| engine.advance(progress))?;
                continue;
            }
            let other = match &self.running {
                Running::Tiles(tiles) => {
                    let awake = tiles.awake_cells() as f64 / (width * height) as f64;
                    (awake >= BUSY).then_some(EngineChoice::Dense)
                }
                // With too few generations left for a sample, the next call will look.
                _ if width.min(height) < THIN || *progress.left() <= tiles::MARGIN.into() => {
                    return self.running.engine_mut().advance(progress);
                }
                _ => (self.sample_awake(progress)? <= QUIET).then_some(EngineChoice::Tiles),
            };
            self.looked.clone_from(progress.generation());
            if let Some(other) = other.filter(|_| self.has_room_for_both(width * height)) {
                self.try_to_move(other, progress)?;
            }
        }
        Ok(())
    }

    /// Advances a step of the tiles, and estimates the share of them that would then be awake.
    fn sample_awake(&mut self, progress: &mut Progress) -> Result<f64, UniverseError> {
        let before = self.samples();
        let engine = self.running.engine_mut();
        progress.first(tiles::MARGIN.into(), |progress| engine.advance(progress))?;
        let changed = before.iter().zip(self.samples()).filter(|(old, new)| *old != new).count();
        Ok(changed as f64 / before.len() as f64)
    }

    fn samples(&self) -> Vec<Bitmap> {
        let (grid, engine) = (self.settings.grid, self.running.engine());
        let ((left, top), (width, height)) = (grid.top_left(), grid.size().unwrap_or_default());
        let along = |first: i64, side: usize, length: usize, index: usize| {
            BigInt::from(first) + side.saturating_sub(length) * (2 * index + 1) / (2 * SAMPLES)
        };
        let sample = |index| {
            let x = along(left, width, tiles::WINDOW_WIDTH, index % SAMPLES);
            let y = along(top, height, tiles::WINDOW_HEIGHT, index / SAMPLES);
            engine.window(&x, &y, tiles::WINDOW_WIDTH, tiles::WINDOW_HEIGHT)
        };
        (0..SAMPLES * SAMPLES).map(sample).collect()
    }

    /// During a move, the cells are on a board, in a pattern and in tiles.
    fn has_room_for_both(&self, cells: usize) -> bool {
        let rule = &self.settings.rule;
        let bytes = BigUint::from(cells / (64 * 64))
            * (Tiles::block_bytes(rule) + 1024 * rule.planes() as u64);
        bytes <= self.settings.memory_limit().into()
    }
}
