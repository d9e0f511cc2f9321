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
#[cfg(test)]
mod tests;
mod unfold;
mod writer;

use self::layout::Layout;
use super::Engine;
use crate::grid::Surface;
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
        Order::Sweep(path) => sweep::start(pattern, settings, table, path),
        _ => None,
    }
}

/// The table for a kernel, whose rows are positions and whose columns are lines.
fn oriented(table: &Table, layout: &Layout) -> Table {
    table.rearranged(|position, line| layout.swap((line, position)))
}
