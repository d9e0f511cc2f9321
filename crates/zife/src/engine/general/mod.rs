//! Any rule, on any bounded grid, in any order that takes one cell at a time.
//!
//! The board is copied into the middle of a larger bitmap, whose margin is as wide as the rule's
//! range and holds ghosts of the cells that the grid joins there. Every cell then reads its
//! neighbours in the same way, and only a change near an edge has more to do. At a bit a cell
//! and plane, a board stays in cache far longer than bytes would, which random orders need.

mod margin;
mod update;

use fearless_simd::{Level, dispatch};

use self::margin::Margin;
use self::update::Update;
use super::bounded::{Bounded, Updater};
use super::{Engine, Progress};
use crate::order::{Path, Place};
use crate::pattern::Bitmap;
use crate::{Pattern, Settings, UniverseError};

/// Updates under a rule of range 1 that take a few milliseconds.
const UPDATES_PER_STEP: usize = 1 << 19;

/// Starts the general engine in the settings' order.
pub(crate) fn start(
    pattern: &Pattern,
    settings: &Settings,
) -> Result<Box<dyn Engine>, UniverseError> {
    let path_bytes = Path::bytes_per_cell(settings.order);
    let path = |width, height| Path::new(settings.order, width, height, settings.seed);
    start_on_path(pattern, settings, path_bytes, path)
}

/// Starts the general engine with a caller's own list of cells as the order.
pub(crate) fn start_along(
    pattern: &Pattern,
    settings: &Settings,
    cells: Vec<Place>,
) -> Result<Box<dyn Engine>, UniverseError> {
    // Like this order, the list is the same in every round, so cycles can be skipped.
    let settings = Settings { order: crate::Order::ShuffleOnce, ..settings.clone() };
    start_on_path(pattern, &settings, 0, |_, _| Path::along(cells))
}

fn start_on_path(
    pattern: &Pattern,
    settings: &Settings,
    path_bytes: usize,
    path: impl FnOnce(usize, usize) -> Path,
) -> Result<Box<dyn Engine>, UniverseError> {
    let Settings { rule, grid, .. } = settings;
    let (width, height) = grid.size().ok_or(UniverseError::OrderNeedsBounds)?;
    let (range, planes) = (rule.range(), rule.planes());
    let cells = width as u128 * height as u128;
    let padded = (width + 2 * range + 64) as u128 * (height + 2 * range) as u128;
    let bytes =
        padded * planes as u128 / 2 + cells * path_bytes as u128 + Margin::bytes(grid, range);
    Bounded::start(pattern, settings, bytes, || {
        let general = General {
            path: path(width, height),
            margin: Margin::new(grid, range),
            update: Update::new(rule),
            level: settings.instructions.level(),
        };
        (Bitmap::new(width, height, planes), general)
    })
}

struct General {
    path: Path,
    margin: Margin,
    update: Update,
    level: Level,
}

impl Updater for General {
    type Board = Bitmap;

    fn reseed(&mut self, seed: u64) {
        self.path.reseed(seed);
    }

    fn step(
        &mut self,
        board: &mut Bitmap,
        most: u64,
        progress: &mut Progress,
    ) -> Result<u64, UniverseError> {
        let Self { path, margin, update, level } = self;
        let affordable = UPDATES_PER_STEP / margin.rim.range.pow(2);
        let generations = most.min((affordable / path.len().max(1)).max(1) as u64);
        // A cancelled step leaves only this copy half done.
        let mut cells = margin.around(board);
        for done in 0..generations {
            let mut unpolled = 0;
            path.try_for_each(progress.generation_u64().wrapping_add(done), |places| {
                dispatch!(*level, _ => update.apply(&mut cells, margin, places));
                unpolled += Path::BATCH;
                if unpolled > affordable {
                    unpolled = 0;
                    progress.poll()?;
                }
                Ok::<_, UniverseError>(())
            })?;
        }
        *board = margin.inside(&cells);
        Ok(generations)
    }
}
