//! Advances a batch of windows four generations, a window to each 32 bits of a vector.
//!
//! A vector holds the same row of every window, so the rows above and below are simply other
//! vectors, and each generation computes two rows fewer than the one before.

use std::array::from_fn;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::tile::{Changes, HEIGHT, MARGIN, OWN, Rows, WINDOW_HEIGHT, Window};
use crate::grid::Surface;
use crate::kernel::{Block, Logic, Place, Planes, Routine, Spills, Step, Vectors, Wire};
use crate::rule::{States, Table, Transition};
use crate::{Grid, Instructions, Settings};

/// The windows in a batch: several vectors' worth, so that fetching them overlaps well.
pub(super) const SLOTS: usize = 64;
const LINE_WORDS: usize = 2 * SLOTS;

/// The same four rows of each window in a batch. Four vectors of it transpose into rows.
type Line = [[u32; 4]; SLOTS];
/// One plane of each window. On the way out, the first line holds the changes.
pub(super) type Windows = [Line; WINDOW_HEIGHT / 4];

/// The routines that advance a batch.
pub(super) struct Kernel {
    recipe: Recipe,
    open: Routine,
    /// On a box, the routine for windows that reach past a wall.
    walled: Option<Routine>,
    /// The windows in a vector.
    width: usize,
}

/// All that a kernel depends on.
#[derive(PartialEq)]
struct Recipe {
    /// Generations take turns among them. There are two if the background blinks.
    tables: Vec<Table>,
    states: States,
    planes: usize,
    instructions: Instructions,
    has_walls: bool,
    step: usize,
}

/// The memory that a kernel works in.
#[derive(Default)]
pub(super) struct Batch {
    /// A `Windows` for each plane.
    windows: Vectors,
    /// The planes of each row of each generation, a vector each.
    generations: Vectors,
    /// For each row, the cells that are inside the walls.
    inside: Vectors,
    spills: Spills,
}

const WINDOWS: usize = 0;
const GENERATIONS: usize = 1;
const INSIDE: usize = 2;

impl Recipe {
    fn new(Settings { rule, grid, generation, instructions, .. }: &Settings) -> Self {
        let Transition::Nearest(table) = &rule.transition else { unreachable!("the range is 1") };
        let mut tables = table.against_background().to_vec();
        tables.rotate_left(generation.bit(0).into());
        tables.dedup();
        // What shows beyond a twisted join is mirrored or turned. Under a rule that can tell, it
        // goes its own way after one generation.
        let is_twisted =
            matches!(grid.surface, Surface::Klein { .. } | Surface::Cross | Surface::Sphere);
        let is_isotropic = || {
            [table.rearranged(|y, x| (x, y)), table.rearranged(|y, x| (y, 2 - x))] == [*table; 2]
        };
        Self {
            tables,
            states: rule.states,
            planes: rule.planes(),
            instructions: *instructions,
            has_walls: grid.surface == Surface::Box && *grid != Grid::PLANE,
            step: if is_twisted && !is_isotropic() { 1 } else { MARGIN },
        }
    }

    fn compile(&self, is_walled: bool) -> Routine {
        let &Self { states, planes, instructions, .. } = self;
        let logic = |table| Logic::new(table, states, instructions.gates());
        let logics: Vec<_> = self.tables.iter().map(logic).collect();
        let writer = || Writer { block: Block::new(instructions), planes, is_walled };
        // The rows of all generations form a trapezium. Cutting a triangle off its top leaves
        // as many rows in each, so one loop serves them and there is less to compile.
        let (mut first, mut turn, mut last) = (writer(), writer(), writer());
        first.take_windows();
        for (generation, logic) in (1..MARGIN).zip(logics.iter().cycle()) {
            first.advance(logic, generation, generation..2 * MARGIN - generation);
        }
        for (generation, logic) in (1..).zip(&logics) {
            turn.advance(logic, generation, 2 * MARGIN - generation..WINDOW_HEIGHT - generation);
        }
        last.give_tiles(self.step);
        // Each turn starts a row higher in the next generation.
        let turns = logics.len() as isize;
        let stride = [0, ((WINDOW_HEIGHT - 1) * planes) as isize * turns, -turns];
        let body = vec![Step::Block(turn.block)];
        let steps = [
            Step::Block(first.block),
            Step::Repeat { times: MARGIN / logics.len(), stride, body },
            Step::Block(last.block),
        ];
        Routine::compile(instructions, &steps)
    }
}

