//! The fixed sweeps. A line is one column or row of the path.
//!
//! A sweep looks serial, so segments start on a guess about the cells before them, which is
//! mended afterwards. Long lines are each cut into segments. Short ones would leave vectors nearly
//! empty, so there a segment is many whole lines.

mod line;
mod long_lines;
mod short_lines;
mod states;

use super::layout::{Axis, Layout};
use super::oriented;
use super::step_kernel::Direction;
use crate::engine::Engine;
use crate::grid::Surface;
use crate::order::Sweep;
use crate::rule::Table;
use crate::{Pattern, Settings, UniverseError};

/// A line of fewer cells is always short.
const SHORT: usize = 8;
/// Up to this length a line is short if there are [`MANY`] for each of its cells, and the rule
/// soon forgets a wrong guess.
const SHORT_AMONG_MANY: usize = 256;
const MANY: usize = 32;

/// How a sweep crosses a box or a torus.
#[derive(Clone, Copy)]
struct Course {
    lines: usize,
    length: usize,
    /// Whether lines are the grid's columns.
    transposed: bool,
    /// The way along even lines, and along odd ones.
    directions: [Direction; 2],
    wraps: bool,
}

/// `None` on a twisted grid, and on a torus of one cell.
pub(super) fn start(
    pattern: &Pattern,
    settings: &Settings,
    table: &Table,
    sweep: Sweep,
) -> Option<Result<Box<dyn Engine>, UniverseError>> {
    let course @ Course { lines, length, .. } = Course::new(settings, sweep)?;
    let is_among_many = length <= SHORT_AMONG_MANY && lines >= MANY * length;
    Some(if length < SHORT || is_among_many && forgets(table) {
        short_lines::start(pattern, settings, table, course)
    } else {
        long_lines::start(pattern, settings, table, course)
    })
}

/// Whether a neighbour decides the outcome at most half of the time. Above that, a wrong cell
/// tends to make more.
fn forgets(table: &Table) -> bool {
    let neighbours = (0..9).map(|cell| 1 << cell).filter(|&bit| bit != Table::CENTRE);
    let decided =
        |bit| (0..512).filter(move |&index| table.lives(index) != table.lives(index ^ bit));
    neighbours.flat_map(decided).count() <= 8 * 512 / 2
}

impl Course {
    fn new(settings: &Settings, sweep: Sweep) -> Option<Self> {
        let (width, height) = settings.grid.size()?;
        let wraps = match settings.grid.surface {
            Surface::Box => false,
            Surface::Torus if (width, height) != (1, 1) => true,
            _ => return None,
        };
        let transposed = match (width, height) {
            // The only line of a torus would be its own neighbour, so each cell counts as a line.
            (1, _) | (_, 1) if wraps => height == 1,
            // Every sweep is the same here, and one long line is fastest.
            (1, _) | (_, 1) => width == 1,
            _ => matches!(sweep, Sweep::Zigzag | Sweep::Columns),
        };
        let (lines, length) = if transposed { (width, height) } else { (height, width) };
        let back = match sweep {
            Sweep::Zigzag | Sweep::ZigzagRows if lines > 1 => Direction::Backward,
            _ => Direction::Forward,
        };
        Some(Self { lines, length, transposed, directions: [Direction::Forward, back], wraps })
    }

    fn layout(&self, settings: &Settings, along: Axis, across: Axis, planes: usize) -> Layout {
        let (instructions, state_planes) = (settings.instructions, settings.rule.planes());
        Layout { instructions, along, across, transposed: self.transposed, state_planes, planes }
    }
}
