//! Advances a batch of windows four generations, a window to each 32 bits of a vector.
//!
//! A vector holds the same row of every window, so the rows above and below are simply other
//! vectors, and each generation computes two rows fewer than the one before.

use std::array::from_fn;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::tile::{Changes, HEIGHT, MARGIN, OWN, Rows, WINDOW_HEIGHT, Window};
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

/// The routine that advances a batch.
pub(super) struct Kernel {
    routine: Routine,
    planes: usize,
    /// The windows in a vector.
    width: usize,
}

/// The memory that a kernel works in.
#[derive(Default)]
pub(super) struct Batch {
    /// A `Windows` for each plane.
    windows: Vectors,
    /// The planes of each row of each generation, a vector each.
    generations: Vectors,
    spills: Spills,
}

const WINDOWS: usize = 0;
const GENERATIONS: usize = 1;

impl Kernel {
    /// The kernel that starts at the settings' generation. If the grid has edges and the
    /// background blinks, a second starts a generation later.
    pub(super) fn for_run(settings: &Settings) -> Arc<[Self]> {
        type Key = (Vec<Table>, States, Instructions, usize);
        // Compiling takes longer than a small pattern's whole run, and programs repeat one rule.
        static LAST: Mutex<Option<(Key, Arc<[Kernel]>)>> = Mutex::new(None);
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);

        let Settings { rule, grid, generation, instructions, .. } = settings;
        let Transition::Nearest(table) = &rule.transition else { unreachable!("the range is 1") };
        let mut tables = table.against_background().to_vec();
        tables.rotate_left(generation.bit(0).into());
        tables.dedup();
        let count = if *grid == Grid::PLANE { 1 } else { tables.len() };
        let key = (tables, rule.states, *instructions, count);
        if let Some((_, kernels)) = last().as_ref().filter(|(known, _)| *known == key) {
            return kernels.clone();
        }
        let logic = |table| Logic::new(table, rule.states, instructions.gates());
        let mut logics: Vec<_> = key.0.iter().map(logic).collect();
        let kernel = |_| {
            let kernel = Self::new(&logics, rule.planes(), *instructions);
            logics.rotate_left(1);
            kernel
        };
        let kernels: Arc<[Self]> = (0..count).map(kernel).collect();
        *last() = Some((key, kernels.clone()));
        kernels
    }

    /// Generations take turns among the `logics`, of which there are one or two.
    fn new(logics: &[Logic], planes: usize, instructions: Instructions) -> Self {
        let writer = || Writer { block: Block::new(instructions), planes };
        // The rows of all generations form a trapezium. Cutting a triangle off its top leaves
        // as many rows in each, so one loop serves them and there is less to compile.
        let (mut first, mut turn, mut last) = (writer(), writer(), writer());
        first.take_windows();
        for (generation, logic) in (1..MARGIN).zip(logics.iter().cycle()) {
            first.advance(logic, generation, generation..2 * MARGIN - generation);
        }
        for (generation, logic) in (1..).zip(logics) {
            turn.advance(logic, generation, 2 * MARGIN - generation..WINDOW_HEIGHT - generation);
        }
        last.give_tiles();
        let stride = [0, ((WINDOW_HEIGHT - 1) * planes * logics.len()) as isize, 0];
        let body = vec![Step::Block(turn.block)];
        let steps = [
            Step::Block(first.block),
            Step::Repeat { times: MARGIN / logics.len(), stride, body },
            Step::Block(last.block),
        ];
        let width = 2 * instructions.lanes();
        Self { routine: Routine::compile(instructions, &steps), planes, width }
    }

    /// The number of windows that one run advances.
    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn batch(&self) -> Batch {
        Batch {
            windows: Vectors::zeroed(self.planes * WINDOW_HEIGHT / 4 * LINE_WORDS),
            generations: Vectors::zeroed(
                (MARGIN + 1) * WINDOW_HEIGHT * self.planes * self.width / 2,
            ),
            spills: Spills::default(),
        }
    }

    /// Replaces the windows of one run, from slot `first` on, with their tiles a step later.
    #[inline(always)]
    pub(super) fn run(&self, Batch { windows, generations, spills }: &mut Batch, first: usize) {
        let start = (4 * first) >> self.width.trailing_zeros();
        self.routine.run([(windows, start), (generations, 0)], spills);
    }

    /// One plane of a tile as it was some generations into the last run, which began at slot 0.
    pub(super) fn midway(
        &self,
        batch: &Batch,
        slot: usize,
        plane: usize,
        generation: usize,
    ) -> Rows {
        let numbers: &[u32] = bytemuck::cast_slice(&batch.generations);
        let squares = self.width / 4;
        let in_vector = slot % squares * 4 + slot / squares;
        from_fn(|y| {
            let vector = (generation * WINDOW_HEIGHT + MARGIN + y) * self.planes + plane;
            numbers[vector * self.width + in_vector] & OWN
        })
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
            for (plane, wire) in next.into_iter().enumerate() {
                self.block.store(GENERATIONS, self.row(generation, rows.start + row, plane), wire);
            }
        }
    }

    /// Turns the last generation into tiles, and notes where it differs from generation 0.
    fn give_tiles(&mut self) {
        let own = self.block.constant(vec![u64::from(OWN) * (1 << 32 | 1); self.block.lanes()]);
        let mut changes = [Wire::ZERO; 4];
        for line in 1..=HEIGHT / 4 {
            let part = if line == 1 { 0 } else { 1 + usize::from(line == HEIGHT / 4) };
            for plane in 0..self.planes {
                let rows = from_fn(|y| {
                    let [old, new] = [0, MARGIN].map(|at| self.load(at, 4 * line + y, plane));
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
