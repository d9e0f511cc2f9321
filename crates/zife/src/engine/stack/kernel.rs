//! One generation of a stack, from one copy of its cells into another.
//!
//! A vector holds the same cell of every board, so a cell's neighbours are just other vectors.
//! The routine goes line by line, and only the lines at the edges need code of their own.

use std::array::from_fn;

use crate::kernel::{Block, Logic, Place, Planes, Routine, Step, Wire};
use crate::order::Sweep;
use crate::rule::Table;
use crate::{Grid, Order, Settings};

const OLD: usize = 0;
const NEW: usize = 1;
/// A vector for each cell: the boards in which it updates.
const MASK: usize = 2;

/// Where each cell of a stack lies: line after line, and a vector for each plane.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) planes: usize,
    lines_are_rows: bool,
}

impl Layout {
    pub(super) fn new(settings: &Settings) -> Self {
        let (width, height) = settings.grid.size().expect("the grid is bounded");
        let lines_are_rows =
            matches!(settings.order, Order::Sweep(Sweep::Rows | Sweep::ZigzagRows));
        Self { width, height, planes: settings.rule.planes(), lines_are_rows }
    }

    /// An x and a y as a line and a position, or the other way round.
    fn swap<T>(&self, (first, second): (T, T)) -> (T, T) {
        if self.lines_are_rows { (second, first) } else { (first, second) }
    }

    /// The number of a cell.
    pub(super) fn cell(&self, x: usize, y: usize) -> usize {
        let (line, position) = self.swap((x, y));
        line * self.swap((self.width, self.height)).1 + position
    }
}

/// The grid must be a box or a torus, whose inner lines are all alike.
pub(super) fn compile(settings: &Settings, table: &Table) -> Routine {
    let Settings { rule, grid, order, instructions, .. } = settings;
    let layout = Layout::new(settings);
    let table = table.rearranged(|row, column| layout.swap((row, column)));
    let logic = Logic::new(&table, rule.states, instructions.gates());
    let (lines, length) = layout.swap((layout.width, layout.height));
    let line = |line| {
        let block = Block::new(*instructions);
        let mut writer = Writer { block, layout, grid: *grid, order: *order, length, line };
        (0..length).for_each(|turn| writer.update(&logic, turn));
        Step::Block(writer.block)
    };
    let together = if turns_round(*order) { 2 } else { 1 };
    let times = lines.saturating_sub(2) / together;
    let cells = (together * length) as isize;
    let stride = [cells * layout.planes as isize, cells * layout.planes as isize, cells];
    let body = (1..=together).filter(|_| times > 0).map(line).collect();
    let mut steps = vec![line(0), Step::Repeat { times, stride, body }];
    steps.extend((1 + times * together..lines).map(line));
    Routine::compile(*instructions, &steps)
}

fn turns_round(order: Order) -> bool {
    matches!(order, Order::Sweep(Sweep::Zigzag | Sweep::ZigzagRows))
}

/// Describes the block for one line.
struct Writer {
    block: Block,
    layout: Layout,
    grid: Grid,
    order: Order,
    length: usize,
    line: usize,
}

impl Writer {
    /// The position whose turn this is, and also the turn of this position.
    fn position(&self, turn: usize) -> usize {
        if turns_round(self.order) && self.line % 2 == 1 { self.length - 1 - turn } else { turn }
    }

    fn update(&mut self, logic: &Logic, turn: usize) {
        let position = self.position(turn);
        let around: [[Planes; 3]; 3] = from_fn(|row| {
            from_fn(|column| {
                self.read((self.line + column) as i64 - 1, (position + row) as i64 - 1, turn)
            })
        });
        let cells = from_fn(|row| from_fn(|column| &around[row][column][..]));
        let next = logic.next(&mut self.block, cells, Place { row: position, column: 0 });
        let cell = self.line * self.length + position;
        for (plane, (mut wire, &old)) in next.into_iter().zip(&around[1][1]).enumerate() {
            if matches!(self.order, Order::Alpha(_) | Order::ShuffleOnce) {
                let takes_part = self.block.load(MASK, cell as isize);
                wire = self.block.select(takes_part, wire, old);
            }
            self.block.store(NEW, (cell * self.layout.planes + plane) as isize, wire);
        }
    }

    /// A place on or off the grid, as it is at some turn of this line.
    fn read(&mut self, line: i64, position: i64, turn: usize) -> Planes {
        let ((x, y), planes) = (self.layout.swap((line, position)), self.layout.planes);
        let Some(place) = self.grid.cell_at(x, y) else { return vec![Wire::ZERO; planes] };
        let (line, position) = self.layout.swap(place);
        let is_past = (line, self.position(position)) < (self.line, turn);
        let stream = if is_past && matches!(self.order, Order::Sweep(_)) { NEW } else { OLD };
        let first = (line * self.length + position) * planes;
        (first..first + planes).map(|vector| self.block.load(stream, vector as isize)).collect()
    }
}
