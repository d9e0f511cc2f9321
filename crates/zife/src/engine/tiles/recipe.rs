//! Describes a kernel's routine, which has a window in each 32 bits of a vector.
//!
//! A vector holds the same row of every window, so the rows above and below are simply other
//! vectors, and each generation computes two rows fewer than the one before.

use std::array::from_fn;
use std::ops::Range;

use super::kernel::LINE_WORDS;
use super::tile::{HEIGHT, MARGIN, OWN, WINDOW_HEIGHT};
use crate::grid::Surface;
use crate::kernel::{Block, Logic, Place, Planes, Routine, Step, Wire};
use crate::rule::{States, Table, Transition};
use crate::{Grid, Instructions, Settings};

/// The routine's streams: the parts of a [`Batch`](super::kernel::Batch).
const WINDOWS: usize = 0;
const GENERATIONS: usize = 1;
const INSIDE: usize = 2;

/// All that a kernel depends on.
#[derive(PartialEq)]
pub(super) struct Recipe {
    /// Generations take turns among them. There are two if the background blinks.
    tables: Vec<Table>,
    states: States,
    pub(super) planes: usize,
    pub(super) instructions: Instructions,
    pub(super) has_walls: bool,
    /// The generations in a step.
    pub(super) step: usize,
}

impl Recipe {
    pub(super) fn new(Settings { rule, grid, generation, instructions, .. }: &Settings) -> Self {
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

    pub(super) fn compile(&self, is_walled: bool) -> Routine {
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