impl Kernel {
    /// The kernel for steps from the settings' generation on.
    pub(super) fn new(settings: &Settings) -> Arc<Self> {
        // Compiling takes longer than a small pattern's whole run, and programs repeat one rule.
        static LAST: Mutex<Option<Arc<Kernel>>> = Mutex::new(None);
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);

        let recipe = Recipe::new(settings);
        if let Some(kernel) = last().as_ref().filter(|kernel| kernel.recipe == recipe) {
            return kernel.clone();
        }
        let (open, walled) =
            (recipe.compile(false), recipe.has_walls.then(|| recipe.compile(true)));
        let width = 2 * recipe.instructions.lanes();
        last().insert(Arc::new(Self { recipe, open, walled, width })).clone()
    }

    /// The generations in a step.
    pub(super) fn step(&self) -> usize {
        self.recipe.step
    }

    /// The number of windows that one run advances.
    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn batch(&self) -> Batch {
        let (planes, lanes) = (self.recipe.planes, self.width / 2);
        Batch {
            windows: Vectors::zeroed(planes * WINDOW_HEIGHT / 4 * LINE_WORDS),
            generations: Vectors::zeroed((MARGIN + 1) * WINDOW_HEIGHT * planes * lanes),
            inside: Vectors::zeroed(WINDOW_HEIGHT * lanes),
            spills: Spills::default(),
        }
    }

    /// Replaces the windows of one run, from slot `first` on, with their tiles a step later.
    #[inline(always)]
    pub(super) fn run(&self, Batch { windows, generations, spills, .. }: &mut Batch, first: usize) {
        let start = (4 * first) >> self.width.trailing_zeros();
        self.open.run([(windows, start), (generations, 0)], spills);
    }

    /// As [`Self::run`] from slot 0, given which cells of each window are on the grid.
    pub(super) fn run_at_edge<'a>(
        &self,
        batch: &mut Batch,
        insides: impl Iterator<Item = &'a Window>,
    ) {
        let Some(walled) = &self.walled else { return self.run(batch, 0) };
        let Batch { windows, generations, inside, spills } = batch;
        for (slot, rows) in insides.enumerate() {
            let numbers = &mut bytemuck::cast_slice_mut(inside)[self.in_vector(slot)..];
            numbers.iter_mut().step_by(self.width).zip(rows).for_each(|(to, row)| *to = *row);
        }
        walled.run([(windows, 0), (generations, 0), (inside, 0)], spills);
    }

    /// Where a window lies among the numbers of a vector.
    fn in_vector(&self, slot: usize) -> usize {
        let squares = self.width / 4;
        (slot & (squares - 1)) * 4 + (slot >> squares.trailing_zeros())
    }

    /// One plane of a tile as it was some generations into the last run, which began at slot 0.
    #[inline(always)]
    pub(super) fn midway(
        &self,
        batch: &Batch,
        slot: usize,
        plane: usize,
        generation: usize,
    ) -> Rows {
        let numbers: &[u32] = bytemuck::cast_slice(&batch.generations);
        let (planes, in_vector) = (self.recipe.planes, self.in_vector(slot));
        let stride = planes * self.width;
        let first = (generation * WINDOW_HEIGHT + MARGIN) * stride + plane * self.width + in_vector;
        let numbers = &numbers[first..=first + (HEIGHT - 1) * stride];
        from_fn(|y| numbers[y * stride] & OWN)
    }
}

impl Batch {
    /// Each plane of the windows.
    #[inline(always)]
    pub(super) fn windows(&mut self) -> &mut [Windows] {
        bytemuck::cast_slice_mut(&mut self.windows)
    }
}

#[inline(always)]
pub(super) fn put_window(windows: &mut Windows, slot: usize, window: &Window) {
    for (line, rows) in windows.iter_mut().zip(window.as_chunks().0) {
        line[slot] = *rows;
    }
}

#[inline(always)]
pub(super) fn add_to_row(windows: &mut Windows, slot: usize, y: usize, cells: u32) {
    windows[y / 4][slot][y % 4] |= cells;
}

