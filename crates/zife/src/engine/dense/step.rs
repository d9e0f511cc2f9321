//! The orders in which many cells update at once: `sync`, `alpha` and `shuffle-once`.

use std::ops::Range;

use super::board::{Folded, Spot};
use super::layout::{Axis, Layout};
use super::passes::Passes;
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

fn knob(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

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
            let (width, height) = board.size();
            let turns = Turns::new(settings.seed, width, height);
            let earlier = turns.earlier_neighbours(instructions.level(), wraps);
            let planes = rule.planes() + 1..board.layout.planes;
            fold_planes(&mut board, planes, |rows| {
                earlier.window(Rect { x: 0, y: rows.start, width, height: rows.len() })
            });
        }
        let (passes, joins) = (Passes::new(kernel, &board, depth), joins(&board, settings));
        (board, Steps { passes, joins, order: *order, seed: settings.seed, steps_per_round: 0 })
    })
}

/// How a board is folded and stepped.
struct Plan {
    layout: Layout,
    bands: usize,
    depth: usize,
}

impl Plan {
    fn new(settings: &Settings, takers: Takers) -> Self {
        let Settings { rule, grid, instructions, .. } = settings;
        let (width, height) = grid.size().expect("the grid is bounded");
        let margin = usize::from(!matches!(grid.surface, Surface::Box | Surface::Torus));
        let (bits, planes) = (64 * instructions.lanes(), rule.planes() + takers.planes());
        let bytes = (width as f64 * height as f64 * planes as f64 / 8.0) as usize;
        let steps_alone = margin > 0 || takers == Takers::Masked;
        let depth =
            if steps_alone || bytes <= knob("Z_SMALL", 1 << 18) { 1 } else { knob("Z_DEPTH", 8) };
        let most_bands =
            if margin > 0 { 1 } else { (bytes >> 18).clamp(1, settings.thread_limit()) };
        let candidate = |transposed: bool, segments: usize| {
            let (along, across) = if transposed { (height, width) } else { (width, height) };
            let along = Axis::new(along, margin, segments, 1);
            let across = Axis::new(across, margin, bits / along.segments, 2);
            let (along, state_planes) = (Axis { pitch: across.segments, ..along }, rule.planes());
            let layout = Layout {
                instructions: *instructions,
                along,
                across,
                transposed,
                state_planes,
                planes,
            };
            let depth = depth.min(across.length);
            Self { layout, bands: most_bands.min(across.length / (2 * depth)).max(1), depth }
        };
        let candidates =
            [(false, width), (true, height)].into_iter().flat_map(|(transposed, side)| {
                (1..=bits.min(side)).map(move |segments| (transposed, segments))
            });
        let plans = candidates.map(|(transposed, segments)| candidate(transposed, segments));
        let line = knob("Z_LINE", 2300) as f64;
        let plan = plans
            .min_by(|one, other| one.cost(takers, line).total_cmp(&other.cost(takers, line)))
            .expect("a side is at least 1");
        if knob("Z_SHOW", 0) == 1 {
            eprintln!("{:?} {} {}", plan.layout, plan.bands, plan.depth);
        }
        plan
    }

    /// The work of a step, in vectors.
    fn cost(&self, takers: Takers, line: f64) -> f64 {
        let Layout { along, across, .. } = &self.layout;
        // Ghost lines are filled, and in a deep pass also stepped. A line's ends cost a little.
        let lines = across.length as f64 + (self.bands * self.depth) as f64 - 0.3;
        let stepping = lines * (along.length as f64 + 2.0);
        // Longer lines push the ones still needed out of one cache after another.
        let misses = 1.0 + 0.06 * (self.layout.line_bytes() as f64 / line).log2().max(0.0);
        let (x_axis, y_axis) = self.layout.axes();
        let folding = x_axis.length.next_multiple_of(64) as f64 * y_axis.length as f64;
        stepping * misses + folding * if takers == Takers::Masked { 4.0 } else { 0.002 }
    }
}

/// On a twisted or shifted grid, each cell of the margin and the cell that it shows.
fn joins(board: &Folded, settings: &Settings) -> Vec<(Spot, Spot)> {
    if board.layout.along.margin == 0 {
        return Vec::new();
    }
    let (width, height) = board.size();
    let (width, height) = (width as isize, height as isize);
    let rows = (-1..=width).flat_map(|x| [(x, -1), (x, height)]);
    let columns = (0..height).flat_map(|y| [(-1, y), (width, y)]);
    let join = |(x, y)| {
        let (from_x, from_y) = settings.grid.cell_at(x as i64, y as i64).expect("it has no edge");
        (board.spot(x, y), board.spot(from_x as isize, from_y as isize))
    };
    rows.chain(columns).map(join).collect()
}

struct Steps {
    passes: Passes,
    joins: Vec<(Spot, Spot)>,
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

    fn step(&mut self, board: &mut Folded, generation: u64, most: u64) -> u64 {
        match self.order {
            Order::ShuffleOnce => self.round_in_turn(board),
            Order::Sync if self.joins.is_empty() => {
                self.passes.run(board, most);
                return most;
            }
            order => {
                if let Order::Alpha(chance) = order {
                    self.draw_mask(board, AlphaMask::new(chance, self.seed, generation));
                }
                self.joins.iter().for_each(|&(to, from)| board.set_at(to, board.state_at(from)));
                self.passes.run(board, 1);
            }
        }
        1
    }
}
