//! The orders in which many cells update at once: `sync`, `alpha` and `shuffle-once`.

use super::board::Folded;
use super::joins::Joins;
use super::passes::Passes;
use super::plan::Plan;
use super::step_kernel::{StepKernel, Takers};
use super::{fold, oriented};
use crate::engine::bounded::{Bounded, Updater};
use crate::engine::{Engine, Progress};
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
    let bytes = if takers == Takers::InTurn { 2 * bytes } else { bytes };
    Bounded::start(pattern, settings, bytes, || {
        let Plan { layout, bands, depth } = plan;
        let wraps = grid.surface == Surface::Torus;
        let logic = Logic::new(&oriented(table, &layout), rule.states, instructions.gates());
        let kernel = StepKernel::new(&layout, logic, takers, wraps);
        let board = Folded::new(layout, bands, bands, spare_lines);
        let (passes, joins) = (Passes::new(kernel, &board, depth), Joins::new(&board.layout, grid));
        (
            board,
            Steps { passes, joins, order: *order, wraps, seed: settings.seed, steps_per_round: 0 },
        )
    })
}

struct Steps {
    passes: Passes,
    joins: Option<Joins>,
    order: Order,
    wraps: bool,
    seed: u64,
    /// In `shuffle-once`, the longest chain of cells that wait for one another; 0 until known.
    steps_per_round: u64,
}

impl Steps {
    fn draw_mask(
        &self,
        board: &mut Folded,
        chance: f64,
        progress: &mut Progress,
    ) -> Result<(), UniverseError> {
        let (plane, level) = (board.layout.state_planes, board.layout.instructions.level());
        let mask = AlphaMask::new(chance, self.seed, progress.generation_u64());
        // Under this order lines are rows, so windows are whole rows.
        let draw = |rows: Rect| {
            let mut bitmap = Bitmap::new(rows.width, rows.height, 1);
            mask.fill(level, (rows.y * bitmap.row_words()) as u64, bitmap.plane_mut(0));
            bitmap
        };
        fold::fill(board, plane..plane + 1, &draw, progress)
    }

    fn round_in_turn(
        &mut self,
        board: &mut Folded,
        progress: &mut Progress,
    ) -> Result<(), UniverseError> {
        let (waiting, level) = (board.layout.state_planes, board.layout.instructions.level());
        board.fill(waiting);
        if self.steps_per_round > 0 {
            self.passes.run(board, self.steps_per_round);
            return Ok(());
        }
        let (width, height) = board.size();
        let turns = Turns::new(self.seed, width, height);
        let draw = |window| turns.earlier_neighbours(level, self.wraps, window);
        fold::fill(board, waiting + 1..board.layout.planes, &draw, progress)?;
        while board.count(waiting..waiting + 1) > 0 {
            self.passes.run(board, 1);
            self.steps_per_round += 1;
        }
        Ok(())
    }
}

impl Updater for Steps {
    type Board = Folded;

    fn reseed(&mut self, seed: u64) {
        if std::mem::replace(&mut self.seed, seed) != seed {
            self.steps_per_round = 0;
        }
    }

    fn step(
        &mut self,
        board: &mut Folded,
        most: u64,
        progress: &mut Progress,
    ) -> Result<u64, UniverseError> {
        match self.order {
            Order::ShuffleOnce => self.round_in_turn(board, progress)?,
            Order::Sync if self.joins.is_none() => {
                self.passes.run(board, most);
                return Ok(most);
            }
            order => {
                if let Order::Alpha(chance) = order {
                    self.draw_mask(board, chance, progress)?;
                }
                if let Some(joins) = &self.joins {
                    joins.fill_margin(board);
                }
                self.passes.run(board, 1);
            }
        }
        Ok(1)
    }
}
