//! Every cell of a bounded grid, a bit each, under a nearest-neighbour rule.
//!
//! The board is *folded*. Each axis is cut into segments, and a vector holds the cell at one index
//! of every pair of segments, so a cell's neighbours are the same bit of the vectors around it,
//! and rule logic needs no shifts. Only at the end of a segment is the neighbour another bit.
//! There a *ghost* holds it, moved into place by a *seam*.
//!
//! Sizes need not divide: the last segment may be short, and unused bits hold junk that no cell
//! of the grid ever sees.

mod board;
mod fold;
mod joins;
mod layout;
mod passes;
mod plan;
mod seams;
mod step;
mod step_kernel;
mod sweep;
mod sweep_kernel;
#[cfg(test)]
mod tests;
mod writer;

use std::ops::Range;

use self::board::Folded;
use self::layout::Layout;
use super::{Engine, threads};
use crate::grid::Surface;
use crate::pattern::{Bitmap, Raster};
use crate::rule::{Table, Transition};
use crate::{Order, Pattern, Settings, UniverseError};

/// Starts the engine on a bounded grid, unless it lacks the rule, grid or order.
pub(crate) fn start(
    pattern: &Pattern,
    settings: &Settings,
) -> Option<Result<Box<dyn Engine>, UniverseError>> {
    let Transition::Nearest(table) = &settings.rule.transition else { return None };
    let (width, height) = settings.grid.size()?;
    let takes_turns = match settings.grid.surface {
        Surface::Box => true,
        // On a thinner one, a cell's neighbours coincide.
        Surface::Torus => width.min(height) >= 3,
        _ => false,
    };
    match settings.order {
        Order::Sync | Order::Alpha(_) => Some(step::start(pattern, settings, table)),
        Order::ShuffleOnce if takes_turns => Some(step::start(pattern, settings, table)),
        Order::Sweep(path) if sweep::runs(settings, path) => {
            Some(sweep::start(pattern, settings, table, path))
        }
        _ => None,
    }
}

/// The table for a kernel, whose rows are positions and whose columns are lines.
fn oriented(table: &Table, layout: &Layout) -> Table {
    table.rearranged(|position, line| layout.swap((line, position)))
}

fn load(board: &mut Folded, pattern: &Pattern, settings: &Settings) {
    let ((left, top), width) = (settings.grid.top_left(), board.size().0);
    fold_planes(board, 0..board.planes(), |rows| {
        pattern.window(left, top + rows.start as i64, width, rows.len())
    });
    board.ghosts_are_fresh = false;
}

/// Fills some planes, a band a thread. `rows` gives whole rows of the grid.
fn fold_planes(
    board: &mut Folded,
    planes: Range<usize>,
    rows: impl Fn(Range<usize>) -> Bitmap + Sync,
) {
    let Folded { layout, bands, .. } = board;
    let fold = |band| fold::fold(layout, band, planes.clone(), &rows);
    threads::each(bands.iter_mut().collect(), fold);
}