/// Copies out one plane of a tile after a run.
#[inline(always)]
pub(super) fn take_tile(windows: &Windows, slot: usize, tile: &mut Rows) {
    for (rows, line) in tile.as_chunks_mut().0.iter_mut().zip(&windows[1..]) {
        *rows = line[slot];
    }
}

/// How a run changed a tile, given the first plane.
#[inline(always)]
pub(super) fn changes(windows: &Windows, slot: usize) -> Changes {
    let [top, anywhere, bottom, _] = windows[0][slot];
    Changes { top, anywhere, bottom }
}

/// Describes one block of the routine.
struct Writer {
    block: Block,
    planes: usize,
    is_walled: bool,
}

impl Writer {
    /// The four vectors of a line.
    fn line(&self, plane: usize, line: usize) -> [isize; 4] {
        let first = (plane * WINDOW_HEIGHT / 4 + line) * LINE_WORDS / self.block.lanes();
        from_fn(|vector| (first + vector) as isize)
    }

    fn row(&self, generation: usize, y: usize, plane: usize) -> isize {
        ((generation * WINDOW_HEIGHT + y) * self.planes + plane) as isize
    }

    fn load(&mut self, generation: usize, y: usize, plane: usize) -> Wire {
        self.block.load(GENERATIONS, self.row(generation, y, plane))
    }

    /// Turns the windows into generation 0.
    fn take_windows(&mut self) {
        for line in (0..WINDOW_HEIGHT / 4).rev() {
            for plane in 0..self.planes {
                let quads = self.line(plane, line).map(|vector| self.block.load(WINDOWS, vector));
                for (y, row) in (4 * line..).zip(self.block.transpose(quads)) {
                    self.block.store(GENERATIONS, self.row(0, y, plane), row);
                }
            }
        }
    }

    /// Computes some rows of a generation. Bits that a shift moves between windows stay in the
    /// part of the margin that is already spent.
    fn advance(&mut self, logic: &Logic, generation: usize, rows: Range<usize>) {
        let shifted_row = |y| {
            let row: Planes =
                (0..self.planes).map(|plane| self.load(generation - 1, y, plane)).collect();
            [1, 0, -1].map(|by| row.iter().map(|&wire| self.block.shift(wire, by)).collect())
        };
        let before: Vec<[Planes; 3]> = (rows.start - 1..rows.end + 1).map(shifted_row).collect();
        for (row, around) in before.windows(3).enumerate() {
            let cells = from_fn(|y| from_fn(|x| &around[y][x][..]));
            let next = logic.next(&mut self.block, cells, Place { row, column: 0 });
            let y = rows.start + row;
            for (plane, mut wire) in next.into_iter().enumerate() {
                if self.is_walled {
                    let inside = self.block.load(INSIDE, y as isize);
                    wire = self.block.and(wire, inside);
                }
                self.block.store(GENERATIONS, self.row(generation, y, plane), wire);
            }
        }
    }

    /// Turns a generation into tiles, and notes where it differs from generation 0.
    fn give_tiles(&mut self, generation: usize) {
        let own = self.block.constant(vec![u64::from(OWN) * (1 << 32 | 1); self.block.lanes()]);
        let mut changes = [Wire::ZERO; 4];
        for line in 1..=HEIGHT / 4 {
            let part = if line == 1 { 0 } else { 1 + usize::from(line == HEIGHT / 4) };
            for plane in 0..self.planes {
                let rows = from_fn(|y| {
                    let [old, new] = [0, generation].map(|at| self.load(at, 4 * line + y, plane));
                    let inputs = [changes[part], old, new];
                    changes[part] =
                        self.block.gate(inputs, |changes, old, new| changes | old ^ new);
                    self.block.and(new, own)
                });
                self.store_line(plane, line, rows);
            }
        }
        let [top, middle, bottom, _] = changes;
        changes[1] = !self.block.all(&[!top, !middle, !bottom]);
        let changes = changes.map(|columns| self.block.and(columns, own));
        self.store_line(0, 0, changes);
    }

    fn store_line(&mut self, plane: usize, line: usize, rows: [Wire; 4]) {
        for (vector, quads) in self.line(plane, line).into_iter().zip(self.block.transpose(rows)) {
            self.block.store(WINDOWS, vector, quads);
        }
    }
}
