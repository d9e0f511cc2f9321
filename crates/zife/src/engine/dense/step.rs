//! The orders in which many cells update at once: `sync`, `alpha` and `shuffle-once`.

use std::ops::Range;

use super::board::Folded;
use super::joins::Joins;
use super::passes::Passes;
use super::plan::Plan;
use super::step_kernel::{StepKernel, Takers};
use super::{fold_planes, load, oriented};
use crate::engine::Engine;
use crate::engine::bounded::{Bounded, Stepper};
use crate::grid::Surface;
use crate::kernel::Logic;
use crate::order::draws::{AlphaMask, Turns};
use crate::pattern::{Bitmap, Raster, Rect};
use crate::rule::Table;
use crate::{Order, Pattern, Settings, UniverseError};

pub(super) fn start(
    pattern: &Pattern,
    settings: &Settings,
    table: &Table,
) -> Result<Box<dyn Engine>, UniverseError> {
    let Settings { rule, grid, order, instructions, .. } = settings;
    let takers = match order {
        Order::Alpha(_) => Takers::Masked,
        Order::ShuffleOnce => Takers::InTurn,
        _ => Takers::All,
    };
    let plan = Plan::new(settings, takers);
    let spare_lines = Passes::spare_lines(plan.depth);
    let lines = plan.layout.across.length + 2 * spare_lines * plan.bands;
    let bytes = lines as u128 * plan.layout.line_bytes() as u128;
    Bounded::start(settings, if takers == Takers::InTurn { 2 * bytes } else { bytes }, || {
        let Plan { layout, bands, depth } = plan;
        let wraps = grid.surface == Surface::Torus;
        let logic = Logic::new(&oriented(table, &layout), rule.states, instructions.gates());
        let kernel = StepKernel::new(&layout, logic, takers, wraps);
        let mut board = Folded::new(layout, bands, spare_lines);
        load(&mut board, pattern, settings);
        if takers == Takers::InTurn {
            draw_turns(&mut board, settings);
        }
        let (passes, joins) = (Passes::new(kernel, &board, depth), Joins::new(&board.layout, grid));
        (board, Steps { passes, joins, order: *order, seed: settings.seed, steps_per_round: 0 })
    })
}

/// Fills the planes that say which of a cell's neighbours come earlier.
fn draw_turns(board: &mut Folded, settings: &Settings) {
    let ((width, height), wraps) = (board.size(), settings.grid.surface == Surface::Torus);
    let turns = Turns::new(settings.seed, width, height);
    let earlier = turns.earlier_neighbours(settings.instructions.level(), wraps);
    let planes = settings.rule.planes() + 1..board.layout.planes;
    fold_planes(board, planes, |rows| {
        earlier.window(Rect { x: 0, y: rows.start, width, height: rows.len() })
    });
}

struct Steps {
    passes: Passes,
    joins: Option<Joins>,
    order: Order,
    seed: u64,
    /// In `shuffle-once`, the longest chain of cells that wait for one another; 0 until known.
    steps_per_round: u64,
}

impl Steps {
    fn draw_mask(&self, board: &mut Folded, mask: AlphaMask) {
        let (width, level) = (board.size().0, board.layout.instructions.level());
        let plane = board.layout.state_planes;
        fold_planes(board, plane..plane + 1, |rows: Range<usize>| {
            let mut bitmap = Bitmap::new(width, rows.len(), 1);
            let first = (rows.start * bitmap.row_words()) as u64;
            mask.fill(level, first, bitmap.plane_mut(0));
            bitmap
        });
    }

    fn round_in_turn(&mut self, board: &mut Folded) {
        let waiting = board.layout.state_planes;
        board.fill(waiting);
        if self.steps_per_round > 0 {
            return self.passes.run(board, self.steps_per_round);
        }
        while board.count(waiting..waiting + 1) > 0 {
            self.passes.run(board, 1);
            self.steps_per_round += 1;
        }
    }
}

impl Stepper for Steps {
    type Board = Folded;

    fn restart(&mut self, board: &mut Folded, pattern: &Pattern, settings: &Settings) -> bool {
        load(board, pattern, settings);
        if self.order == Order::ShuffleOnce && self.seed != settings.seed {
            draw_turns(board, settings);
            self.steps_per_round = 0;
        }
        self.seed = settings.seed;
        true
    }

    fn step(&mut self, board: &mut Folded, generation: u64, most: u64) -> u64 {
        match self.order {
            Order::ShuffleOnce => self.round_in_turn(board),
            Order::Sync if self.joins.is_none() => {
                self.passes.run(board, most);
                return most;
            }
            order => {
                if let Order::Alpha(chance) = order {
                    self.draw_mask(board, AlphaMask::new(chance, self.seed, generation));
                }
                if let Some(joins) = &self.joins {
                    joins.fill_margin(board);
                }
                self.passes.run(board, 1);
            }
        }
        1
    }
}
